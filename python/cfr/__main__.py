import sys

from cfr.cli import main

sys.exit(main())

"""The release, which reports, checkpoints and clusters name."""

__version__ = "0.2.0"

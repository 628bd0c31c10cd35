"""Prints the option reference: python docs/make_options.py > docs/options.md"""

from cfr.options import SAME
from cfr.searches.methods import METHODS


def shown(value: object) -> str:
    return "" if value is None else f"`{value!r}`"


print("""# Options

Each option is a keyword of `cfr.Engine` and a flag of the method's command. A choice that has
numbers on the command line, such as `-n 2`, is counted from 0 in the order given here. This page is
made by [make_options.py](make_options.py).""")
for name, method in METHODS.items():
    print(f'\n## {method.title}: `method="{name}"`\n')
    print("| Keyword | Flags | Value | Default | Classic | Meaning |")
    print("| --- | --- | --- | --- | --- | --- |")
    for option in method.options:
        flags = " ".join(f"`{flag}`" for flag in option.flags.split())
        classic = "" if option.classic is SAME else shown(option.classic) or "none"
        cells = f"`{option.name}`", flags, option.kind.expects, shown(option.default), classic
        print("|", " | ".join([*cells, option.help]), "|")

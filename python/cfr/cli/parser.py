"""Flags from option tables, and mistakes as one line."""

import argparse
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NoReturn

from cfr.base.typos import closest
from cfr.errors import InputError
from cfr.options import SAME, Option, Settings
from cfr.options.kinds import Boolean, Choice, ListOf

Tweaks = Mapping[str, Mapping[str, Any]]
"""By option name, keywords for `add_argument` that replace the generated ones."""


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None) -> None:
        self.flags: set[str] = set()
        super().__init__(
            prog, description=description, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        self.formula_flags: set[str] = set()
        """Those whose value may look like a flag, as -sin(x) does."""
        self.choosy_flags: dict[str, Callable[[str], bool]] = {}
        """Those that take the next word only if it passes a test, and otherwise stand alone."""
        self.starts_with_formula = False

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action:
        return self._add(super(), *names, **keywords)

    def group(self, title: str) -> Callable[..., argparse.Action]:
        """Like `add_argument`, for flags that the help lists under this title."""
        return partial(self._add, self.add_argument_group(title))

    def _add(self, container: Any, *names: str, **keywords: Any) -> argparse.Action:
        action: argparse.Action = container.add_argument(*names, **keywords)
        self.flags.update(action.option_strings)
        return action

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        """The values, and as `typed_flags` the flags in the user's spelling."""
        flags = self.flags
        # A space before it keeps argparse from taking a value such as -1e-3 or -sin(x) for a flag.
        words = [
            f" {word}" if word not in flags and self._is_negative_value(before, word) else word
            for before, word in pairwise(["", *words])
        ]
        words = [
            f"{word}=" if word in self.choosy_flags and not self.choosy_flags[word](after) else word
            for word, after in pairwise([*words, ""])
        ]
        heads = [word.partition("=")[0] for word in words]
        # Even without allow_abbrev, argparse would take a mistyped -lool for -l ool.
        for flag in heads:
            if re.fullmatch(r"--?[A-Za-z]\S*", flag) and flag not in flags:
                close = closest(flag, flags)
                self.error(f"unknown flag {flag}" + (f" (is it {close}?)" if close else ""))
        typed_flags = [flag for flag in heads if flag in flags]
        args = vars(self.parse_intermixed_args(words))
        values = {name: _without_space(value) for name, value in args.items()}
        return argparse.Namespace(**values, typed_flags=typed_flags)

    def _is_negative_value(self, before: str, word: str) -> bool:
        if before in self.formula_flags or re.match(r"-\.?\d", word):
            return word.startswith("-")
        return self.starts_with_formula and bool(re.match(r"-(?!-)[^=]*[-+*/^(]", word))

    def add_options(
        self, title: str, options: Iterable[Option], tweaks: Tweaks | None = None
    ) -> None:
        """The values stay text, or None if not given: the options' own kinds check them."""
        add = self.group(title)
        for option in filter(lambda option: option.flags, options):
            keywords: dict[str, Any] = {
                "metavar": option.kind.metavar,
                "help": _help(option).replace("%", "%%"),
            }
            if isinstance(option.kind, Boolean):
                keywords |= {"nargs": "?", "const": "true"}
            if option.kind.metavar == "FORMULA":
                self.formula_flags.update(option.flags.split())
            keywords |= (tweaks or {}).get(option.name, {})
            add(*option.flags.split(), dest=option.name, **keywords)


def _without_space(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_space, value))
    return value[1:] if isinstance(value, str) and value.startswith(" -") else value


def given(args: argparse.Namespace, options: Iterable[Option]) -> dict[str, Any]:
    """The text that the user gave for these options, by name."""
    values = {option.name: getattr(args, option.name) for option in options if option.flags}
    return {name: value for name, value in values.items() if value is not None}


def checked(args: argparse.Namespace, options: Sequence[Option]) -> Settings:
    return Settings(options, given(args, options))


def _help(option: Option) -> str:
    kind, notes = option.kind, []
    if isinstance(kind, Choice):
        numbers = {name: f"{alias} " for alias, name in kind.aliases.items() if alias.isdecimal()}
        notes.append(", ".join(numbers.get(name, "") + name for name in kind.names))
    if option.default is not None and option.default is not False:
        notes.append(f"default: {_spelled(option, option.default)}")
    if option.classic is not SAME:
        notes.append(f"classic: {_spelled(option, option.classic)}")
    return f"{option.help} ({'; '.join(notes)})" if notes else option.help


def _spelled(option: Option, value: Any) -> str:
    if isinstance(option.kind, ListOf) and value:
        return option.kind.separator.join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value).lower()

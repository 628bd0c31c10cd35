"""One declaration gives an option's keyword, flags, checks, help and reference entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

from cfr.base.typos import closest
from cfr.errors import InputError
from cfr.options.kinds import Kind

SAME = ...


@dataclass(frozen=True)
class Option:
    name: str
    flags: str
    """Its spellings on the command line, with spaces between. Without any, it is Python's only."""
    kind: Kind
    default: Any
    help: str
    classic: Any = SAME
    """The default under the classic preset."""

    @property
    def label(self) -> str:
        """How a message names it, to users of Python and of the command line alike."""
        return f"{self.name} ({self.flags.split()[0]})" if self.flags else self.name

    def read(self, value: Any) -> Any:
        try:
            return self.kind.read(value)
        except InputError:
            raise
        except ValueError, TypeError, OverflowError:
            raise InputError(f"{self.label} must be {self.kind.expects}, not {value!r}") from None


class Settings:
    """A value for each of a method's options, as attributes. None stands for the default."""

    def __init__(self, options: Sequence[Option], given: Mapping[str, Any]) -> None:
        self.options = {option.name: option for option in options}
        for name in given.keys() - self.options.keys():
            close = closest(name, self.options)
            hint = f"did you mean {close!r}?" if close else f"it has {', '.join(self.options)}"
            raise InputError(f"this method has no option {name!r}: {hint}")
        self.given = {
            name: self.options[name].read(value)
            for name, value in given.items()
            if value is not None
        }
        self.classic = self.given.get("preset") == "classic"
        self._values = {
            name: option.classic if self.classic and option.classic is not SAME else option.default
            for name, option in self.options.items()
        } | self.given
        vars(self).update(self._values)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def as_dict(self) -> dict[str, Any]:
        return dict(self._values)

    def changed(self, **changes: Any) -> Settings:
        return Settings(tuple(self.options.values()), self.given | changes)

    def refuse(self, template: str) -> NoReturn:
        """Raise an InputError in which each `{name}` has become that option's label."""
        labels = {name: option.label for name, option in self.options.items()}
        raise InputError(template.format_map(labels))

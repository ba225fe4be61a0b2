"""The files of one spelling, how they import each other, and the scopes within them."""
from dataclasses import dataclass, field
from random import Random
from typing import Sequence

from meaning.rules import Rules


@dataclass(frozen=True)
class Style:
    plain: bool = False  # one file, with each expression where it is used
    prefix: str = ""  # of the names of files and constants, for a spelling that runs beside another
    errors: float = 0  # the share of expressions that are replaced by one that fails


def interleave(random: Random, *runs: Sequence[str]) -> list[str]:
    """Mixes the runs, keeping the order within each."""
    turns = [iterator for run in runs for iterator in [iter(run)] * len(run)]
    random.shuffle(turns)
    return [next(turn) for turn in turns]


@dataclass(eq=False)
class File:
    name: str
    declarations: list[str] = field(default_factory=list)
    prefixes: dict["File", str] = field(default_factory=dict)  # of each file that this one sees

    def prefix(self, other: "File") -> str:
        return "" if other is self else self.prefixes[other]

    def load(self, other: "File", random: Random) -> None:
        passed_on = any(not mine and seen.prefixes.get(other) == "" for seen, mine in self.prefixes.items())
        alias = f"{other.name}_of_{self.name}" if random.random() < 0.5 else ""
        self.prefixes[other] = alias and alias + "."
        if alias or not passed_on or random.random() < 0.5:
            self.declarations.append(f'import "{other.name}.orms"' + (alias and " as " + alias))


@dataclass(eq=False)
class Body:
    """The lines that a spelling adds to a model or game."""

    rules: Rules
    by_position: bool  # whether calls may give arguments by position, so that added params must come last
    required: set[str]  # the arguments that are declared without a value
    lines: list[str] = field(default_factory=list)
    params: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    """Where an expression is being written."""

    file: File
    body: Body | None = None
    members: frozenset[str] = frozenset()  # the names that the model's own `let`s and `def`s see
    steps: list[str] | None = None  # the lines so far of the enclosing decision or terminal block
    bound: frozenset[str] = frozenset()  # by those lines
    renamed: dict[str, str] = field(default_factory=dict)  # inside a `def`, its parameters

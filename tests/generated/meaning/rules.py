"""A model or a game as data: its arguments, decisions and other lines."""
from dataclasses import dataclass, field
from typing import NamedTuple, Sequence

from meaning.expressions import (
    RULES,
    Clause,
    Environment,
    Expr,
    Pattern,
    fields,
    fragment,
    pattern_text,
    reads_of,
    with_clauses,
)
from meaning.values import Number, Value


class Step:
    """A line of a decision or of a terminal block."""

    def text(self) -> Expr:
        raise NotImplementedError


@dataclass
class When(Step):
    condition: Expr

    def text(self) -> Expr:
        return fragment("when {}", self.condition)


@dataclass
class Amount(Step):
    word: str  # "cost" or "reward"
    amount: Expr
    clauses: Sequence[Clause] = ()

    def text(self) -> Expr:
        return fragment(self.word + " {}", with_clauses(self.amount, self.clauses))


@dataclass
class Target:
    variable: str
    indices: Sequence[Expr] = ()

    def text(self) -> Expr:
        return fragment(
            self.variable + (f"[{fields(len(self.indices))}]" if self.indices else ""), *self.indices
        )


@dataclass
class Next(Step):
    targets: Sequence[Target]  # if there are several, the value is a tuple
    value: Expr
    clauses: Sequence[Clause] = ()

    def text(self) -> Expr:
        places = "{}" if len(self.targets) == 1 else f"({fields(len(self.targets))})"
        targets = (target.text() for target in self.targets)
        return fragment(f"next {places} = {{}}", *targets, with_clauses(self.value, self.clauses))


@dataclass
class Become(Step):
    positions: Expr

    def text(self) -> Expr:
        return fragment("become {}", self.positions)


class Finish(Step):
    def text(self) -> Expr:
        return fragment("finish")


@dataclass
class Draw(Step):
    word: str  # "chance" or "adversary"
    pattern: Pattern
    collection: Expr
    qualifier: Expr | None = None  # the `with` of chance, or the `if` of an adversary

    def text(self) -> Expr:
        line = f"{self.word} {pattern_text(self.pattern)} in {{}}"
        if not self.qualifier:
            return fragment(line, self.collection)
        link = "with" if self.word == "chance" else "if"
        return fragment(f"{line} {link} {{}}", self.collection, self.qualifier)


@dataclass
class Decision:
    name: str
    choices: list[Clause]  # a `for` for each argument
    steps: list[Step]


@dataclass
class Terminal:
    condition: Expr
    amounts: list[Amount]


@dataclass
class Argument:
    word: str  # "param", "state", or "" for the `turn` of a minimax game, which is not declared
    name: str
    domain: Expr
    default: Expr


@dataclass(frozen=True)
class Objective:
    maximize: bool
    total: str  # "sum", "average", "max", "min" or "product"
    amount: str  # "steps", "cost" or "reward"
    discount: Number = 1

    def text(self) -> str:
        total = "" if self.total == "sum" else self.total + " "
        return f"{'maximize' if self.maximize else 'minimize'} {total}{self.amount}"


@dataclass(eq=False)
class Rules:
    kind: str  # "model", "impartial", "partizan" or "minimax"
    name: str
    objective: Objective  # of a game, Left's
    misere: bool = False
    arguments: list[Argument] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    terminals: list[Terminal] = field(default_factory=list)
    estimate: Expr | None = None
    sees: dict[str, Expr] = field(default_factory=dict)  # by player
    policies: dict[str, Expr] = field(default_factory=dict)

    # These change no answer, so each spelling writes them or not.
    symmetry: dict[str, Expr] = field(default_factory=dict)
    known: tuple[Expr, Expr] | None = None  # the value, and the condition
    bound: Expr | None = None
    preferences: dict[str, str] = field(default_factory=dict)  # "less" or "more"; these may change the plan
    view: Expr | None = None


class Position(NamedTuple):
    rules: Rules
    arguments: tuple[Value, ...]

    def environment(self) -> Environment:
        return {argument.name: value for argument, value in zip(self.rules.arguments, self.arguments)}


Sum = tuple[Position, ...]


@dataclass(eq=False)
class Call(Expr):
    """A call of a model or game, with a part for each argument. Its value is a `Sum` of one position."""

    rules: Rules = field(kw_only=True)


def call(rules: Rules, arguments: Sequence[Expr]) -> Expr:
    def position(environment: Environment) -> Sum:
        return (Position(rules, tuple(argument.meaning(environment) for argument in arguments)),)

    return Call("", arguments, position, reads_of(arguments) | {RULES}, rules=rules)

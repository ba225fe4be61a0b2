"""A whole program: its rules, its questions, and the answers that the brute force expects."""
from dataclasses import dataclass, field
from typing import Any, Callable

from meaning.expressions import Expr
from meaning.rules import Rules
from meaning.values import Value, printed

# Gives what is wrong with a printed answer, or None.
Judge = Callable[[str], str | None]


def exactly(value: Value) -> Judge:
    expected = printed(value)
    return lambda answer: None if answer == expected else f"expected {expected}"


@dataclass(eq=False)
class Question:
    expr: Expr
    judge: Judge
    is_settled: bool = True  # every spelling and method gives the same answer


@dataclass(eq=False)
class Subject:
    """What `solve` and the commands that work on one position are given."""

    expr: Expr
    value: Question | None  # the reports must state its answer
    # What `solve --json` must hold: for a field its value, or the `Judge` of a list of texts.
    fields: dict[str, Any] = field(default_factory=dict)
    # Likewise for the fields that are lists of objects, if they are there.
    rows: dict[str, Callable[[list[dict[str, Any]]], str | None]] = field(default_factory=dict)
    headline: str | None = None  # what the first line of `solve` holds, if that is not the value
    simulated: str | None = None  # the `optimum` of `simulate`, if that is not the value
    random_play: Callable[[], str | None] = lambda: None  # gives its exact value, if that is known
    commands: tuple[str, ...] = ("graph", "page", "simulate", "play")


@dataclass
class Program:
    rules: list[Rules] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    flags: list[list[str]] = field(default_factory=list)  # each may be refused, but must change no answer

    def ask(self, expr: Expr, expected: Value) -> Question:
        """`expected` is the answer, or a `Judge` where several answers are right."""
        self.questions.append(Question(expr, expected if callable(expected) else exactly(expected)))
        return self.questions[-1]

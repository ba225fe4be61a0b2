"""An expression is a template for its text beside a Python function for its value.

It holds no `let`, `def` or constant `param`: those are ways to write it, which spelling/ chooses.
"""
from dataclasses import dataclass
from typing import Callable, Iterable, Iterator, Sequence

from meaning.values import COLOURS, ListValue, Value, element, elements

Environment = dict[str, Value]
Pattern = str | tuple["Pattern", ...]

# Stands among the names that an expression reads if it mentions a model, a game, a decision or a policy.
RULES = "<rules>"


def no_meaning(_: Environment) -> Value:
    raise AssertionError("this is only text")


@dataclass(eq=False)
class Expr:
    template: str  # for str.format, with a field for each part
    parts: Sequence["Expr"] = ()
    meaning: Callable[[Environment], Value] = no_meaning
    reads: frozenset[str] = frozenset()
    movable: bool = True  # a name could stand in its place
    numeric: bool = False  # known to be a finite number


@dataclass(eq=False)
class Name(Expr):
    """A state, a param or a bound name. The template is the name."""


@dataclass(eq=False)
class Declared(Expr):
    """The name of a policy, which is declared beside the models."""


@dataclass(eq=False)
class Literal(Expr):
    value: Value = None


@dataclass(eq=False)
class Range(Expr):
    """One that is only looped over or searched, so that a list or a set would do as well."""


# The name of the one enum, which is the list of its members.
ENUM = Expr("Colour", meaning=lambda _: ListValue(COLOURS))


def reads_of(parts: Iterable[Expr]) -> frozenset[str]:
    return frozenset().union(*(part.reads for part in parts))


def name(text: str) -> Expr:
    return Name(text, meaning=lambda environment: environment[text], reads=frozenset([text]))


def literal(value: Value, mentions_rules: bool = False) -> Expr:
    return Literal("", (), lambda _: value, frozenset([RULES] if mentions_rules else []), value=value)


def operation(template: str, function: Callable[..., Value], *parts: Expr) -> Expr:
    meanings = [part.meaning for part in parts]
    return Expr(template, parts, lambda at: function(*[each(at) for each in meanings]), reads_of(parts))


def phrase(template: str, *parts: Expr) -> Expr:
    """An expression whose value the generator does not need."""
    return Expr(template, parts, reads=reads_of(parts))


def fragment(template: str, *parts: Expr) -> Expr:
    """Text that is no expression, such as a line, a clause or a domain."""
    return Expr(template, parts, reads=reads_of(parts), movable=False)


def fields(count: int, separator: str = ", ") -> str:
    return separator.join(["{}"] * count)


def list_of(*parts: Expr) -> Expr:
    return operation(f"[{fields(len(parts))}]", lambda *values: ListValue(values), *parts)


def tuple_of(*parts: Expr) -> Expr:
    return operation(f"({fields(len(parts))},)", lambda *values: values, *parts)


def indexed(collection: Expr, *indices: Expr) -> Expr:
    return operation(f"{{}}[{fields(len(indices))}]", element, collection, *indices)


def choose(condition: Expr, yes: Expr, no: Expr) -> Expr:
    parts = (condition, yes, no)
    return Expr(
        "(if {} then {} else {})",
        parts,
        lambda at: (yes if condition.meaning(at) else no).meaning(at),
        reads_of(parts),
    )


def span(low: Expr | int, high: Expr | int) -> Expr:
    first, last = (literal(end) if isinstance(end, int) else end for end in (low, high))
    return Range(
        "({}..{})",
        (first, last),
        lambda at: ListValue(range(first.meaning(at), last.meaning(at) + 1)),
        first.reads | last.reads,
    )


# ---- Patterns and clauses ----


def pattern_text(pattern: Pattern) -> str:
    return pattern if isinstance(pattern, str) else f"({', '.join(map(pattern_text, pattern))})"


def pattern_names(pattern: Pattern) -> frozenset[str]:
    if isinstance(pattern, str):
        return frozenset([pattern])
    return frozenset().union(*map(pattern_names, pattern))


def bind(environment: Environment, pattern: Pattern, value: Value) -> Environment:
    if isinstance(pattern, str):
        return {**environment, pattern: value}
    for part, each in zip(pattern, value, strict=True):
        environment = bind(environment, part, each)
    return environment


@dataclass
class Clause:
    word: str  # "for", "if" or "let"
    expr: Expr
    pattern: Pattern = ()

    def text(self) -> Expr:
        link = {"for": " in ", "let": " = "}.get(self.word)
        return fragment(f" {self.word} {pattern_text(self.pattern) + link if link else ''}{{}}", self.expr)


def passes(clauses: Sequence[Clause], environment: Environment) -> Iterator[Environment]:
    if not clauses:
        yield environment
        return
    clause, value = clauses[0], clauses[0].expr.meaning(environment)
    if clause.word != "if":
        for each in elements(value) if clause.word == "for" else [value]:
            yield from passes(clauses[1:], bind(environment, clause.pattern, each))
    elif value:
        yield from passes(clauses[1:], environment)


def with_clauses(body: Expr, clauses: Sequence[Clause]) -> Expr:
    text = fragment(fields(1 + len(clauses), ""), body, *(clause.text() for clause in clauses))
    text.reads -= pattern_names(tuple(clause.pattern for clause in clauses))
    return text


def comprehension(
    template: str, function: Callable[[list[Value]], Value], body: Expr, *clauses: Clause
) -> Expr:
    inside = with_clauses(body, clauses)
    return Expr(
        template,
        [inside],
        lambda at: function([body.meaning(each) for each in passes(clauses, at)]),
        inside.reads,
    )

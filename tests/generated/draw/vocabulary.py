"""Random expressions over the names that are in scope. None of them can fail."""
import itertools
import math
import operator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Callable, Iterator, Sequence

from meaning.expressions import (
    Clause,
    Expr,
    choose,
    comprehension,
    indexed,
    list_of,
    literal,
    name,
    operation,
    span,
    tuple_of,
)
from meaning.values import ListValue, MapValue, Value

OPERATORS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "div": operator.floordiv,
    "mod": operator.mod,
    "^": operator.pow,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "or": operator.or_,
    "in": lambda value, collection: value in collection,
    "not in": lambda value, collection: value not in collection,
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "gcd": math.gcd,
    "len": len,
    "sum": sum,
    "count": sum,
}


def as_expr(value: Value) -> Expr:
    return value if isinstance(value, Expr) else literal(value)


def binary(left: Value, symbol: str, right: Value) -> Expr:
    return operation(f"({{}} {symbol} {{}})", OPERATORS[symbol], as_expr(left), as_expr(right))


def builtin(function: str, *arguments: Value) -> Expr:
    template = f"{function}({', '.join(['{}'] * len(arguments))})"
    return operation(template, FUNCTIONS[function], *map(as_expr, arguments))


def negation(condition: Expr) -> Expr:
    return operation("(not {})", operator.not_, condition)


def indicator(condition: Expr) -> Expr:
    return choose(condition, literal(1), literal(0))


def place_in(collection: Sequence[Value], value: Expr) -> Expr:
    return operation("index({}, {})", lambda xs, x: xs.index(x) + 1, literal(ListValue(collection)), value)


@dataclass
class Vocabulary:
    random: Random
    readings: Sequence[Expr] = ()  # whole numbers that are read off the names in scope
    serials: Iterator[int] = field(default_factory=itertools.count)

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.serials)}"

    def knowing(self, *readings: Expr) -> "Vocabulary":
        """Newer names count twice, so that they are seldom left unused."""
        return replace(self, readings=[*self.readings, *readings, *readings])

    def sometimes(self, probability: float) -> bool:
        return self.random.random() < probability

    def small_numbers(self, count: int) -> ListValue:
        return ListValue(self.random.randint(0, 5) for _ in range(count))

    def below(self, limit: int, depth: int = 1) -> Expr:
        """In 0..limit - 1."""
        return binary(self.integer(depth), "mod", limit)

    def index(self, length: int, depth: int = 1) -> Expr:
        return binary(self.below(length, depth), "+", 1)

    def one_of(self, values: Sequence[Value]) -> Expr:
        return indexed(literal(ListValue(values)), self.index(len(values)))

    def integer(self, depth: int = 2) -> Expr:
        if depth <= 0 or self.sometimes(0.25):
            if self.readings and self.sometimes(0.75):
                return self.random.choice(self.readings)
            return literal(self.random.randint(-1, 4))
        makers = [self._arithmetic] * 5 + [self._choice, self._lookup, self._aggregate]
        made = self.random.choice(makers)(depth - 1)
        made.numeric = True
        return made

    def _arithmetic(self, depth: int) -> Expr:
        left = self.integer(depth)
        match self.random.randrange(8):
            case 0:
                return binary(left, self.random.choice(["div", "mod"]), self.random.choice([2, 3, -2]))
            case 1:
                return builtin(self.random.choice(["min", "max", "gcd"]), left, self.integer(depth))
            case 2:
                return builtin("abs", left)
            case 3:  # by way of a number that overflows a word
                return binary(binary(left, "*", binary(3, "^", self.random.choice([2, 39, 50]))), "mod", 5)
        return binary(left, self.random.choice("++-*"), self.integer(depth))

    def _choice(self, depth: int) -> Expr:
        return choose(self.condition(depth), self.integer(depth), self.integer(depth))

    def _lookup(self, depth: int) -> Expr:
        match self.random.randrange(5):
            case 0:
                grid = ListValue(self.small_numbers(3) for _ in range(2))
                return indexed(literal(grid), self.index(2, depth), self.index(3, depth))
            case 1:
                return indexed(literal(MapValue(enumerate(self.small_numbers(3)))), self.below(3, depth))
            case 2:
                gather = self.random.choice([list_of, tuple_of])
                return indexed(gather(self.integer(depth), self.integer(depth)), self.index(2, depth))
            case 3:
                row = literal(self.small_numbers(4))
                return operation("sum({}[2..{}])", lambda xs, end: sum(xs[1:end]), row, self.index(4, depth))
        return indexed(literal(self.small_numbers(4)), self.index(4, depth))

    def _aggregate(self, depth: int) -> Expr:
        clauses, inner = self.clauses(depth)
        match self.random.randrange(4):
            case 0:
                return comprehension("count({})", sum, inner.condition(depth), *clauses)
            case 1:
                return comprehension("len({{{}}})", lambda xs: len(set(xs)), inner.integer(depth), *clauses)
            case 2:
                return comprehension(
                    "max([0] + [{}])", lambda xs: max([0, *xs]), inner.integer(depth), *clauses
                )
        return comprehension("sum({})", sum, inner.integer(depth), *clauses)

    def condition(self, depth: int = 1) -> Expr:
        match self.random.randrange(9 if depth > 0 else 6):
            case 0:
                collection = self.random.choice([span(0, 2), literal(frozenset(self.small_numbers(3)))])
                return binary(self.integer(depth), self.random.choice(["in", "not in"]), collection)
            case 1:
                parts = (self.integer(0), self.integer(depth), self.integer(0))
                return operation("({} <= {} <= {})", lambda a, b, c: a <= b <= c, *parts)
            case 6:
                return negation(self.condition(depth - 1))
            case 7 | 8:
                return binary(self.condition(depth - 1), self.random.choice(["and", "or"]), self.condition(0))
        symbol = self.random.choice(["==", "!=", "!=", "<", "<=", ">", ">="])
        return binary(self.integer(depth), symbol, self.integer(0))

    def amount(self, signed: bool) -> Expr:
        whole = (
            self.integer()
            if signed
            else self.random.choice([self.below(4, 2), builtin("abs", self.integer())])
        )
        root = Fraction(
            1414213562373095, 10**15
        )  # as long as an inexact number; the second outgrows a word
        scale = self.random.choice(
            [1] * 12 + [Fraction(1, 2), Fraction(2, 3), Fraction(7, 10), 2**61, root, 200 + root]
        )
        return whole if scale == 1 else binary(whole, "*", scale)

    def choice(self, depth: int = 1) -> tuple[Clause, "Vocabulary"]:
        """A `for` over one to three different values, and the vocabulary within it."""
        bound = self.fresh("k")
        values: Sequence[Value]
        match self.random.randrange(8):
            case 0:
                other = self.fresh("k")
                pairs = literal(ListValue(zip(self.random.sample(range(4), 2), self.small_numbers(2))))
                if self.sometimes(0.3):
                    return Clause("for", pairs, (bound, "_")), self.knowing(name(bound))
                return Clause("for", pairs, (bound, other)), self.knowing(name(bound), name(other))
            case 1:
                values = self.random.choice(
                    [(False, True), ("x", "yz"), (Fraction(1, 2), 2), ((1, 2), (2, 1))]
                )
                collection = self.random.choice([frozenset(values), ListValue(reversed(values))])
                return Clause("for", literal(collection), bound), self.knowing(place_in(values, name(bound)))
            case 2 | 3:
                numbers = span(1, self.index(3, depth))
            case _:
                low = self.random.randint(-1, 1)
                numbers = span(low, low + self.random.randint(1, 2))
        return Clause("for", numbers, bound), self.knowing(name(bound))

    def clauses(self, depth: int = 1) -> tuple[list[Clause], "Vocabulary"]:
        first, inner = self.choice(depth)
        clauses = [first]
        if self.sometimes(0.3):
            bound = self.fresh("k")
            clauses.append(Clause("let", inner.integer(depth), bound))
            inner = inner.knowing(name(bound))
        if self.sometimes(0.3):
            clauses.append(Clause("if", inner.condition(0)))
        return clauses, inner

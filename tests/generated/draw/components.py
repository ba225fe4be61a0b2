"""The kinds of state. A component is one or two variables, with the ways to read and to change them.

A component with a `symmetry` offers only readings and changes that treat symmetric states alike, so the
symmetry is true whatever rules are made of them. To add a kind, write a function and list it in KINDS.
"""
import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Callable, Sequence

from draw.vocabulary import Vocabulary, binary, builtin, indicator, place_in
from meaning.expressions import (
    ENUM,
    Clause,
    Expr,
    choose,
    comprehension,
    fragment,
    indexed,
    literal,
    name,
    operation,
    phrase,
    span,
    tuple_of,
)
from meaning.rules import Next, Target
from meaning.values import COLOURS, ListValue, MapValue, Value

Change = Callable[[Vocabulary], Next]


@dataclass
class Variable:
    name: str
    domain: Expr
    values: Sequence[Value]


@dataclass
class Handle:
    """Lets a decision or a draw pick one part of a component, and then read and change that part."""

    choice: Clause
    reading: Expr
    change: Change
    draw: Clause | None = None  # for a draw, if `choice` may have nothing to offer


@dataclass
class Component:
    variables: list[Variable]
    readings: list[Expr]
    changes: list[Change]
    handle: Callable[[str], Handle] | None = None  # given a new name to bind
    symmetry: dict[str, Expr] = field(default_factory=dict)
    views: list[Expr] = field(default_factory=list)


def assign(variable: str, value: Expr, *indices: Expr, clauses: Sequence[Clause] = ()) -> Next:
    return Next([Target(variable, indices)], value, clauses)


def lists(values: Sequence[Value], length: int) -> list[ListValue]:
    return [ListValue(each) for each in itertools.product(values, repeat=length)]


def shifted(old: Expr, size: int, words: Vocabulary) -> Expr:
    return binary(binary(old, "+", words.integer(1)), "mod", size)


def number(x: str, words: Vocabulary) -> Component:
    low, size = words.random.choice([0, 0, 1, -2, 2**62]), words.random.randint(2, 4)
    last = low + size - 1
    domain = words.random.choice(
        [span(low, last), span(low, last), fragment("int"), phrase("({}..inf)", literal(low))]
    )
    offset = binary(name(x), "-", low) if low else name(x)
    return Component(
        [Variable(x, domain, range(low, low + size))],
        [offset],
        [
            lambda now: assign(x, binary(shifted(offset, size, now), "+", low)),
            lambda now: assign(
                x, binary(name(x), "+", 1), clauses=[Clause("if", binary(name(x), "<", last))]
            ),
        ],
    )


def listed(x: str, words: Vocabulary) -> Component:
    """Any few values, of one kind or of several."""
    values, domain = words.random.choice(
        [
            ((False, True), fragment("bool")),
            (COLOURS, ENUM),
            (COLOURS[1:], None),
            (("", "ab", "é"), None),
            ((0, Fraction(1, 2), 1), phrase("(0..1 by {})", literal(Fraction(1, 2)))),
            ((Fraction(-1, 3), 5), fragment("number")),
            ((7, "none", COLOURS[0]), None),
            ((ListValue(), ListValue([1]), ListValue([0, 1])), fragment("list[0..2] of {}", span(0, 1))),
        ]
    )
    variable = Variable(x, domain or literal(ListValue(values)), values)
    is_first = indicator(binary(name(x), "==", literal(values[0])))
    return Component(
        [variable], [place_in(values, name(x)), is_first], [lambda now: assign(x, now.one_of(values))]
    )


def word(x: str, _: Vocabulary) -> Component:
    values = ["".join(letters) for letters in itertools.product("ab", repeat=2)]

    def rotate(now: Vocabulary) -> Next:
        return assign(x, binary(indexed(name(x), literal(2)), "+", now.one_of("ab")))

    readings = [indicator(binary("a", "in", name(x))), place_in("ab", indexed(name(x), literal(1)))]
    return Component([Variable(x, literal(frozenset(values)), values)], readings, [rotate], views=[name(x)])


def container(x: str, domain: Expr, values: Sequence[Value], keys: Sequence[Value]) -> Component:
    """Two numbers in 0..1, under these keys."""
    places = literal(ListValue(keys))

    def handle(key: str) -> Handle:
        part = indexed(name(x), name(key))
        return Handle(
            Clause("for", places, key), part, lambda now: assign(x, shifted(part, 2, now), name(key))
        )

    def change_each(now: Vocabulary) -> Next:
        each = handle(now.fresh("k"))
        inner = now.knowing(each.reading)
        change = each.change(inner)
        change.clauses = [each.choice, Clause("if", inner.condition(0))]
        return change

    parts = [indexed(name(x), literal(key)) for key in keys]
    swap = Next([Target(x, [literal(key)]) for key in keys], tuple_of(*reversed(parts)))
    changes: list[Change] = [
        change_each,
        lambda now: assign(x, now.below(2), now.one_of(keys)),
        lambda _: swap,
    ]
    return Component([Variable(x, domain, values)], parts, changes, handle)


def row(x: str, _: Vocabulary) -> Component:
    component = container(x, fragment("list[{}] of {}", literal(2), span(0, 1)), lists([0, 1], 2), [1, 2])
    component.views = [name(x), phrase("bars({}, 1)", name(x))]
    return component


def pair(x: str, _: Vocabulary) -> Component:
    values = list(itertools.product([0, 1], repeat=2))
    component = container(x, literal(ListValue(values)), values, [1, 2])
    component.views = [phrase("plot([{}])", name(x))]
    return component


def table(x: str, words: Vocabulary) -> Component:
    keys = words.random.choice([("a", "b"), COLOURS[:2], (0, 5)])
    values = [MapValue(zip(keys, each)) for each in lists([0, 1], 2)]
    return container(x, literal(ListValue(values)), values, keys)


def board(x: str, _: Vocabulary) -> Component:
    def flip(now: Vocabulary) -> Next:
        return assign(x, now.condition(0), now.index(2), literal(1))

    variable = Variable(x, fragment("list[{}, 1] of bool", literal(2)), lists(lists([False, True], 1), 2))
    readings = [indicator(indexed(name(x), literal(line), literal(1))) for line in (1, 2)]
    return Component([variable], readings, [flip], views=[name(x)])


def subset(x: str, words: Vocabulary) -> Component:
    items = words.random.choice([(1, 2), (1, 2, 3), COLOURS[:2], ((1, 1), (1, 2))])
    values = [frozenset(itertools.compress(items, chosen)) for chosen in lists([0, 1], len(items))]

    def toggle(item: Expr) -> Next:
        with_it = operation("({} + {{{}}})", lambda xs, new: xs | {new}, name(x), item)
        without = operation("({} - {{{}}})", lambda xs, old: xs - {old}, name(x), item)
        return assign(x, choose(binary(item, "in", name(x)), without, with_it))

    def handle(item: str) -> Handle:
        choice = Clause("for", literal(ListValue(items)), item)
        return Handle(choice, indicator(binary(name(item), "in", name(x))), lambda _: toggle(name(item)))

    return Component(
        [Variable(x, fragment("set of {}", literal(frozenset(items))), values)],
        [builtin("len", name(x)), indicator(binary(items[0], "in", name(x)))],
        [lambda now: toggle(now.one_of(items))],
        handle,
        views=[name(x)] if isinstance(items[0], tuple) else [],
    )


def stack(x: str, _: Vocabulary) -> Component:
    """A list whose length varies."""
    values = [each for length in range(3) for each in lists([1, 2], length)]
    length = builtin("len", name(x))

    def push(now: Vocabulary) -> Next:
        longer = operation("({} + [{}])", lambda xs, new: ListValue([*xs, new]), name(x), now.one_of([1, 2]))
        return assign(x, choose(binary(length, "<", 2), longer, literal(ListValue())))

    variable = Variable(x, fragment("list[0..2] of {}", span(1, 2)), values)
    return Component([variable], [length, builtin("sum", name(x))], [push])


def remainder(x: str, words: Vocabulary) -> Component:
    """What is left of a list, mostly in its first order."""
    items = words.random.choice([(1, 2, 3), (7, 2, 4), ("b", "c", "a"), ((2, 1), (1, 2), (1, 1))])
    whole = ListValue(items)

    def filtered(now: Vocabulary, gone: Expr) -> Next:
        item = now.fresh("k")
        clauses = Clause("for", name(x), item), Clause("if", binary(name(item), "!=", gone))
        return assign(x, comprehension("[{}]", ListValue, name(item), *clauses))

    def handle(item: str) -> Handle:
        place = place_in(items, name(item))
        some = choose(binary(builtin("len", name(x)), ">", 0), name(x), literal(whole))
        choice, draw = Clause("for", name(x), item), Clause("for", some, item)
        return Handle(choice, place, lambda now: filtered(now, name(item)), draw)

    def without_second(_: Vocabulary) -> Next:
        rest = operation("({0}[1..1] + {0}[3..len({0})])", lambda xs: ListValue([xs[0], *xs[2:]]), name(x))
        return assign(x, choose(binary(builtin("len", name(x)), ">", 1), rest, literal(whole)))

    def turn_round(_: Vocabulary) -> Next:
        backwards = operation("reverse({})", lambda xs: ListValue(reversed(xs)), name(x))
        return assign(x, choose(binary(builtin("len", name(x)), "==", 2), backwards, name(x)))

    changes: list[Change] = [lambda now: filtered(now, now.one_of(items)), without_second]
    return Component(
        [Variable(x, fragment("list[0..3] of {}", literal(frozenset(items))), [whole])],
        [builtin("len", name(x)), indicator(binary(literal(items[0]), "in", name(x)))],
        changes + ([turn_round] if words.sometimes(0.3) else []),
        handle,
    )


def purse(x: str, words: Vocabulary) -> Component:
    """Numbers in even steps, which need not be whole."""
    step = words.random.choice([Fraction(1, 4), Fraction(3, 10), Fraction(100)])
    values = [step * count for count in range(4)]
    count = binary(name(x), "div", literal(step))
    domain = phrase("(0..{} by {})", literal(values[-1]), literal(step))
    return Component(
        [Variable(x, domain, values)],
        [count],
        [lambda now: assign(x, binary(shifted(count, 4, now), "*", literal(step)))],
    )


def record(x: str, _: Vocabulary) -> Component:
    """A tuple of a number and a set."""
    values = [(first, frozenset(range(1, last))) for first in (0, 1) for last in (1, 2, 3)]
    first, rest = indexed(name(x), literal(1)), indexed(name(x), literal(2))
    changes: list[Change] = [
        lambda now: assign(x, now.below(2), literal(1)),
        lambda now: assign(x, tuple_of(shifted(first, 2, now), now.one_of([each[1] for each in values[:3]]))),
    ]
    return Component(
        [Variable(x, literal(ListValue(values)), values)], [first, builtin("len", rest)], changes
    )


def heaps(x: str, words: Vocabulary) -> Component:
    """Numbers whose order does not matter."""
    count, size = words.random.choice([(2, 3), (3, 2), (2, 2)])

    def handle(place: str) -> Handle:
        heap = indexed(name(x), name(place))
        choice = Clause("for", span(1, count), place)
        return Handle(choice, heap, lambda now: assign(x, shifted(heap, size, now), name(place)))

    def change_all(now: Vocabulary) -> Next:
        heap = now.fresh("k")
        body = shifted(name(heap), size, now.knowing(name(heap)))
        return assign(x, comprehension("[{}]", ListValue, body, Clause("for", name(x), heap)))

    return Component(
        [
            Variable(
                x, fragment("list[{}] of {}", literal(count), span(0, size - 1)), lists(range(size), count)
            )
        ],
        [builtin("sum", name(x)), builtin("max", name(x))],
        [change_all],
        handle,
        {x: phrase(words.random.choice(["sort({})", "reverse(sort({}))"]), name(x))},
        [phrase("bars({})", name(x))],
    )


def twins(x: str, _: Vocabulary) -> Component:
    """Two variables that could trade places."""
    y = x + "b"

    def handle(first: str) -> Handle:
        chosen = choose(name(first), name(x), name(y))

        def change(now: Vocabulary) -> Next:
            new = shifted(chosen, 3, now)
            return Next(
                [Target(x), Target(y)], choose(name(first), tuple_of(new, name(y)), tuple_of(name(x), new))
            )

        return Handle(Clause("for", literal(ListValue([False, True])), first), chosen, change)

    least, most = builtin("min", name(x), name(y)), builtin("max", name(x), name(y))
    swap = Next([Target(x), Target(y)], tuple_of(name(y), name(x)))
    variables = [Variable(each, span(0, 2), range(3)) for each in (x, y)]
    return Component(variables, [least, most], [lambda _: swap], handle, {x: least, y: most})


def scratch(x: str, _: Vocabulary) -> Component:
    """Written but never read, so any value stands for all."""
    variable = Variable(x, span(0, 2), range(3))
    return Component([variable], [], [lambda now: assign(x, now.below(3))], symmetry={x: literal(1)})


KINDS = [number, number, listed, listed, word, row, pair, table, board, subset, heaps, heaps, twins, scratch]
KINDS += [stack, remainder, purse, record]

"""Cycles through chance, and cycles that need not end, all as one problem: a discounted game.

Strategy iteration solves that exactly. The undiscounted values are its limits as the discount nears 1. They
are fractions with short denominators, so they can be read off the solution for a discount very near 1.
"""
from fractions import Fraction
from typing import Callable

from brute.linear import solve_equations
from meaning.play import Graph, Leaf, Outcome, Unsuitable, leaves
from meaning.rules import Objective, Position
from meaning.values import Number

MOST_POSITIONS = 30
NEARLY_ONE = 1 - Fraction(1, 10**120)
# Added to the cost of every step where play must end, so that endless play costs 10^60.
TOLL = Fraction(1, 10**60)

Values = dict[Position, Fraction]
# A constant, under the key None, plus a multiple of the values of some positions.
Form = dict[Position | None, Fraction]


def worth(form: Form, values: Values) -> Fraction:
    return sum((weight * values[at] if at else weight for at, weight in form.items()), Fraction(0))


def safe_moves(graph: Graph) -> dict[Position, list[Outcome]]:
    """Leaves out every move that risks a dead end, and every position that has no other."""
    moves = {at: node.outcomes() for at, node in graph.nodes.items()}

    def is_safe(outcome: Outcome) -> bool:
        return all(not leaf.is_ruinous() and set(leaf.parts) <= moves.keys() for leaf in leaves(outcome))

    while True:
        kept = {at: list(filter(is_safe, outcomes)) for at, outcomes in moves.items() if outcomes}
        if kept == moves:
            return moves
        moves = kept


def strategy_iteration(
    moves: dict[Position, list[Outcome]],
    cost: Callable[[Leaf], Fraction],
    discount: Fraction,
    opposes: Callable[[Position], bool],
) -> Values:
    """The least cost, against an opponent who plays each adversary and the positions that it `opposes` in."""

    def worst_of(outcomes: list[Outcome]) -> Form:
        forms = [worst(outcome) for outcome in outcomes]
        worths = [worth(form, values) for form in forms]
        return forms[worths.index(max(worths))]

    def worst(outcome: Outcome) -> Form:
        if isinstance(outcome, Leaf):
            return {None: cost(outcome), **{part: discount for part in outcome.parts}}
        if outcome.word == "adversary":
            return worst_of([branch for _, branch in outcome.branches])
        mean: Form = {}
        for probability, branch in outcome.branches:
            for at, weight in worst(branch).items():
                mean[at] = mean.get(at, 0) + Fraction(probability) * weight
        return mean

    def evaluate(policy: dict[Position, list[Outcome]]) -> Values:
        rows = []
        for at, outcomes in policy.items():
            form = worst_of(outcomes)
            rows.append([(at == other) - form.get(other, Fraction(0)) for other in moves] + [form[None]])
        return dict(zip(moves, solve_equations(rows) or []))

    values = {at: Fraction(0) for at in moves}
    while True:
        before = values
        policy = {
            at: outcomes if opposes(at) else [min(outcomes, key=lambda each: worth(worst(each), values))]
            for at, outcomes in moves.items()
        }
        while (replied := evaluate(policy)) != values:
            values = replied
        if values == before:
            return values


def limit_of(value: Fraction) -> Fraction:
    limit = value.limit_denominator(10**15)
    if abs(limit - value) > Fraction(1, 10**40):
        raise Unsuitable
    return limit


def cyclic_values(
    graph: Graph, objective: Objective, must_end: bool, opposes: Callable[[Position], bool]
) -> dict[Position, Number | None]:
    if len(graph.nodes) > MOST_POSITIONS or graph.splits:
        raise Unsuitable
    sign, toll = -1 if objective.maximize else 1, TOLL if must_end else Fraction(0)
    discount = NEARLY_ONE if objective.discount == 1 else Fraction(objective.discount)
    costs = strategy_iteration(
        safe_moves(graph), lambda leaf: sign * Fraction(leaf.amount or 0) + toll, discount, opposes
    )
    values: dict[Position, Number | None] = dict.fromkeys(graph.nodes)
    for at, cost in costs.items():
        if objective.discount != 1:
            values[at] = sign * cost
        elif objective.total == "average":
            values[at] = sign * limit_of(cost * (1 - discount))
        elif cost < 10**40:
            values[at] = sign * limit_of(cost)
    return values

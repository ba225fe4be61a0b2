"""Where play goes, by following every branch, and in the long run by dense algebra."""
from collections import Counter
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Iterator

from brute.discounted import NEARLY_ONE, limit_of
from brute.linear import solve_equations
from brute.totals import Total, Totals
from meaning.play import Leaf, Outcome, Unsuitable
from meaning.rules import Position
from meaning.values import Number

# None is the end after `finish`.
Place = Position | None


def horizon_value(totals: Totals, start: Position, steps: int) -> Total:
    stage = copy(totals)
    if totals.objective.total == "average":
        stage.objective = replace(totals.objective, total="sum")
    nodes, best = totals.graph.nodes, max if totals.objective.maximize else min
    stage.values = {at: stage.worth(node.ending or Leaf(None, ())) for at, node in nodes.items()}
    for _ in range(steps):
        stage.values = {
            at: best(
                (total for total in map(stage.worth, node.outcomes()) if total is not None), default=None
            )
            for at, node in nodes.items()
        }
    return stage.values[start]


def happenings(totals: Totals, outcome: Outcome) -> Iterator[tuple[Number, Leaf]]:
    """The adversary makes the first of its worst replies."""
    if isinstance(outcome, Leaf):
        yield 1, outcome
    elif outcome.word == "chance":
        yield from ((p * q, leaf) for p, branch in outcome.branches for q, leaf in happenings(totals, branch))
    elif totals.worth(outcome) is None or totals.objective.total == "average":
        raise Unsuitable
    else:
        worst = next(
            branch for _, branch in outcome.branches if totals.worth(branch) == totals.worth(outcome)
        )
        yield from happenings(totals, worst)


def steps_from(totals: Totals, at: Position) -> list[tuple[Number, Leaf]]:
    """Of the first optimal decision. With cycles that is only sure to be the one taken if there is no other."""
    moves = totals.graph.nodes[at].moves
    choices = list(moves) if len(moves) < 2 else totals.best(at)
    may_differ = totals.graph.cyclic or totals.objective.total != "sum"
    if moves and (not choices or (len(choices) > 1 and may_differ)):
        raise Unsuitable
    return list(happenings(totals, moves[choices[0]])) if moves else []


def transitions(totals: Totals, start: Position) -> dict[Place, dict[Place, Number]]:
    rows: dict[Place, dict[Place, Number]] = {}
    waiting: list[Place] = [start]
    while waiting:
        if (at := waiting.pop()) in rows:
            continue
        row: Counter[Place] = Counter()
        for probability, leaf in steps_from(totals, at) if at else []:
            if len(leaf.parts) > 1:
                raise Unsuitable
            row[leaf.parts[0] if leaf.parts else None] += probability
        rows[at] = row or {at: 1}
        waiting += row
    return rows


def after_steps(rows: dict[Place, dict[Place, Number]], start: Position, steps: int) -> dict[Place, Number]:
    now: dict[Place, Number] = {at: int(at == start) for at in rows}
    for _ in range(steps):
        now = {to: sum(now[at] * row.get(to, 0) for at, row in rows.items()) for to in rows}
    return now


def long_run(rows: dict[Place, dict[Place, Number]], start: Position) -> dict[Place, Number]:
    """The limit of the discounted shares of time, as the discount nears 1."""
    if len(rows) > 12:
        raise Unsuitable
    equations = [
        [(at == to) - NEARLY_ONE * row.get(to, 0) for at, row in rows.items()]
        + [(1 - NEARLY_ONE) * (to == start)]
        for to in rows
    ]
    return dict(zip(rows, map(limit_of, solve_equations(equations) or [])))


def distribution_of_total(totals: Totals, start: Position) -> dict[Number, Number]:
    """Of a sum, without cycles."""

    @cache
    def from_position(at: Position) -> dict[Number, Number]:
        node = totals.graph.nodes[at]
        if not node.moves:
            return {totals.stated(totals.values[at]): 1}
        tally: Counter[Number] = Counter()
        for probability, leaf in steps_from(totals, at):
            ways = [(leaf.amount or 0, probability)]
            for part in leaf.parts:
                later = from_position(part).items()
                ways = [(total + totals.objective.discount * t, p * q) for total, p in ways for t, q in later]
            for total, p in ways:
                tally[total] += Fraction(p)  # type: ignore[assignment]
        if len(tally) > 100:
            raise Unsuitable
        return tally

    return from_position(start)

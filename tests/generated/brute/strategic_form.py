"""A game with `sees` in its matrix form: a pure strategy picks a move for all that its player may remember."""
from fractions import Fraction
from itertools import product
from typing import Callable, Hashable, Iterator

from brute.matrix import matrix_value
from meaning.play import Graph, Leaf, Outcome, Unsuitable
from meaning.rules import Position
from meaning.values import LEFT, Move

Sight = Callable[[Position], Hashable]
Memory = tuple[Hashable, ...]
Strategy = dict[Memory, Move]
Table = list[tuple[Fraction, ...]]

MOST_ENDS, MOST_STRATEGIES, LARGEST_MATRIX = 150, 100, 6


def flattened(outcome: Outcome) -> Iterator[tuple[Fraction, Leaf]]:
    if isinstance(outcome, Leaf):
        yield Fraction(1), outcome
    else:
        yield from ((Fraction(p) * q, leaf) for p, part in outcome.branches for q, leaf in flattened(part))


def undominated(rows: Table) -> Table:
    distinct = sorted(set(rows))
    return [a for a in distinct if not any(a != b and all(x <= y for x, y in zip(a, b)) for b in distinct)]


def for_the_other(rows: Table) -> Table:
    return [tuple(-entry for entry in column) for column in zip(*rows)]


class StrategicForm:
    """`sights` says what Left and Right see. None sees every step."""

    def __init__(self, graph: Graph, start: Position, sights: list[Sight | None]) -> None:
        self.graph, self.sights = graph, sights
        # By player: the positions of each situation, and the situations after each of their own choices.
        self.situations: list[dict[Memory, set[Position]]] = [{}, {}]
        self.following: list[dict[tuple[Memory, Move] | None, list[Memory]]] = [{}, {}]
        # The choices of each player that lead to an end, and its payoff times its chance.
        self.ends: list[tuple[list[list[tuple[Memory, Move]]], Fraction]] = []
        self._unfold((start,), (), [[], []], Fraction(1), Fraction(0))

    def _unfold(
        self,
        parts: tuple[Position, ...],
        way: Memory,
        choices: list[list[tuple[Memory, Move]]],
        chance: Fraction,
        total: Fraction,
    ) -> None:
        node = self.graph.nodes[parts[0]] if parts else None
        if not node or node.ending:
            last = node.ending.amount if node and node.ending else 0
            self.ends.append((choices, chance * (total + Fraction(last or 0))))
            if len(self.ends) > MOST_ENDS:
                raise Unsuitable
            return
        player = int(parts[0].environment()["turn"] != LEFT)
        sight, own = self.sights[player], choices[player]
        memory: Memory = (*own[-1:], sight(parts[0])) if sight else way
        if memory not in self.situations[player]:
            self.following[player].setdefault(own[-1] if own else None, []).append(memory)
        self.situations[player].setdefault(memory, set()).add(parts[0])
        for move, outcome in node.moves.items():
            longer = [[*each, (memory, move)] if each is own else each for each in choices]
            for p, leaf in flattened(outcome):
                amount = Fraction(leaf.amount or 0)
                self._unfold(leaf.parts, (*way, move, leaf.parts, amount), longer, chance * p, total + amount)

    def moves(self, player: int, memory: Memory) -> list[Move]:
        return list(self.graph.nodes[next(iter(self.situations[player][memory]))].moves)

    def strategies(self, player: int, after: tuple[Memory, Move] | None = None) -> list[Strategy]:
        """They leave out the situations that their own moves avoid."""
        found: list[Strategy] = [{}]
        for memory in self.following[player].get(after, []):
            here = [
                {memory: move} | rest
                for move in self.moves(player, memory)
                for rest in self.strategies(player, (memory, move))
            ]
            found = [a | b for a, b in product(found, here)]
            if len(found) > MOST_STRATEGIES:
                raise Unsuitable
        return found

    def payoffs(self, lefts: list[Strategy]) -> Table:
        def allowed(player: int, strategy: Strategy) -> set[int]:
            return {
                i
                for i, (choices, _) in enumerate(self.ends)
                if all(strategy.get(memory) == move for memory, move in choices[player])
            }

        rows, columns = [allowed(0, each) for each in lefts], [
            allowed(1, each) for each in self.strategies(1)
        ]
        return [tuple(sum((self.ends[i][1] for i in a & b), Fraction(0)) for b in columns) for a in rows]

    def value(self) -> Fraction:
        rows = self.payoffs(self.strategies(0))
        for _ in range(3):
            rows = for_the_other(undominated(for_the_other(undominated(rows))))
        if max(len(rows), len(rows[0])) > LARGEST_MATRIX:
            raise Unsuitable
        return matrix_value(rows)

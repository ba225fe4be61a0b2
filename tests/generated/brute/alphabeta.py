"""Fail-soft alpha-beta, as docs/minimax.md defines it."""
from brute.totals import right_moves
from meaning.play import Graph, Leaf, Outcome, Unsuitable
from meaning.rules import Position
from meaning.values import INF, Number

MOST_LEAVES = 3000


class AlphaBeta:
    def __init__(
        self, graph: Graph, start: Position, depth: int, alpha: Number = -INF, beta: Number = INF
    ) -> None:
        self.graph, self.leaves = graph, 0
        self.value = self._search(start, depth, alpha, beta)

    def _leaf(self, value: Number | None) -> Number:
        self.leaves += 1
        if self.leaves > MOST_LEAVES:
            raise Unsuitable
        return value or 0

    def _search(self, position: Position, depth: int, alpha: Number, beta: Number) -> Number:
        node, estimate = self.graph.nodes[position], position.rules.estimate
        if node.ending:
            return self._leaf(node.ending.amount)
        if depth == 0:
            return self._leaf(estimate.meaning(position.environment()) if estimate else 0)
        found: list[Number] = []
        for outcome in node.moves.values():
            found.append(self._follow(outcome, depth - 1, alpha, beta))
            if right_moves(position):
                beta = min(beta, found[-1])
            else:
                alpha = max(alpha, found[-1])
            if alpha >= beta:
                break
        return min(found) if right_moves(position) else max(found)

    def _follow(self, outcome: Outcome, depth: int, alpha: Number, beta: Number) -> Number:
        if not isinstance(outcome, Leaf):
            window = (alpha, beta) if len(outcome.branches) == 1 else (-INF, INF)
            return sum(p * self._follow(branch, depth, *window) for p, branch in outcome.branches)
        reward = outcome.amount or 0
        if not outcome.parts:
            return self._leaf(reward)
        return reward + self._search(outcome.parts[0], depth, alpha - reward, beta - reward)

"""The values, best moves and plans of models and minimax games."""
import math
from typing import Iterable

from brute.discounted import cyclic_values
from meaning.play import Fork, Graph, Leaf, Outcome, Unsuitable
from meaning.rules import Position, Rules
from meaning.values import INF, RIGHT, Move, Number, show, split_list

# None stands for "infeasible", since a total of no amounts can be infinite too.
Total = Number | None

TOTAL_OF_NOTHING: dict[str, Number] = {"sum": 0, "average": 0, "max": -INF, "min": INF, "product": 1}


class IllegalPlan(Exception):
    pass


def right_moves(position: Position) -> bool:
    return position.rules.kind == "minimax" and position.arguments[-1] == RIGHT


class Totals:
    def __init__(self, graph: Graph, rules: Rules) -> None:
        """`rules` is any model or game of the graph: they share an objective."""
        self.graph, self.objective = graph, rules.objective
        self.values: dict[Position, Total] = dict.fromkeys(graph.nodes)
        must_end = (
            rules.kind == "model" and self.objective.discount == 1 and self.objective.total != "average"
        )
        draws = {
            word for node in graph.nodes.values() for each in node.moves.values() for word in draws_in(each)
        }
        if graph.cyclic and must_end and (draws or self.objective.total == "product") and self._has_gain():
            raise Unsuitable
        if self.objective.total == "average" or (graph.cyclic and ("chance" in draws or not must_end)):
            self.values = cyclic_values(graph, self.objective, must_end, right_moves)
        else:
            self._iterate()

    def _has_gain(self) -> bool:
        """Whether some step improves the total, so that a cycle might do so for ever."""
        if self.objective.total in ("max", "min"):
            return False
        neutral = 1 if self.objective.total == "product" else 0
        amounts = (leaf.amount for leaf in self.graph.steps() if leaf.parts and leaf.amount is not None)
        return any(amount > neutral if self.objective.maximize else amount < neutral for amount in amounts)

    def _iterate(self) -> None:
        """After k rounds, each value is at least as good as the best play that ends within k steps."""
        for _ in range(2 * len(self.values) + 2):
            before = dict(self.values)
            for at, node in self.graph.nodes.items():
                totals = [total for outcome in node.outcomes() if (total := self.worth(outcome)) is not None]
                self.values[at] = (max if self.objective.maximize != right_moves(at) else min)(
                    totals, default=None
                )
            if self.values == before:
                return
            if any(value and 10**100 < abs(value) < INF for value in self.values.values()):
                break
        raise Unsuitable

    def join(self, amount: Number | None, parts: Iterable[Number]) -> Number:
        """The total of a step and of what follows it."""
        amounts = [] if amount is None else [amount]
        match self.objective.total:
            case "sum":
                return sum(amounts) + self.objective.discount * sum(parts)
            case "average":
                return sum(parts)
            case "product":
                return math.prod([*amounts, *parts])
        extreme = max if self.objective.total == "max" else min
        return extreme([TOTAL_OF_NOTHING[self.objective.total], *amounts, *parts])

    def worth(self, outcome: Outcome) -> Total:
        if isinstance(outcome, Leaf):
            if outcome.is_ruinous():
                return None
            parts = [value for part in outcome.parts if (value := self.values[part]) is not None]
            return self.join(outcome.amount, parts) if len(parts) == len(outcome.parts) else None
        branches = [(p, total) for p, branch in outcome.branches if (total := self.worth(branch)) is not None]
        if len(branches) < len(outcome.branches):
            return None
        if outcome.word == "chance":
            return sum(p * total for p, total in branches)
        return (min if self.objective.maximize else max)(total for _, total in branches)

    def stated(self, total: Total) -> Number:
        return total if total is not None else -INF if self.objective.maximize else INF

    def best(self, position: Position) -> list[Move]:
        value, moves = self.values[position], self.graph.nodes[position].moves
        return [move for move, outcome in moves.items() if value is not None and self.worth(outcome) == value]

    def certain(self, position: Position, move: Move) -> Leaf:
        outcome = self.graph.nodes[position].moves[move]
        assert isinstance(outcome, Leaf)
        return outcome

    def first_plan(self, position: Position) -> list[object]:
        """The first optimal decision in every state. There must be no cycle."""
        if self.graph.nodes[position].ending:
            return []
        move = self.best(position)[0]
        rest = [self.first_plan(part) for part in self.certain(position, move).parts]
        return [move, *rest[0]] if len(rest) == 1 else [move, *rest]

    def ways(self, position: Position) -> Number:
        """The number of optimal plans. There must be no split."""
        counts: dict[Position, Number] = {}

        def count(at: Position) -> Number:
            if at not in counts:
                counts[at] = INF  # what coming back here would mean
                ends = [self.certain(at, move).parts for move in self.best(at)]
                later = [count(to[0]) if to else 1 for to in ends]
                counts[at] = 1 if self.graph.nodes[at].ending else sum(later)
            return counts[at]

        return 0 if self.values[position] is None else count(position)

    def replay(self, position: Position, plan: list[str]) -> Number:
        """The total of a printed plan, which must be legal and come to an end."""
        node = self.graph.nodes[position]
        if node.ending and not plan:
            return self.join(node.ending.amount, [])
        move = next((move for move in node.moves if plan and show(move) == plan[0]), None)
        if not move:
            raise IllegalPlan(f"{plan[0]} is not available" if plan else "it stops before the end")
        leaf = self.certain(position, move)
        rest = [plan[1:]] if len(leaf.parts) == 1 else [split_list(part) for part in plan[1:]]
        if len(rest) != len(leaf.parts):
            raise IllegalPlan(f"{plan[0]} leaves {len(leaf.parts)} parts")
        return self.join(leaf.amount, map(self.replay, leaf.parts, rest))

    def judge_plan(self, position: Position, answer: str) -> str | None:
        try:
            total = self.replay(position, split_list(answer))
        except IllegalPlan as reason:
            return f"the plan is illegal: {reason}"
        return (
            None if total == self.values[position] else f"the plan gives {total}, not {self.values[position]}"
        )


def draws_in(outcome: Outcome) -> set[str]:
    if not isinstance(outcome, Fork):
        return set()
    return {outcome.word}.union(*(draws_in(branch) for _, branch in outcome.branches))

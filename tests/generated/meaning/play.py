"""Runs the lines of a model or game, as SPEC.md defines them, to find all that play can reach."""
from dataclasses import dataclass
from fractions import Fraction
from typing import Iterable, Iterator, Sequence

from meaning.expressions import Environment, bind, passes
from meaning.rules import Amount, Become, Decision, Draw, Finish, Next, Position, Step, Sum, When
from meaning.values import INF, LEFT, RIGHT, MapValue, Member, Move, Number, elements, opponent, replaced


class Unsuitable(Exception):
    """The program is too large for the brute force, or is one that ormsc may refuse. Another is drawn."""


@dataclass
class Leaf:
    amount: Number | None  # None if no line gave one
    parts: Sum  # none after `finish`

    def is_ruinous(self) -> bool:
        """An infinite amount counts as a dead end. None is generated that would be welcome."""
        return self.amount in (INF, -INF)


@dataclass
class Fork:
    word: str  # "chance" or "adversary"
    branches: list[tuple[Number, "Outcome"]]  # with their probabilities


Outcome = Leaf | Fork


@dataclass
class Node:
    ending: Leaf | None  # if a terminal line holds
    moves: dict[Move, Outcome]  # in a partizan game, Left's
    right_moves: dict[Move, Outcome]  # only in a partizan game

    def outcomes(self) -> list[Outcome]:
        """What there is to choose from, which at the end is just the ending."""
        return [self.ending] if self.ending else list(self.moves.values())


def leaves(outcome: Outcome) -> Iterator[Leaf]:
    if isinstance(outcome, Leaf):
        yield outcome
    else:
        for _, branch in outcome.branches:
            yield from leaves(branch)


def amount_of(position: Position, steps: Sequence[Step], environment: Environment) -> Number | None:
    counted = position.rules.objective.amount
    terms = [
        step.amount.meaning(each) * (1 if step.word == counted else -1)
        for step in steps
        if isinstance(step, Amount)
        for each in passes(step.clauses, environment)
    ]
    return sum(terms) if terms else None


def successors(position: Position, steps: Sequence[Step], environment: Environment) -> Sum:
    state = position.environment()
    if position.rules.kind == "minimax":
        state["turn"] = opponent(state["turn"])
    for step in steps:
        if isinstance(step, Finish):
            return ()
        if isinstance(step, Become):
            return tuple(step.positions.meaning(environment))
        if isinstance(step, Next):
            for each in passes(step.clauses, environment):
                value = step.value.meaning(each)
                for target, part in zip(step.targets, value if len(step.targets) > 1 else [value]):
                    indices = [index.meaning(each) for index in target.indices]
                    state[target.variable] = replaced(state[target.variable], indices, part)
    return (Position(position.rules, tuple(state.values())),)


def drawn(draw: Draw, environment: Environment) -> Iterator[tuple[Number, Environment]]:
    collection = draw.collection.meaning(environment)
    for value in elements(collection):
        inner = bind(environment, draw.pattern, value)
        if draw.qualifier:
            weight = draw.qualifier.meaning(inner)
        elif isinstance(collection, MapValue) and draw.word == "chance":
            weight = collection[value]
        else:
            weight = Fraction(1, len(collection))
        if weight:
            yield weight, inner


def outcome_of(position: Position, steps: list[Step], draws: list[Draw], environment: Environment) -> Outcome:
    if draws:
        branches = drawn(draws[0], environment)
        return Fork(
            draws[0].word, [(p, outcome_of(position, steps, draws[1:], inner)) for p, inner in branches]
        )
    amount = 1 if position.rules.objective.amount == "steps" else amount_of(position, steps, environment)
    return Leaf(amount, successors(position, steps, environment))


def available(decision: Decision, environment: Environment) -> Iterator[tuple[Move, Environment]]:
    def combinations(index: int, chosen: Move, inner: Environment) -> Iterator[tuple[Move, Environment]]:
        if index < len(decision.choices):
            choice = decision.choices[index]
            for value in elements(choice.expr.meaning(inner)):
                longer = Move(chosen.name, (*chosen.arguments, value))
                yield from combinations(index + 1, longer, bind(inner, choice.pattern, value))
        elif all(step.condition.meaning(inner) for step in decision.steps if isinstance(step, When)):
            yield chosen, inner

    return combinations(0, Move(decision.name, ()), environment)


def moves_of(position: Position, player: Member | None = None) -> dict[Move, Outcome]:
    environment = position.environment() | ({"turn": player} if player else {})
    return {
        move: outcome_of(position, decision.steps, [s for s in decision.steps if isinstance(s, Draw)], inner)
        for decision in position.rules.decisions
        for move, inner in available(decision, environment)
    }


def expand(position: Position) -> Node:
    if position.rules.kind == "partizan":
        return Node(None, moves_of(position, LEFT), moves_of(position, RIGHT))
    moves = moves_of(position)
    environment = position.environment() | {"stuck": not moves}
    for terminal in position.rules.terminals:
        if terminal.condition.meaning(environment):
            return Node(Leaf(amount_of(position, terminal.amounts, environment), ()), {}, {})
    return Node(None, moves, {})


class Graph:
    """The positions that some starts can reach. Unless it is cyclic, each comes after its successors."""

    MOST_POSITIONS = 200

    def __init__(self, starts: Iterable[Position], known: dict[Position, Node] | None = None) -> None:
        """With `known`, nodes are taken from there instead of being expanded."""
        self.nodes: dict[Position, Node] = {}
        self.cyclic = self.splits = False
        self._known = known
        self._open: set[Position] = set()
        for start in starts:
            self._visit(start)

    def _visit(self, position: Position) -> None:
        self.cyclic |= position in self._open
        if position in self._open or position in self.nodes:
            return
        if len(self.nodes) + len(self._open) >= self.MOST_POSITIONS:
            raise Unsuitable
        self._open.add(position)
        node = self._known[position] if self._known else expand(position)
        for outcome in (*node.moves.values(), *node.right_moves.values()):
            for leaf in leaves(outcome):
                self.splits |= len(leaf.parts) > 1
                for part in leaf.parts:
                    self._visit(part)
        self._open.remove(position)
        self.nodes[position] = node

    def steps(self) -> Iterator[Leaf]:
        return (
            leaf
            for node in self.nodes.values()
            for outcome in node.moves.values()
            for leaf in leaves(outcome)
        )

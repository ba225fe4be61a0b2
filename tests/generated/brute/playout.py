"""Who wins a sum of games, even with cycles or under misère play, found by playing all of it out."""
from typing import Iterator, NamedTuple

from meaning.play import Graph, Leaf, Unsuitable
from meaning.rules import Position
from meaning.values import LEFT, RIGHT, Member, Move, opponent

MOST_TURNS = 2500


class Term(NamedTuple):
    position: Position
    negated: bool = False


Terms = tuple[Term, ...]
Turn = tuple[Terms, Member]  # a sum, and who is to move


def options(graph: Graph, terms: Terms, player: Member) -> Iterator[tuple[int, Move, Terms]]:
    """Each move with the number of its part, and the sum that it leaves."""
    for index, (position, negated) in enumerate(terms):
        node = graph.nodes[position]
        as_right = position.rules.kind == "partizan" and (player == RIGHT) != negated
        for move, leaf in (node.right_moves if as_right else node.moves).items():
            assert isinstance(leaf, Leaf)
            yield index + 1, move, (
                *terms[:index],
                *(Term(p, negated) for p in leaf.parts),
                *terms[index + 1 :],
            )


class Playout:
    def __init__(self, graph: Graph, start: Terms, misere: bool) -> None:
        self._ranks = {position: rank for rank, position in enumerate(graph.nodes)}
        self._nodes = graph.nodes
        following: dict[Turn, set[Turn]] = {}
        waiting = [self._turn(start, LEFT), self._turn(start, RIGHT)]
        while waiting:
            terms, player = turn = waiting.pop()
            if turn not in following:
                following[turn] = {
                    self._turn(to, opponent(player)) for _, _, to in options(graph, terms, player)
                }
                waiting += following[turn]
            if len(following) > MOST_TURNS or len(terms) > 12:
                raise Unsuitable

        self._wins = {turn: misere for turn, later in following.items() if not later}
        settled = -1
        while settled < len(self._wins):
            settled = len(self._wins)
            for turn in following.keys() - self._wins.keys():
                results = {self._wins.get(later) for later in following[turn]}
                if False in results or results == {True}:
                    self._wins[turn] = False in results

    def _turn(self, terms: Terms, player: Member) -> Turn:
        alive = (term for term in terms if (node := self._nodes[term.position]).moves or node.right_moves)
        return tuple(sorted(alive, key=lambda term: (self._ranks[term.position], term.negated))), player

    def wins(self, terms: Terms, player: Member) -> bool | None:
        """Whether the player wins by moving first; None for a draw."""
        return self._wins.get(self._turn(terms, player))

    def wins_by_moving_to(self, terms: Terms, player: Member) -> bool:
        return self.wins(terms, opponent(player)) is False

    def outcome(self, terms: Terms) -> str:
        left, right = self.wins(terms, LEFT), self.wins(terms, RIGHT)
        return "D" if left is None or right is None else [["P", "R"], ["L", "N"]][left][right]

"""Short games by Conway's definitions. Only canonical forms are made, so equal games are the same object."""
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Iterable

from meaning.play import Unsuitable

MOST_FORMS = 1500


@dataclass(frozen=True, eq=False)
class Game:
    lefts: tuple["Game", ...]
    rights: tuple["Game", ...]
    serial: int


class Games:
    """The games of one program, and what is known about them."""

    def __init__(self) -> None:
        self._forms: dict[tuple[tuple[Game, ...], tuple[Game, ...]], Game] = {}
        self.at_most, self.add = cache(self._at_most), cache(self._add)
        self.negate, self.number = cache(self._negate), cache(self._number)
        self.birthday, self.stops = cache(self._birthday), cache(self._stops)
        self.zero = self.make([], [])

    def _form(self, lefts: Iterable[Game], rights: Iterable[Game]) -> Game:
        left, right = (tuple(sorted(set(side), key=lambda game: game.serial)) for side in (lefts, rights))
        if len(self._forms) > MOST_FORMS:
            raise Unsuitable
        return self._forms.setdefault((left, right), Game(left, right, len(self._forms)))

    def _at_most(self, g: Game, h: Game) -> bool:
        return not any(self.at_most(h, x) for x in g.lefts) and not any(self.at_most(x, g) for x in h.rights)

    def make(self, lefts: Iterable[Game], rights: Iterable[Game]) -> Game:
        """Removes dominated options and bypasses reversible ones, until there are none."""
        game = self._form(lefts, rights)
        new_lefts: list[Game] = []
        new_rights: list[Game] = []
        for option in game.lefts:
            if not any(other is not option and self.at_most(option, other) for other in game.lefts):
                reply = next((x for x in option.rights if self.at_most(x, game)), None)
                new_lefts += reply.lefts if reply else [option]
        for option in game.rights:
            if not any(other is not option and self.at_most(other, option) for other in game.rights):
                reply = next((x for x in option.lefts if self.at_most(game, x)), None)
                new_rights += reply.rights if reply else [option]
        return game if self._form(new_lefts, new_rights) is game else self.make(new_lefts, new_rights)

    def _add(self, g: Game, h: Game) -> Game:
        return self.make(
            [*(self.add(x, h) for x in g.lefts), *(self.add(g, x) for x in h.lefts)],
            [*(self.add(x, h) for x in g.rights), *(self.add(g, x) for x in h.rights)],
        )

    def total(self, games: Iterable[Game]) -> Game:
        total = self.zero
        for game in games:
            total = self.add(total, game)
        return total

    def _negate(self, game: Game) -> Game:
        return self._form(map(self.negate, game.rights), map(self.negate, game.lefts))

    def compare(self, g: Game, h: Game) -> str:
        return [["||", ">"], ["<", "="]][self.at_most(g, h)][self.at_most(h, g)]

    def outcome(self, game: Game) -> str:
        return {"||": "N", "=": "P", ">": "L", "<": "R"}[self.compare(game, self.zero)]

    def _birthday(self, game: Game) -> int:
        return max((self.birthday(option) + 1 for option in game.lefts + game.rights), default=0)

    def _number(self, game: Game) -> Fraction | None:
        lefts, rights = ([self.number(option) for option in side] for side in (game.lefts, game.rights))
        match lefts, rights:
            case [], []:
                return Fraction(0)
            case [Fraction() as low], []:
                return low + 1
            case [], [Fraction() as high]:
                return high - 1
            case [Fraction() as low], [Fraction() as high] if low < high:
                return (low + high) / 2
        return None

    def _stops(self, game: Game) -> tuple[Fraction, Fraction]:
        if (number := self.number(game)) is not None:
            return number, number
        return max(self.stops(x)[1] for x in game.lefts), min(self.stops(x)[0] for x in game.rights)

    def of_number(self, number: Fraction) -> Game:
        step = Fraction(1, number.denominator)
        lefts = [self.of_number(number - step)] if number > 0 or step < 1 else []
        return self.make(lefts, [self.of_number(number + step)] if number < 0 or step < 1 else [])

    def nimber(self, size: int) -> Game:
        options = [self.nimber(smaller) for smaller in range(size)]
        return self.make(options, options)

    def written(self, game: Game) -> str:
        if (number := self.number(game)) is not None:
            return str(number)
        lefts, rights = (", ".join(map(self.written, side)) for side in (game.lefts, game.rights))
        if len(lefts) + len(rights) > 3000:
            raise Unsuitable
        return f"{{{lefts} | {rights}}}"

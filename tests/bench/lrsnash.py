"""Checks that `equilibria` and lrslib's `lrsnash` agree on seeded random games. The benchmarks use it too.

    lrsnash.py ORMSC [GAMES]
"""
import re
import shutil
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from random import Random

Game = list[list[tuple[Fraction, Fraction]]]
Equilibrium = tuple[list[Fraction], list[Fraction]]


def random_game(random: Random, rows: int, columns: int, payoffs: list[Fraction]) -> Game:
    return [[(random.choice(payoffs), random.choice(payoffs)) for _ in range(columns)] for _ in range(rows)]


def integers(least: int, most: int) -> list[Fraction]:
    return [Fraction(number) for number in range(least, most + 1)]


def as_input(game: Game) -> str:
    tables = ("\n".join(" ".join(str(cell[side]) for cell in row) for row in game) for side in (0, 1))
    return "\n\n".join([f"{len(game)} {len(game[0])}", *tables]) + "\n"


def as_query(game: Game) -> str:
    rows = (", ".join(f"({left}, {right})" for left, right in row) for row in game)
    return f"print equilibria(matrix([{', '.join(f'[{row}]' for row in rows)}]))"


def read_equilibria(output: str, game: Game) -> list[Equilibrium]:
    """Each strategy of player 1 follows its partners of player 2, and each line ends with a payoff."""
    words = re.sub(r"\*.*", "", output).split()
    found: list[Equilibrium] = []
    partners: list[list[Fraction]] = []
    while words:
        count = len(game) if words[0] == "1" else len(game[0])
        strategy = [Fraction(word) for word in words[1:count + 1]]
        if words[0] == "1":
            found += [(strategy, partner) for partner in partners]
        partners = [] if words[0] == "1" else [*partners, strategy]
        del words[:count + 2]
    return sorted(found)


def as_printed(equilibria: list[Equilibrium]) -> str:
    pairs = (", ".join(f"[{', '.join(map(str, strategy))}]" for strategy in pair) for pair in equilibria)
    return f"[{', '.join(f'({pair})' for pair in pairs)}]"


def game_of_seed(seed: int) -> Game:
    """Few distinct payoffs make a game degenerate, and so do copies of strategies."""
    random = Random(seed)
    kinds = [integers(0, 1), integers(-1, 1), integers(0, 4), integers(-99, 99),
             [Fraction(top, bottom) for top in range(-3, 4) for bottom in (1, 2, 3)]]
    game = random_game(random, random.randint(2, 7), random.randint(2, 7), kinds[seed % len(kinds)])
    if seed % 7 == 0:
        game = [[*row, row[0]] for row in [*game, game[0]]]
    if seed % 11 == 0:
        game = [[(left, -left) for left, _ in row] for row in game]
    return game


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def main(ormsc: str, count: str = "500") -> None:
    if not shutil.which("lrsnash"):
        sys.exit("`lrsnash` is missing. Debian has it in `lrslib`.")
    games = [game_of_seed(seed) for seed in range(int(count))]
    total = degenerate = 0
    with tempfile.TemporaryDirectory() as scratch:
        program, table = Path(scratch) / "games.orms", Path(scratch) / "game.txt"
        program.write_text("".join(f"{as_query(game)}\n" for game in games))
        for game, answer in zip(games, output_of(ormsc, "run", program).splitlines(), strict=True):
            table.write_text(as_input(game))
            expected = read_equilibria(output_of("lrsnash", table), game)
            if answer != as_printed(expected):
                sys.exit(f"{as_query(game)}\ngives   {answer}\nlrsnash {as_printed(expected)}")
            total += len(expected)
            degenerate += any(len({str(pair[side]) for pair in expected}) < len(expected) for side in (0, 1))
    print(f"{len(games)} games agree, with {total} extreme equilibria; {degenerate} have infinitely many")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])

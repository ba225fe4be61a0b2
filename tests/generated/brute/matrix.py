"""Matrix games, by trying every square part of them."""
from fractions import Fraction
from itertools import combinations, product
from typing import Sequence

from brute.linear import solve_equations

Payoffs = Sequence[Sequence[Fraction]]


def guarantee(payoffs: Payoffs, strategy: Sequence[Fraction]) -> Fraction:
    """The least that the row player wins with it."""
    return min(
        sum((p * entry for p, entry in zip(strategy, column)), Fraction(0)) for column in zip(*payoffs)
    )


def equalisers(payoffs: Payoffs) -> set[tuple[Fraction, ...]]:
    """The mixtures of rows that some square part determines, by making its columns pay alike and least."""
    found = set()
    for size in range(1, len(payoffs) + 1):
        for rows in combinations(range(len(payoffs)), size):
            for columns in combinations(zip(*(payoffs[row] for row in rows)), size):
                # The unknowns are the rows' probabilities, and what each of these columns then pays.
                equations = [[*column, -1, 0] for column in columns] + [[1] * size + [0, 1]]
                solution = solve_equations([[Fraction(entry) for entry in row] for row in equations])
                if solution and min(solution[:-1]) >= 0:
                    played = dict(zip(rows, solution))
                    mixture = tuple(played.get(row, Fraction(0)) for row in range(len(payoffs)))
                    if guarantee(payoffs, mixture) == solution[-1]:
                        found.add(mixture)
    return found


def matrix_value(payoffs: Payoffs) -> Fraction:
    """By Shapley and Snow's theorem, some square part is played in full."""
    return max(guarantee(payoffs, mixture) for mixture in equalisers(payoffs))


def negated(payoffs: Payoffs) -> Payoffs:
    return [[-each for each in row] for row in payoffs]


def is_best_reply(costs: Payoffs, mixture: Sequence[Fraction], reply: Sequence[Fraction]) -> bool:
    """`costs` are those of the player who replies with columns."""
    played = [[each for each, chance in zip(row, reply) if chance] for row in costs]
    return -guarantee(negated(played), mixture) == guarantee(costs, mixture)


def extreme_equilibria(left: Payoffs, right: Payoffs) -> list[tuple[Sequence[Fraction], Sequence[Fraction]]]:
    for_right, for_left = negated(right), negated(list(zip(*left)))
    return sorted(
        (x, y)
        for x, y in product(equalisers(for_right), equalisers(for_left))
        if is_best_reply(for_right, x, y) and is_best_reply(for_left, y, x)
    )

"""The value of a matrix game, by Shapley and Snow's theorem: some square part of it is played in full."""
from fractions import Fraction
from itertools import combinations
from typing import Sequence

from brute.linear import solve_equations

Payoffs = Sequence[Sequence[Fraction]]


def guarantee(payoffs: Payoffs, strategy: Sequence[Fraction]) -> Fraction:
    """The least that the row player wins with it."""
    return min(
        sum((p * entry for p, entry in zip(strategy, column)), Fraction(0)) for column in zip(*payoffs)
    )


def matrix_value(payoffs: Payoffs) -> Fraction:
    guarantees = []
    for size in range(1, len(payoffs) + 1):
        for rows in combinations(payoffs, size):
            for columns in combinations(zip(*rows), size):
                # The unknowns are the rows' probabilities, and what each of these columns then pays.
                equations = [[*column, -1, 0] for column in columns] + [[1] * size + [0, 1]]
                solution = solve_equations([[Fraction(entry) for entry in row] for row in equations])
                if solution and min(solution[:-1]) >= 0:
                    guarantees.append(guarantee(rows, solution[:-1]))
    return max(guarantees)

"""Gauss-Jordan elimination in fractions."""
from fractions import Fraction


def solve_equations(rows: list[list[Fraction]]) -> list[Fraction] | None:
    """Each row has its coefficients and then its right side. Gives None unless there is just one solution."""
    rows = list(rows)
    for column in range(len(rows)):
        found = next((index for index in range(column, len(rows)) if rows[index][column]), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        pivot = rows[column] = [entry and entry / rows[column][column] for entry in rows[column]]
        for index, row in enumerate(rows):
            if index != column and row[column]:
                rows[index] = [entry - row[column] * by if by else entry for entry, by in zip(row, pivot)]
    return [row[-1] for row in rows]

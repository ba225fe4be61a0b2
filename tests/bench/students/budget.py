"""Sharing a budget, by remembered recursion."""
from functools import cache
from math import sqrt


@cache
def best(project: int, money: int) -> float:
    if project > 30:
        return 0
    return max((3 + project % 7) * sqrt(x) + best(project + 1, money - x) for x in range(money + 1))


print(f"{best(1, 500):.4f}")

"""Selling seats, by remembered recursion in floating point."""
import sys
from functools import cache

REQUESTS = [(0, 0.4), (79.5, 0.35), (149, 0.2), (320, 0.05)]


@cache
def revenue(seats: int, periods: int) -> float:
    if seats == 0 or periods == 0:
        return 0
    return max(
        sum(p * (fare + revenue(seats - 1, periods - 1) if fare >= least else revenue(seats, periods - 1))
            for fare, p in REQUESTS)
        for least in (79.5, 149, 320)
    )


sys.setrecursionlimit(10_000)
print(f"{revenue(150, 600):.2f}")

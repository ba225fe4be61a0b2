"""A race of points, by remembered recursion in floating point."""
import sys
from functools import cache


@cache
def win(mine: int, theirs: int) -> float:
    if mine == 600:
        return 1
    if theirs == 600:
        return 0
    return 0.55 * win(mine + 1, theirs) + 0.45 * win(mine, theirs + 1)


sys.setrecursionlimit(10_000)
print(f"{win(0, 0):.6f}")

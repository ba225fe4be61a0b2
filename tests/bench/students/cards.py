"""Taking cards from the ends of a row, by remembered recursion."""
import sys
from functools import cache


@cache
def lead(row: tuple[int, ...]) -> int:
    return max(row[0] - lead(row[1:]), row[-1] - lead(row[:-1])) if row else 0


sys.setrecursionlimit(10_000)
print(lead(tuple(1 + (k * k * 7 + k // 3) % 13 for k in range(1, 501))))

"""The game of divisors, by a remembered search that stops at the first winning move."""
from functools import cache


@cache
def wins(numbers: tuple[int, ...]) -> bool:
    return any(not wins(tuple(m for m in numbers if n % m)) for n in numbers)


print("N" if wins(tuple(range(1, 27))) else "P")

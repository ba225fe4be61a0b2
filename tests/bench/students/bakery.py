"""Baking from a pantry, by remembered recursion."""
from functools import cache

RECIPES = [(3.20, (3, 1, 1, 0)), (4.75, (2, 3, 1, 2)), (2.10, (1, 0, 2, 1)), (1.95, (0, 2, 0, 3))]


@cache
def takings(pantry: tuple[int, ...]) -> float:
    best = 0.0
    for price, needs in RECIPES:
        left = tuple(have - need for have, need in zip(pantry, needs))
        if min(left) >= 0:
            best = max(best, price + takings(left))
    return best


print(f"{takings((90, 80, 70, 85)):.2f}")

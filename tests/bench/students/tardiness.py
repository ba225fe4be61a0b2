"""Weighted tardiness on one machine, by remembered recursion."""
from functools import cache

JOBS = {f"job {k}": (1 + 7 * k % 11, 5 * k % 37 + 10, 1.25 + k % 4) for k in range(1, 18)}


@cache
def fines(waiting: frozenset[str], today: int) -> float:
    totals = []
    for name in waiting:
        days, due, fine = JOBS[name]
        totals.append(fine * max(0, today + days - due) + fines(waiting - {name}, today + days))
    return min(totals, default=0)


print(f"{fines(frozenset(JOBS), 0):.2f}")

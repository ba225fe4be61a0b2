"""knapsack.py CAPACITY: the greatest worth, by memoised recursion."""
import sys

ITEMS = 200
WEIGHT = [1 + i * 7919 % 997 for i in range(ITEMS)]
WORTH = [1 + i * 104729 % 991 for i in range(ITEMS)]
known: dict[tuple[int, int], int] = {}


def best_worth(item: int, room: int) -> int:
    state = (item, room)
    if state in known:
        return known[state]
    best = 0
    if item < ITEMS:
        best = best_worth(item + 1, room)
        if WEIGHT[item] <= room:
            best = max(best, WORTH[item] + best_worth(item + 1, room - WEIGHT[item]))
    known[state] = best
    return best


print(best_worth(0, int(sys.argv[1])))

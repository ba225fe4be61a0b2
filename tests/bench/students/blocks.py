"""The blocks world, by breadth-first search."""
from collections import deque


def moves(start: tuple[str, ...], goal: tuple[str, ...]) -> int:
    steps, queue = {start: 0}, deque([start])
    while (piles := queue.popleft()) != goal:
        for i in range(len(piles)):
            for j in range(len(piles) + 1):
                if i == j:
                    continue
                moved = [*piles, ""]
                moved[i], moved[j] = moved[i][:-1], moved[j] + moved[i][-1]
                after = tuple(sorted(pile for pile in moved if pile))
                if after not in steps:
                    steps[after] = steps[piles] + 1
                    queue.append(after)
    return steps[goal]


print(moves(("ADG", "BEH", "CF"), ("HGFEDCBA",)))

"""Sorting pancakes, by breadth-first search."""
from collections import deque


def flips(start: tuple[int, ...]) -> int:
    goal, steps, queue = tuple(sorted(start)), {start: 0}, deque([start])
    while (stack := queue.popleft()) != goal:
        for k in range(2, len(stack) + 1):
            after = stack[:k][::-1] + stack[k:]
            if after not in steps:
                steps[after] = steps[stack] + 1
                queue.append(after)
    return steps[goal]


print(flips((1, 5, 2, 7, 9, 4, 8, 6, 3)))

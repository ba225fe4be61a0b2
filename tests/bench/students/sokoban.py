"""Sokoban, by breadth-first search."""
from collections import deque

LEVEL = ["##########", "#@       #", "# $ # $  #", "#     ## #", "#  $     #", "##    ...#", "##########"]


def marked(sign: str) -> frozenset[tuple[int, int]]:
    return frozenset((r, c) for r, row in enumerate(LEVEL) for c, cell in enumerate(row) if cell == sign)


def fewest_steps() -> int:
    walls, goal = marked("#"), marked(".")
    steps = {((1, 1), marked("$")): 0}
    queue = deque(steps)
    while (state := queue.popleft())[1] != goal:
        (r, c), boxes = state
        for dr, dc in (0, 1), (1, 0), (0, -1), (-1, 0):
            to, beyond = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if to in walls or (to in boxes and (beyond in walls or beyond in boxes)):
                continue
            after = to, boxes - {to} | {beyond} if to in boxes else boxes
            if after not in steps:
                steps[after] = steps[state] + 1
                queue.append(after)
    return steps[state]


print(fewest_steps())

"""The eight-puzzle on texts, by breadth-first search."""
from collections import deque


def slides(start: str) -> int:
    steps, queue = {start: 0}, deque([start])
    while (board := queue.popleft()) != "12345678_":
        gap = board.index("_")
        for step in -3, -1, 1, 3:
            if 0 <= gap + step < 9 and (abs(step) == 3 or (gap + step) // 3 == gap // 3):
                cells = list(board)
                cells[gap], cells[gap + step] = cells[gap + step], cells[gap]
                after = "".join(cells)
                if after not in steps:
                    steps[after] = steps[board] + 1
                    queue.append(after)
    return steps[board]


print(slides("8672543_1"))

"""Four jugs and a tap, by breadth-first search."""
from collections import deque
from collections.abc import Iterator

Water = tuple[int, ...]
SIZES, GOAL = (17, 29, 41, 53), (7, 11, 13, 0)


def moves(water: Water) -> Iterator[Water]:
    for a in range(4):
        yield (*water[:a], SIZES[a], *water[a + 1:])
        yield (*water[:a], 0, *water[a + 1:])
        for b in range(4):
            if a != b:
                after, amount = list(water), min(water[a], SIZES[b] - water[b])
                after[a] -= amount
                after[b] += amount
                yield tuple(after)


steps: dict[Water, int] = {(0, 0, 0, 0): 0}
queue = deque(steps)
while queue:
    here = queue.popleft()
    for there in moves(here) if here != GOAL else ():
        if there not in steps:
            steps[there] = steps[here] + 1
            queue.append(there)
print(steps[GOAL], len(steps))

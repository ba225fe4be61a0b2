"""A rover that collects samples, by Dijkstra's algorithm."""
from heapq import heappop, heappush

State = tuple[int, int, frozenset[tuple[int, int]]]
N, SAMPLES = 30, {(3, 27), (12, 5), (18, 18), (29, 2), (25, 28), (8, 15), (21, 9), (15, 29)}


def least_effort() -> int:
    start: State = (1, 1, frozenset())
    best, heap = {start: 0}, [(0, start)]
    while True:
        spent, (row, column, found) = heappop(heap)
        if (row, column, len(found)) == (1, 1, len(SAMPLES)):
            return spent
        if spent > best[row, column, found]:
            continue
        for r, c in (row - 1, column), (row + 1, column), (row, column + 1), (row, column - 1):
            if 1 <= r <= N and 1 <= c <= N:
                after = r, c, found | {(r, c)} if (r, c) in SAMPLES else found
                total = spent + 1 + (r * r + 3 * c * c + r * c) % 9
                if total < best.get(after, total + 1):
                    best[after] = total
                    heappush(heap, (total, after))


print(least_effort())

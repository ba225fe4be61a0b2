"""salesman.py CITIES: the shortest tour, by memoised recursion. `left` has a bit for each city still to visit."""
import sys

CITIES = range(int(sys.argv[1]))
DISTANCE = [[1 + ((i + 1) * (j + 3) * 7919 + 31 * i + 17 * j) % 997 for j in CITIES] for i in CITIES]
known: dict[tuple[int, int], int] = {}


def shortest(at: int, left: int) -> int:
    state = (at, left)
    if state not in known:
        tours = [DISTANCE[at][city] + shortest(city, left ^ 1 << city) for city in CITIES if left >> city & 1]
        known[state] = min(tours) if left else DISTANCE[at][0]
    return known[state]


print(shortest(0, (1 << len(CITIES)) - 2))

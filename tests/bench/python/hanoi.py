"""hanoi.py DISCS PEGS: the fewest moves, by breadth-first search. A state is each disc's peg, smallest first."""
import sys
from collections import deque


def fewest_moves(discs: int, pegs: int) -> int:
    start, goal = (0,) * discs, (pegs - 1,) * discs
    distance = {start: 0}
    queue = deque([start])
    while (state := queue.popleft()) != goal:
        top = [state.index(peg) if peg in state else discs for peg in range(pegs)]
        for disc in top:
            for to in range(pegs):
                if disc < top[to]:
                    moved = state[:disc] + (to,) + state[disc + 1:]
                    if moved not in distance:
                        distance[moved] = distance[state] + 1
                        queue.append(moved)
    return distance[goal]


print(fewest_moves(int(sys.argv[1]), int(sys.argv[2])))

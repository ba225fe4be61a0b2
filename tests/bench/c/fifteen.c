/* fifteen TILE...: the fewest slides to 0, 1, ..., 15, by IDA*. The Manhattan bound is updated with each
   slide, and no slide undoes the last. */
#include <stdbool.h>

#include "program.h"

enum { SIDE = 4, CELLS = SIDE * SIDE, NO_CELL = -1 };

typedef struct Puzzle {
  int board[CELLS];
  int distance[CELLS][CELLS];
  int neighbours[CELLS][5]; /* ended by NO_CELL */
  int limit;
} Puzzle;

static void measure_board(Puzzle *puzzle) {
  for (int a = 0; a < CELLS; a++) {
    int *neighbour = puzzle->neighbours[a];
    for (int b = 0; b < CELLS; b++) {
      puzzle->distance[a][b] = abs(a / SIDE - b / SIDE) + abs(a % SIDE - b % SIDE);
      if (puzzle->distance[a][b] == 1) *neighbour++ = b;
    }
    *neighbour = NO_CELL;
  }
}

static bool solves(Puzzle *puzzle, int blank, int previous, int slides, int bound) {
  for (const int *cell = puzzle->neighbours[blank]; *cell != NO_CELL; cell++) {
    int from = *cell;
    if (from == previous) continue;
    int tile = puzzle->board[from];
    int next_bound = bound + puzzle->distance[tile][blank] - puzzle->distance[tile][from];
    if (slides + 1 + next_bound > puzzle->limit) continue;
    puzzle->board[blank] = tile;
    if (!next_bound || solves(puzzle, from, blank, slides + 1, next_bound)) return true;
    puzzle->board[from] = tile;
  }
  return false;
}

int main(int argc, char **argv) {
  Puzzle puzzle;
  measure_board(&puzzle);
  int blank = 0, bound = 0;
  for (int cell = 0; cell < CELLS; cell++) {
    int tile = puzzle.board[cell] = argument(argc, argv, cell + 1, CELLS - 1);
    if (tile)
      bound += puzzle.distance[tile][cell];
    else
      blank = cell;
  }
  puzzle.limit = bound;
  while (bound && !solves(&puzzle, blank, NO_CELL, 0, bound)) puzzle.limit += 2;
  printf("%d\n", puzzle.limit);
}

/* Two orders in which to open the positions of a playbook that has none open yet. They matter when not all
 * fit. */
#ifndef ORMSC_RUNTIME_QUERY_PLAYBOOK_TOURS_H
#define ORMSC_RUNTIME_QUERY_PLAYBOOK_TOURS_H

#include "runtime/query/playbook/playbook.h"

enum { TOUR_USUAL_EFFORT = 3000000, TOUR_USUAL_SECONDS = 20 };

typedef struct TourLimits {
  size_t positions;
  size_t outcomes; /* a certain move has one, and a draw has one more for each branch */
  uint64_t depth;  /* for tour_by_depth(): moves from the start; 0 for any */
  uint64_t effort; /* states that solvers may expand once the start is solved; 0 for any */
  double seconds;  /* of processor time, likewise */
} TourLimits;

typedef struct Tour {
  size_t count;  /* of the positions that belong to the result */
  bool complete; /* no limit was met, apart from `depth` */
  bool too_hard; /* the limit was that on effort or seconds */
} Tour;

/* Nearest first. The result is spots 0 .. count - 1. All are judged, and no move leads outside them. */
bool tour_by_depth(Playbook *playbook, TourLimits limits, Tour *tour);

/* Optimal play to its end; then each position one slip away, with optimal play from there; then two slips,
   and so on. The result is playbook->opened. Moves may lead outside it. */
bool tour_near_optimal(Playbook *playbook, TourLimits limits, Tour *tour);

#endif

/* Where to draw the nodes of a graph. The same graph always gets the same places.

   Each connected part is placed by the first of these that fits it, and the parts stand side by side:
   - a path is a row, and a tree hangs from its root;
   - with a root given, the nodes lie in rows by their distance from it;
   - a directed graph without cycles goes from left to right, in stages;
   - a dense graph lies on a circle;
   - any other is placed by stress majorization (Gansner, Koren and North), which makes distances in the plane
     follow those in the graph. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_PLACEMENT_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_PLACEMENT_H

#include "runtime/value/picture.h"

/* Neighbours are about 1 apart, and y grows upwards. */
typedef struct NodePlace {
  double x, y;
} NodePlace;

/* One place for each node, of a network that can be drawn. `root` may be NOT_FOUND. The caller frees them. */
NodePlace *placement_find(const DrawnNetwork *network, size_t root);

#endif

#include "runtime/eval/builtins/placement.h"

#include <math.h>
#include <string.h>

enum { MOST = NETWORK_MOST_NODES_DRAWN, UNREACHED = UINT8_MAX, SWEEPS = 8, STRESS_ROUNDS = 150 };
#define GAP_IN_STAGE 0.7
#define FULL_TURN 6.283185307179586

/* One connected part at a time. Loops and repeated edges play no part. */
typedef struct Placement {
  const DrawnNetwork *network;
  bool arrow[MOST][MOST];
  uint8_t distance[MOST][MOST]; /* in edges, whatever their direction */
  size_t nodes[MOST], count;    /* of the part */
  size_t links[NETWORK_MOST_EDGES_DRAWN][2], link_count;
  size_t level[MOST];
  NodePlace at[MOST], best[MOST];
  double best_score;
} Placement;

static void find_distances(Placement *placement, size_t from) {
  uint8_t *distance = placement->distance[from];
  size_t queue[MOST] = {from}, count = 1;
  memset(distance, UNREACHED, MOST);
  distance[from] = 0;
  for (size_t head = 0; head < count; head++)
    for (size_t node = queue[head], other = 0; other < placement->network->nodes.values.count; other++) {
      if (distance[other] != UNREACHED || !(placement->arrow[node][other] || placement->arrow[other][node]))
        continue;
      distance[other] = (uint8_t)(distance[node] + 1);
      queue[count++] = other;
    }
}

static void select_part(Placement *placement, size_t first) {
  placement->count = placement->link_count = 0;
  placement->best_score = INFINITY;
  for (size_t node = 0; node < placement->network->nodes.values.count; node++) {
    if (placement->distance[first][node] == UNREACHED) continue;
    placement->nodes[placement->count++] = node;
    for (size_t other = 0; other < node; other++) {
      if (placement->distance[node][other] != 1) continue;
      placement->links[placement->link_count][0] = other;
      placement->links[placement->link_count++][1] = node;
    }
  }
}

/* ---- Comparing attempts ---- */

static bool separates(NodePlace a, NodePlace b, NodePlace c, NodePlace d) {
  double c_side = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  double d_side = (b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x);
  return c_side * d_side < -1e-9;
}

static double count_crossings(const Placement *placement) {
  size_t crossings = 0;
  for (size_t i = 0; i < placement->link_count; i++)
    for (size_t k = 0; k < i; k++) {
      NodePlace a = placement->at[placement->links[i][0]], b = placement->at[placement->links[i][1]];
      NodePlace c = placement->at[placement->links[k][0]], d = placement->at[placement->links[k][1]];
      crossings += separates(a, b, c, d) && separates(c, d, a, b);
    }
  return (double)crossings;
}

/* Of attempts that differ only by rounding, the first stays. */
static void keep_if_best(Placement *placement, double score) {
  if (score > placement->best_score - 1e-3) return;
  placement->best_score = score;
  for (size_t i = 0; i < placement->count; i++)
    placement->best[placement->nodes[i]] = placement->at[placement->nodes[i]];
}

/* ---- Trees ---- */

/* The leaves stand in a row, and a parent in the middle of its children. */
static double place_subtree(Placement *placement, size_t root, size_t node, size_t *leaves) {
  double first = INFINITY, last = 0;
  for (size_t i = 0; i < placement->count; i++) {
    size_t child = placement->nodes[i];
    if (placement->distance[node][child] != 1 ||
        placement->distance[root][child] < placement->distance[root][node])
      continue;
    last = place_subtree(placement, root, child, leaves);
    first = fmin(first, last);
  }
  double x = isinf(first) ? (double)(*leaves)++ : (first + last) / 2;
  placement->best[node] = (NodePlace){x, -(double)placement->distance[root][node]};
  return x;
}

/* The one node that no arrow enters, or without arrows the first; of a path, an end. NOT_FOUND if it is no
   tree. */
static size_t find_root(const Placement *placement) {
  if (placement->link_count != placement->count - 1) return NOT_FOUND;
  size_t sources = 0, source = 0, end = NOT_FOUND;
  bool is_path = true;
  for (size_t i = 0; i < placement->count; i++) {
    size_t node = placement->nodes[i], entering = 0, degree = 0;
    for (size_t k = 0; k < placement->count; k++) {
      entering += placement->arrow[placement->nodes[k]][node];
      degree += placement->distance[placement->nodes[k]][node] == 1;
    }
    if (!entering && !sources++) source = node;
    if (degree < 2 && end == NOT_FOUND) end = node;
    is_path &= degree <= 2;
  }
  if (placement->network->directed && sources) return sources == 1 ? source : NOT_FOUND;
  return is_path ? end : placement->nodes[0];
}

/* ---- Stages ---- */

/* By the longest path to each node. False if there is a cycle. */
static bool find_stages(Placement *placement) {
  for (size_t i = 0; i < placement->count; i++) placement->level[placement->nodes[i]] = 0;
  for (size_t round = 0; round < placement->count; round++) {
    bool changed = false;
    for (size_t i = 0; i < 2 * placement->link_count; i++) {
      size_t from = placement->links[i / 2][i % 2], to = placement->links[i / 2][1 - i % 2];
      if (!placement->arrow[from][to] || placement->level[to] > placement->level[from]) continue;
      placement->level[to] = placement->level[from] + 1;
      changed = true;
    }
    if (!changed) return true;
  }
  return false;
}

/* The mean height of a node's neighbours on one side. */
static double barycentre(const Placement *placement, size_t node, bool forwards) {
  double total = 0, count = 0;
  for (size_t i = 0; i < placement->count; i++) {
    size_t other = placement->nodes[i], here = placement->level[node], there = placement->level[other];
    if (placement->distance[node][other] != 1 || (forwards ? there >= here : there <= here)) continue;
    total += placement->at[other].y;
    count++;
  }
  return count > 0 ? total / count : placement->at[node].y;
}

/* The first sweep keeps the order in which the nodes were written. */
static void order_stage(Placement *placement, size_t level, size_t sweep) {
  size_t members[MOST], count = 0;
  double heights[MOST];
  for (size_t i = 0; i < placement->count; i++) {
    size_t node = placement->nodes[i], place = count;
    if (placement->level[node] != level) continue;
    double height = sweep ? barycentre(placement, node, sweep % 2) : 0;
    for (count++; place && heights[place - 1] < height - 1e-9; place--) {
      members[place] = members[place - 1];
      heights[place] = heights[place - 1];
    }
    members[place] = node;
    heights[place] = height;
  }
  for (size_t i = 0; i < count; i++)
    placement->at[members[i]] =
        (NodePlace){(double)level, ((double)(count - 1) / 2 - (double)i) * GAP_IN_STAGE};
}

static void place_in_stages(Placement *placement) {
  for (size_t sweep = 0; sweep <= SWEEPS; sweep++) {
    for (size_t i = 0; i < placement->count; i++)
      order_stage(placement, sweep % 2 ? i : placement->count - 1 - i, sweep);
    keep_if_best(placement, count_crossings(placement));
  }
}

static void place_below_root(Placement *placement, size_t root) {
  for (size_t i = 0; i < placement->count; i++)
    placement->level[placement->nodes[i]] = placement->distance[root][placement->nodes[i]];
  place_in_stages(placement);
  for (size_t i = 0; i < placement->count; i++) {
    NodePlace *place = &placement->best[placement->nodes[i]];
    *place = (NodePlace){-place->y / GAP_IN_STAGE, -place->x};
  }
}

/* ---- Other graphs ---- */

/* Clockwise from the left. */
static void place_on_circle(Placement *placement) {
  double step = FULL_TURN / (double)placement->count, radius = 0.5 / sin(step / 2);
  for (size_t i = 0; i < placement->count; i++)
    placement->at[placement->nodes[i]] =
        (NodePlace){-radius * cos(step * (double)i), radius * sin(step * (double)i)};
}

/* Moves each node to where the others would have it, the near ones counting most. Gives the stress. */
static double relax(Placement *placement) {
  double stress = 0;
  for (size_t i = 0; i < placement->count; i++) {
    NodePlace *place = &placement->at[placement->nodes[i]], sum = {0};
    double weights = 0;
    for (size_t k = 0; k < placement->count; k++) {
      if (k == i) continue;
      NodePlace other = placement->at[placement->nodes[k]];
      double wanted = placement->distance[placement->nodes[i]][placement->nodes[k]],
             weight = 1 / (wanted * wanted);
      double dx = place->x - other.x, dy = place->y - other.y, length = fmax(1e-9, sqrt(dx * dx + dy * dy));
      sum.x += weight * (other.x + wanted * dx / length);
      sum.y += weight * (other.y + wanted * dy / length);
      weights += weight;
      stress += weight * (length - wanted) * (length - wanted);
    }
    *place = (NodePlace){sum.x / weights, sum.y / weights};
  }
  return stress;
}

/* Makes level the edge that leaves the picture lowest, with the first node on the left. */
static void turn_level(Placement *placement) {
  NodePlace loose[MOST];
  memcpy(loose, placement->best, sizeof loose);
  placement->best_score = INFINITY;
  for (size_t link = 0; link < placement->link_count; link++) {
    NodePlace from = loose[placement->links[link][0]], to = loose[placement->links[link][1]];
    double dx = to.x - from.x, dy = to.y - from.y, length = sqrt(dx * dx + dy * dy);
    if (length < 1e-6) continue;
    double top = -INFINITY, bottom = INFINITY;
    NodePlace lean = {0}, first = loose[placement->nodes[0]];
    for (size_t i = 0; i < placement->count; i++) {
      double x = loose[placement->nodes[i]].x - first.x, y = loose[placement->nodes[i]].y - first.y;
      NodePlace turned = placement->at[placement->nodes[i]] =
          (NodePlace){(x * dx + y * dy) / length, (y * dx - x * dy) / length};
      top = fmax(top, turned.y);
      bottom = fmin(bottom, turned.y);
      lean = (NodePlace){lean.x + turned.x, lean.y + turned.y};
    }
    for (size_t i = 0; i < placement->count; i++) {
      placement->at[placement->nodes[i]].x *= lean.x < -1e-3 ? -1 : 1;
      placement->at[placement->nodes[i]].y *= lean.y > 1e-3 ? -1 : 1;
    }
    keep_if_best(placement, top - bottom);
  }
}

/* Edges that are nearly level or upright become so, which straightens a grid. */
static void straighten(Placement *placement) {
  for (size_t round = 0; round < STRESS_ROUNDS; round++)
    for (size_t link = 0; link < placement->link_count; link++) {
      NodePlace *a = &placement->best[placement->links[link][0]],
                *b = &placement->best[placement->links[link][1]];
      if (fabs(a->x - b->x) < 0.1) a->x = b->x = (a->x + b->x) / 2;
      if (fabs(a->y - b->y) < 0.1) a->y = b->y = (a->y + b->y) / 2;
    }
}

static double next_random(uint32_t *seed) {
  *seed = *seed * 1664525U + 1013904223U;
  return (double)(*seed >> 16) / 65536;
}

/* Stress has local minima, so it starts from the circle and from some scatterings. */
static void place_by_stress(Placement *placement) {
  uint32_t seed = 1;
  for (size_t attempt = 0; attempt < (placement->count <= 50 ? 16 : 4); attempt++) {
    place_on_circle(placement);
    for (size_t i = 0; attempt && i < placement->count; i++) {
      placement->at[placement->nodes[i]].x = next_random(&seed);
      placement->at[placement->nodes[i]].y = next_random(&seed);
    }
    double stress = 0;
    for (size_t round = 0; round < STRESS_ROUNDS; round++) stress = relax(placement);
    keep_if_best(placement, (1 + stress) * (4 + count_crossings(placement)));
  }
  turn_level(placement);
  straighten(placement);
}

/* ---- The whole ---- */

static void place_part(Placement *placement, size_t given_root) {
  bool has_root =
      given_root != NOT_FOUND && placement->distance[placement->nodes[0]][given_root] != UNREACHED;
  size_t count = placement->count, root = has_root ? given_root : find_root(placement), leaves = 0;
  if (root != NOT_FOUND && placement->link_count == count - 1) {
    place_subtree(placement, root, root, &leaves);
    for (size_t i = 0; leaves == 1 && !has_root && i < count; i++)
      placement->best[placement->nodes[i]] = (NodePlace){placement->distance[root][placement->nodes[i]], 0};
  } else if (has_root) {
    place_below_root(placement, root);
  } else if (placement->network->directed && find_stages(placement)) {
    place_in_stages(placement);
  } else if (count > 4 && 3 * placement->link_count >= count * (count - 1)) {
    place_on_circle(placement);
    keep_if_best(placement, 0);
  } else {
    place_by_stress(placement);
  }
}

/* Puts the part's top at 0 and its left at `left`, and gives its right. */
static double shift_part(Placement *placement, double left) {
  double least = INFINITY, top = -INFINITY, right = left;
  for (size_t i = 0; i < placement->count; i++) {
    least = fmin(least, placement->best[placement->nodes[i]].x);
    top = fmax(top, placement->best[placement->nodes[i]].y);
  }
  for (size_t i = 0; i < placement->count; i++) {
    NodePlace *place = &placement->best[placement->nodes[i]];
    *place = (NodePlace){place->x - least + left, place->y - top};
    right = fmax(right, place->x);
  }
  return right;
}

NodePlace *placement_find(const DrawnNetwork *network, size_t root) {
  INVARIANT(drawn_network_fits(network));
  size_t count = network->nodes.values.count;
  Placement *placement = memory_zeroed(1, sizeof *placement);
  placement->network = network;
  ARRAY_EACH (edge, &network->edges) placement->arrow[edge->from][edge->to] = edge->from != edge->to;
  for (size_t node = 0; node < count; node++) find_distances(placement, node);
  double left = 0;
  for (size_t node = 0; node < count; node++) {
    select_part(placement, node);
    if (placement->nodes[0] != node) continue;
    place_part(placement, root);
    left = shift_part(placement, left) + 1;
  }
  NodePlace *places = memory_new(count + 1, sizeof *places);
  memcpy(places, placement->best, count * sizeof *places);
  free(placement);
  return places;
}

/* The shapes of a network whose nodes have places. The places are spread until names and weights have room,
   an edge bends round the nodes in its way, and a weight slides along its edge to where it is clearest. */
#include <math.h>

#include "runtime/report/picture.h"
#include "runtime/report/sketch.h"
#include "support/utf8.h"

enum { PIECES_OF_CURVE = 14, MOST_BENDS = 10, MOST_NODES_IN_CHARACTERS = 15 };
#define NODE_SIZE 0.76
#define DOT_SIZE 0.3
#define WEIGHT_SIZE 0.29
#define LARGEST_EXTENT 45.0

typedef struct DrawnNode {
  SketchPoint at, size;
  const char *label;
  Colour mark;
} DrawnNode;

/* A cubic Bézier curve. */
typedef struct EdgeCurve {
  SketchPoint controls[4];
  bool is_straight;
  SketchPoint points[PIECES_OF_CURVE + 1]; /* of the part between the nodes */
  size_t count;
  double start, end; /* that part's parameters */
  SketchPoint weight_at;
  bool has_weight_placed;
} EdgeCurve;

typedef struct NetworkSketch {
  Sketch *sketch;
  DrawnNetwork network;
  const Value *arguments;
  DrawnNode *nodes;
  size_t node_count;
  EdgeCurve *curves;
} NetworkSketch;

static Value look_up(Value map, Value key) {
  size_t position = collection_find(map, key);
  return position == NOT_FOUND ? VALUE_NONE : map_value(map, position);
}

static Colour mark_of(const NetworkSketch *drawn, Value name) {
  Value colour = look_up(drawn->arguments[NETWORK_MARKED], name);
  return value_is_none(colour) ? COLOUR_NONE : colour_of(colour);
}

/* A name that is also a node's means the node. */
static Colour mark_of_edge(const NetworkSketch *drawn, const DrawnEdge *edge) {
  Colour mark = COLOUR_NONE;
  for (int reversed = 0; !mark && reversed <= !drawn->network.directed; reversed++) {
    Value name = drawn_edge_name(&drawn->network, edge, reversed);
    if (pool_find(&drawn->network.nodes, name) == NOT_FOUND) mark = mark_of(drawn, name);
    value_release(name);
  }
  return mark;
}

static NetworkSketch open_network(Sketch *sketch, Value picture) {
  NetworkSketch drawn = {sketch, .arguments = picture_arguments(picture)};
  drawn_network_read(&drawn.network, drawn.arguments[NETWORK_EDGES], drawn.arguments[NETWORK_DIRECTED]);
  Value places = drawn.arguments[NETWORK_PLACES];
  for (size_t i = 0; i < collection_count(places); i++)
    pool_add(&drawn.network.nodes, value_compound(places)->items[i]);
  drawn.node_count = drawn.network.nodes.values.count;
  drawn.nodes = arena_new(&sketch->arena, drawn.node_count + 1, sizeof *drawn.nodes);
  for (size_t i = 0; i < drawn.node_count; i++) {
    Value name = drawn.network.nodes.values.items[i], place = look_up(places, name);
    Value label = look_up(drawn.arguments[NETWORK_LABELS], name);
    DrawnNode *node = &drawn.nodes[i];
    node->label = sketch_text(sketch, value_is_none(label) ? name : label);
    node->mark = mark_of(&drawn, name);
    double width = SKETCH_TEXT_SIZE * sketch_text_width(node->label);
    node->size = !node->label   ? (SketchPoint){DOT_SIZE, DOT_SIZE}
                 : width <= 0.6 ? (SketchPoint){NODE_SIZE, NODE_SIZE}
                                : (SketchPoint){width + 0.25, 0.66};
    if (!value_is_none(place)) node->at = sketch_point(place);
  }
  return drawn;
}

/* ---- Geometry ---- */

static double distance_between(SketchPoint a, SketchPoint b) {
  return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static SketchPoint between(SketchPoint a, SketchPoint b, double share) {
  return (SketchPoint){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double distance_to_segment(SketchPoint point, SketchPoint a, SketchPoint b) {
  double dx = b.x - a.x, dy = b.y - a.y;
  double share = ((point.x - a.x) * dx + (point.y - a.y) * dy) / fmax(1e-12, dx * dx + dy * dy);
  return distance_between(point, between(a, b, share < 0 ? 0 : share > 1 ? 1 : share));
}

static bool is_round(const DrawnNode *node) {
  return node->size.x == node->size.y;
}

/* Negative inside it. */
static double distance_to_node(const DrawnNode *node, SketchPoint point) {
  if (is_round(node)) return distance_between(point, node->at) - node->size.x / 2;
  return fmax(fabs(point.x - node->at.x) - node->size.x / 2, fabs(point.y - node->at.y) - node->size.y / 2);
}

static SketchPoint curve_at(const EdgeCurve *curve, double t) {
  const SketchPoint *p = curve->controls;
  SketchPoint middle = between(p[1], p[2], t);
  return between(between(between(p[0], p[1], t), middle, t), between(middle, between(p[2], p[3], t), t), t);
}

/* ---- Spreading ---- */

/* The least scale at which two nodes have this gap between them. */
static double scale_for_gap(const DrawnNode *a, const DrawnNode *b, double gap) {
  double dx = fabs(a->at.x - b->at.x), dy = fabs(a->at.y - b->at.y), length = sqrt(dx * dx + dy * dy);
  if (length < 1e-9) return 0;
  double across = (a->size.x + b->size.x) / 2, down = (a->size.y + b->size.y) / 2;
  if (is_round(a) && is_round(b)) return (across + gap) / length;
  return fmin(across / fmax(dx, 1e-12), down / fmax(dy, 1e-12)) + gap / length;
}

static void spread(NetworkSketch *drawn) {
  double scale = 0, extent = 1e-9;
  for (size_t i = 0; i < drawn->node_count; i++)
    for (size_t k = 0; k < i; k++) {
      scale = fmax(scale, scale_for_gap(&drawn->nodes[i], &drawn->nodes[k], 0.3));
      extent = fmax(extent, distance_between(drawn->nodes[i].at, drawn->nodes[k].at));
    }
  double density = fmin(4, (double)drawn->network.edges.count / (double)drawn->node_count);
  ARRAY_EACH (edge, &drawn->network.edges) {
    const char *weight = value_is_none(edge->weight) ? NULL : sketch_text(drawn->sketch, edge->weight);
    double gap = weight ? 0.5 + 0.65 * density + WEIGHT_SIZE * sketch_text_width(weight) : 0.8;
    scale = fmax(scale, scale_for_gap(&drawn->nodes[edge->from], &drawn->nodes[edge->to], gap));
  }
  scale = fmin(scale, LARGEST_EXTENT / extent);
  for (DrawnNode *node = drawn->nodes; node < drawn->nodes + drawn->node_count; node++)
    node->at = (SketchPoint){node->at.x * scale, node->at.y * scale};
}

/* ---- Edges ---- */

/* Its middle lies `bend` to the left of the way from the lower node to the higher. */
static EdgeCurve bent_curve(const NetworkSketch *drawn, const DrawnEdge *edge, double bend) {
  SketchPoint from = drawn->nodes[edge->from].at, to = drawn->nodes[edge->to].at;
  double reach = (edge->from < edge->to ? bend : -bend) * 4 / 3 / fmax(1e-9, distance_between(from, to));
  EdgeCurve curve = {{from, between(from, to, 1.0 / 3), between(from, to, 2.0 / 3), to},
                     .is_straight = bend == 0};
  for (size_t i = 1; i <= 2; i++) {
    curve.controls[i].x += (to.y - from.y) * reach;
    curve.controls[i].y -= (to.x - from.x) * reach;
  }
  return curve;
}

static bool meets_other_node(const NetworkSketch *drawn, const DrawnEdge *edge, const EdgeCurve *curve) {
  size_t samples = 4 + (size_t)(4 * distance_between(curve->controls[0], curve->controls[3]));
  for (size_t i = 1; i < samples; i++) {
    SketchPoint point = curve_at(curve, (double)i / (double)samples);
    for (size_t node = 0; node < drawn->node_count; node++)
      if (node != edge->from && node != edge->to && distance_to_node(&drawn->nodes[node], point) < 0.14)
        return true;
  }
  return false;
}

/* A loop points away from the node's neighbours, or else upwards. */
static EdgeCurve loop_curve(const NetworkSketch *drawn, uint32_t index, double earlier) {
  const DrawnNode *node = &drawn->nodes[index];
  SketchPoint away = {0, -0.4};
  ARRAY_EACH (edge, &drawn->network.edges) {
    if ((edge->from == index) == (edge->to == index)) continue;
    SketchPoint other = drawn->nodes[edge->from == index ? edge->to : edge->from].at;
    double length = fmax(1e-9, distance_between(node->at, other));
    away = (SketchPoint){away.x + (node->at.x - other.x) / length, away.y + (node->at.y - other.y) / length};
  }
  double length = fmax(1e-9, hypot(away.x, away.y)), x = away.x / length, y = away.y / length;
  double far = 1 + 0.7 * (fabs(x) * node->size.x + fabs(y) * node->size.y) + 0.6 * earlier, wide = 0.65 * far;
  return (EdgeCurve){.controls = {node->at,
                                  {node->at.x + far * x + wide * y, node->at.y + far * y - wide * x},
                                  {node->at.x + far * x - wide * y, node->at.y + far * y + wide * x},
                                  node->at}};
}

/* Edges between the same two nodes fan out. */
static EdgeCurve curve_of(const NetworkSketch *drawn, const DrawnEdge *edge) {
  double earlier = 0, others = -1;
  ARRAY_EACH (other, &drawn->network.edges) {
    bool is_twin = (other->from == edge->from && other->to == edge->to) ||
                   (other->from == edge->to && other->to == edge->from);
    earlier += is_twin && other < edge;
    others += is_twin;
  }
  if (edge->from == edge->to) return loop_curve(drawn, edge->from, earlier);
  double fan = (earlier - others / 2) * 0.55;
  for (int attempt = 0; attempt <= MOST_BENDS; attempt++) {
    int steps = attempt % 2 ? (attempt + 1) / 2 : -attempt / 2;
    double length = distance_between(drawn->nodes[edge->from].at, drawn->nodes[edge->to].at);
    EdgeCurve curve =
        bent_curve(drawn, edge, fan + steps * (0.03 * length * abs(steps) + 0.05) * (fan < 0 ? -1 : 1));
    if (!meets_other_node(drawn, edge, &curve)) return curve;
  }
  return bent_curve(drawn, edge, fan);
}

/* By bisection, from the node's centre at `inside` to the middle of the curve. */
static double leave_node(const EdgeCurve *curve, const DrawnNode *node, double inside, double gap) {
  double outside = 0.5;
  for (int step = 0; step < 12; step++) {
    double middle = (inside + outside) / 2;
    *(distance_to_node(node, curve_at(curve, middle)) < gap ? &inside : &outside) = middle;
  }
  return outside;
}

static void add_edge(NetworkSketch *drawn, const DrawnEdge *edge, EdgeCurve *curve) {
  *curve = curve_of(drawn, edge);
  curve->start = leave_node(curve, &drawn->nodes[edge->from], 0, 0);
  curve->end = leave_node(curve, &drawn->nodes[edge->to], 1, drawn->network.directed ? 0.06 : 0);
  curve->count = curve->is_straight ? 2 : PIECES_OF_CURVE + 1;
  for (size_t i = 0; i < curve->count; i++)
    curve->points[i] =
        curve_at(curve, curve->start + (curve->end - curve->start) * (double)i / (double)(curve->count - 1));
  Colour mark = mark_of_edge(drawn, edge);
  SketchShape line = {SKETCH_LINE,
                      .ink = mark           ? mark
                             : edge->colour ? edge->colour
                                            : COLOUR_GREY,
                      .stroke = SKETCH_STROKE * (colour_is_strong(mark) ? 2.6
                                                 : edge->colour         ? 2
                                                                        : 0.8)};
  for (int reversed = 0; reversed <= !drawn->network.directed; reversed++) {
    Value name = drawn_edge_name(&drawn->network, edge, reversed);
    line.keys[reversed] = sketch_key(drawn->sketch, name);
    value_release(name);
  }
  sketch_add(drawn->sketch, line, curve->points, curve->count);
  if (drawn->network.directed) sketch_add_arrowhead(drawn->sketch);
}

/* How far a weight would be from the other edges, and from the weights placed so far. */
static double clearance(const NetworkSketch *drawn, size_t own, SketchPoint point) {
  double least = 0.45;
  for (size_t i = 0; i < drawn->network.edges.count; i++) {
    const EdgeCurve *curve = &drawn->curves[i];
    for (size_t k = 1; i != own && k < curve->count; k++)
      least = fmin(least, distance_to_segment(point, curve->points[k - 1], curve->points[k]));
    if (i != own && curve->has_weight_placed)
      least = fmin(least, distance_between(point, curve->weight_at) - 0.36);
  }
  return least;
}

static void place_weight(NetworkSketch *drawn, size_t index) {
  static const double SHARES[] = {0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.19, 0.81, 0.13};
  EdgeCurve *curve = &drawn->curves[index];
  curve->has_weight_placed = true;
  double best = -INFINITY;
  for (size_t i = 0; i < COUNT_OF(SHARES) && best < 0.4; i++) {
    SketchPoint point = curve_at(curve, curve->start + (curve->end - curve->start) * SHARES[i]);
    double room = clearance(drawn, index, point);
    if (room < best + 0.02) continue;
    best = room;
    curve->weight_at = point;
  }
}

static void add_weight(NetworkSketch *drawn, size_t index) {
  const char *text = sketch_text(drawn->sketch, drawn->network.edges.items[index].weight);
  sketch_add(drawn->sketch,
             (SketchShape){SKETCH_BOX,
                           .size = {WEIGHT_SIZE * sketch_text_width(text) + 0.08, 1.15 * WEIGHT_SIZE},
                           .fill = COLOUR_PAPER, .text = text, .text_size = WEIGHT_SIZE},
             &drawn->curves[index].weight_at, 1);
}

static void add_shapes(NetworkSketch *drawn) {
  size_t count = drawn->network.edges.count;
  spread(drawn);
  drawn->curves = arena_new(&drawn->sketch->arena, count + 1, sizeof *drawn->curves);
  for (size_t i = 0; i < count; i++) add_edge(drawn, &drawn->network.edges.items[i], &drawn->curves[i]);
  for (size_t i = 0; i < 2 * count; i++) /* the second time round, each knows where all the others are */
    if (!value_is_none(drawn->network.edges.items[i % count].weight)) place_weight(drawn, i % count);
  for (size_t i = 0; i < count; i++)
    if (!value_is_none(drawn->network.edges.items[i].weight)) add_weight(drawn, i);
  for (size_t i = 0; i < drawn->node_count; i++) {
    const DrawnNode *node = &drawn->nodes[i];
    sketch_add(drawn->sketch,
               (SketchShape){is_round(node) ? SKETCH_CIRCLE : SKETCH_BOX, .size = node->size,
                             .ink = COLOUR_INK, .fill = node->mark ? node->mark : COLOUR_PAPER,
                             .stroke = SKETCH_STROKE, .text = node->label, .text_size = SKETCH_TEXT_SIZE,
                             .keys = {sketch_key(drawn->sketch, drawn->network.nodes.values.items[i])}},
               &node->at, 1);
  }
}

void sketch_add_network(Sketch *sketch, Value network) {
  NetworkSketch drawn = open_network(sketch, network);
  if (drawn.node_count && drawn_network_fits(&drawn.network)) add_shapes(&drawn);
  drawn_network_free(&drawn.network);
}

/* ---- In a terminal ---- */

static const char *name_of(const NetworkSketch *drawn, size_t node) {
  const char *label = drawn->nodes[node].label;
  if (!label) label = sketch_text(drawn->sketch, drawn->network.nodes.values.items[node]);
  return label ? label : "";
}

/* A strong mark is shown by square brackets, and a pale one by round ones. */
static const char *brackets_of(Colour mark) {
  return colour_is_strong(mark) ? "[]" : mark ? "()" : "  ";
}

static void list_edges(Buffer *out, const NetworkSketch *drawn, size_t node) {
  const char *separator = drawn->network.directed ? " → " : " ─ ";
  size_t end = out->length + 4 * (size_t)PICTURE_COLUMNS;
  ARRAY_EACH (edge, &drawn->network.edges) {
    if (out->length > end || (edge->from != node && (drawn->network.directed || edge->to != node))) continue;
    Colour mark = mark_of_edge(drawn, edge);
    buffer_format(out, "%s%.*s%s", separator, !!mark, brackets_of(mark),
                  name_of(drawn, edge->from == node ? edge->to : edge->from));
    if (!value_is_none(edge->weight) || edge->colour) buffer_add_char(out, ':');
    if (!value_is_none(edge->weight)) buffer_format(out, " %s", sketch_text(drawn->sketch, edge->weight));
    if (edge->colour) buffer_format(out, " %s", colour_name(edge->colour));
    if (mark) buffer_add(out, brackets_of(mark) + 1);
    separator = ", ";
  }
}

static void list_nodes(Buffer *out, const NetworkSketch *drawn) {
  size_t count = drawn->node_count <= PICTURE_LINES ? drawn->node_count : PICTURE_LINES + 1, widest = 0;
  for (size_t i = 0; i < count; i++)
    if (line_width(name_of(drawn, i)) > widest) widest = line_width(name_of(drawn, i));
  for (size_t i = 0; i < count; i++) {
    const char *brackets = brackets_of(drawn->nodes[i].mark);
    buffer_format(out, "%c%s%c", brackets[0], name_of(drawn, i), brackets[1]);
    buffer_repeat(out, " ", widest - line_width(name_of(drawn, i)));
    list_edges(out, drawn, i);
    buffer_add_char(out, '\n');
  }
}

/* Characters have no colours, and lines that cross cannot be followed in them. */
static bool suits_characters(const NetworkSketch *drawn) {
  ARRAY_EACH (edge, &drawn->network.edges)
    if (edge->colour || edge->from == edge->to || mark_of_edge(drawn, edge)) return false;
  for (size_t i = 0; i < drawn->node_count; i++)
    if (drawn->nodes[i].mark && drawn->nodes[i].mark != COLOUR_GOLD) return false;
  return drawn->node_count <= MOST_NODES_IN_CHARACTERS && drawn->network.edges.count <= drawn->node_count + 1;
}

void sketch_write_network(Buffer *out, Value network, NumberStyle style) {
  Sketch names = {.style = style};
  NetworkSketch drawn = open_network(&names, network);
  size_t start = out->length;
  bool is_drawn = suits_characters(&drawn);
  if (is_drawn) {
    Sketch sketch = sketch_of(network, style);
    is_drawn = sketch_write_characters(out, &sketch);
    sketch_free(&sketch);
  }
  if (!is_drawn) {
    buffer_truncate(out, start);
    list_nodes(out, &drawn);
  }
  drawn_network_free(&drawn.network);
  sketch_free(&names);
}

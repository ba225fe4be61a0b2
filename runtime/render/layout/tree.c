/* A tree as textbooks draw a decision tree, from left to right. Each level has a column, in which a branch
   slants to its node's height and then runs level: its label is above it, and what the node says is below.
   The node's value stands over its sign. A leaf's text follows it. Labels are wrapped ever more narrowly
   until the whole fits on a page. */
#include "runtime/render/layout/layout.h"

#include <math.h>
#include <string.h>

enum { DEEPEST = 12 };
#define SLANT 1.5
#define RADIUS 0.42
#define PADDING 0.4
#define LIFT 0.15 /* of a value over its sign */

typedef struct Branch {
  const DocumentTree *node;
  Lines edge, text, value;
  double y;
  struct Branch *first, *next;
} Branch;

typedef struct TreeDrawing {
  PageLayout *layout;
  double wrap;
  double labels[DEEPEST], signs[DEEPEST], leaves[DEEPEST]; /* the widest of each level */
  double x[DEEPEST];                                       /* of the middle of its signs */
  double floors[DEEPEST];                                  /* the lowest that is taken in it */
  double height;
  bool fits;
  Figure *figure;
} TreeDrawing;

static double height_of(Lines lines) {
  return LINE_HEIGHT * (double)lines.count;
}

/* With neither a sign nor a label, its text is all that there is to stand on the branch. */
static bool is_bare(const DocumentTree *node) {
  return node->first && !node->shape && !(node->edge && *node->edge);
}

static void shift(TreeDrawing *tree, Branch *branch, double down, size_t depth) {
  for (; branch; branch = branch->next) {
    branch->y += down;
    shift(tree, branch->first, down, depth + 1);
    tree->floors[depth] = fmax(tree->floors[depth], branch->y + height_of(branch->text) + PADDING);
  }
}

static void place_leaf(TreeDrawing *tree, Branch *branch, size_t depth) {
  double half = fmax(height_of(branch->text), LINE_HEIGHT) / 2;
  branch->y = fmax(tree->height + half, tree->floors[depth] + fmax(half, height_of(branch->edge)));
  tree->height = branch->y + half + PADDING;
  for (size_t i = depth; i < DEEPEST; i++) tree->floors[i] = i == depth ? branch->y + PADDING : tree->height;
  tree->leaves[depth] =
      fmax(tree->leaves[depth], branch->value.width * BOLD_WIDENING + branch->text.width + 1.2);
}

/* Midway between its outer children, which move down with it if its labels need the room. */
static void place_parent(TreeDrawing *tree, Branch *branch, size_t depth) {
  const Branch *last = branch->first;
  while (last->next) last = last->next;
  double middle = (branch->first->y + last->y) / 2;
  branch->y = fmax(middle, tree->floors[depth] +
                               fmax(height_of(branch->edge), height_of(branch->value) + RADIUS + LIFT));
  shift(tree, branch->first, branch->y - middle, depth + 1);
  tree->floors[depth] = branch->y + fmax(height_of(branch->text), RADIUS) + PADDING;
  tree->height = fmax(tree->height + branch->y - middle, tree->floors[depth]);
  tree->labels[depth] = fmax(tree->labels[depth], branch->text.width);
  tree->signs[depth] = fmax(tree->signs[depth], branch->value.width * BOLD_WIDENING);
}

/* A sum stands over its result. A number is never broken. */
static Lines wrap_value(PageLayout *layout, const DocumentTree *node) {
  const char *equals = node->value && node->first ? strstr(node->value, " = ") : NULL;
  const char *value =
      equals ? layout_format(layout, "%.*s\n%s", (int)(equals - node->value), node->value, equals + 1)
             : node->value;
  return measure_wrap(layout, value, INFINITY);
}

static Branch *measure(TreeDrawing *tree, const DocumentTree *node, size_t depth) {
  Branch *branch = arena_new(&tree->layout->arena, 1, sizeof *branch);
  Lines text = measure_wrap(tree->layout, node->text, node->first ? tree->wrap : 1.5 * tree->wrap);
  *branch = (Branch){node, is_bare(node) ? text : measure_wrap(tree->layout, node->edge, tree->wrap),
                     is_bare(node) ? (Lines){0} : text, .value = wrap_value(tree->layout, node)};
  tree->fits &= (!node->first || depth + 1 < DEEPEST) && tree->height < FIGURE_MOST_HEIGHT;
  Branch **last = &branch->first;
  for (const DocumentTree *child = node->first; child && tree->fits; child = child->next) {
    *last = measure(tree, child, depth + 1);
    last = &(*last)->next;
  }
  (branch->first ? place_parent : place_leaf)(tree, branch, depth);
  tree->labels[depth] = fmax(tree->labels[depth], branch->edge.width);
  return branch;
}

/* Gives the width. */
static double place_levels(TreeDrawing *tree) {
  double x = 0, width = 0;
  for (size_t depth = 0; depth < DEEPEST; depth++) {
    x += (depth ? SLANT : 0) + tree->labels[depth] + (tree->labels[depth] > 0 ? 2 * PADDING : 0) +
         fmax(RADIUS, tree->signs[depth] - PADDING);
    tree->x[depth] = x;
    if (tree->leaves[depth] > 0) width = fmax(width, x + tree->leaves[depth]);
    x += RADIUS;
  }
  return width;
}

/* ---- Drawing ---- */

static void draw_lines(Figure *figure, Pen pen, Lines lines, Point top, Anchor anchor) {
  for (size_t i = 0; i < lines.count; i++)
    figure_text(figure, pen, (Point){top.x, top.y + LINE_HEIGHT * ((double)i + 0.5)}, anchor, lines.items[i]);
}

static void draw_sign(Figure *figure, NodeShape shape, Point at) {
  double tip = shape == NODE_LEFT ? -RADIUS : RADIUS;
  Pen pen = {.ink = INK_BLACK, .fill = shape == NODE_DECISION ? INK_PALE_BLUE : INK_WHITE};
  if (shape == NODE_DECISION)
    figure_box(figure, pen, (Point){at.x - RADIUS, at.y - RADIUS}, 2 * RADIUS, 2 * RADIUS);
  else if (shape == NODE_CHANCE)
    figure_circle(figure, pen, at, RADIUS);
  else if (shape == NODE_PLAIN)
    figure_circle(figure, (Pen){.fill = INK_BLACK}, at, 0.15);
  else
    figure_path(figure, SHAPE_POLYGON,
                (Pen){.ink = shape == NODE_LEFT ? INK_BLUE : INK_RED, .fill = INK_WHITE},
                (Point[]){{at.x, at.y + tip}, {at.x + 0.5, at.y - tip}, {at.x - 0.5, at.y - tip}}, 3);
}

/* Two strokes across the middle of the slant. */
static void cross_out(Figure *figure, Point from, Point to) {
  double length = hypot(to.x - from.x, to.y - from.y);
  Point along = {(to.x - from.x) / length, (to.y - from.y) / length};
  for (int stroke = 0; stroke < 2; stroke++) {
    double distance = 0.6 * length + 0.25 * stroke;
    Point at = {from.x + along.x * distance, from.y + along.y * distance};
    figure_line(figure, (Pen){INK_RED, .bold = true}, (Point){at.x - 0.35 * along.y, at.y + 0.35 * along.x},
                (Point){at.x + 0.35 * along.y, at.y - 0.35 * along.x});
  }
}

static void draw_branch(const TreeDrawing *tree, const Branch *branch, size_t depth, Point parent) {
  Figure *figure = tree->figure;
  const DocumentTree *node = branch->node;
  Point at = {tree->x[depth], branch->y}, knee = {depth ? parent.x + RADIUS + SLANT : 0, at.y};
  Pen line = {.ink = node->rejected ? INK_GREY : INK_BLACK}, bold = {line.ink, .bold = true};
  figure_path(figure, SHAPE_LINE, line, (Point[]){depth ? parent : knee, knee, at}, 3);
  if (node->rejected && depth) cross_out(figure, parent, knee);
  draw_lines(figure, line, branch->edge, (Point){knee.x + PADDING / 2, at.y - height_of(branch->edge) - 0.05},
             ANCHOR_START);
  for (const Branch *child = branch->first; child; child = child->next)
    draw_branch(tree, child, depth + 1, at);
  draw_sign(figure, node->shape, at);
  if (branch->first) {
    draw_lines(figure, (Pen){.ink = INK_GREY}, branch->text, (Point){knee.x + PADDING / 2, at.y + 0.05},
               ANCHOR_START);
    draw_lines(figure, bold, branch->value, (Point){at.x, at.y - RADIUS - LIFT - height_of(branch->value)},
               ANCHOR_END);
    return;
  }
  double after = at.x + 0.7 + (branch->value.count ? branch->value.width * BOLD_WIDENING + 0.5 : 0);
  draw_lines(figure, bold, branch->value, (Point){at.x + 0.7, at.y - LINE_HEIGHT / 2}, ANCHOR_START);
  draw_lines(figure, branch->value.count ? (Pen){.ink = INK_GREY} : line, branch->text,
             (Point){after, at.y - height_of(branch->text) / 2}, ANCHOR_START);
}

Figure *figure_of_tree(PageLayout *layout, const DocumentTree *root) {
  static const struct {
    TypeSize size;
    double wrap;
  } TRIALS[] = {{TYPE_SMALL, 18},   {TYPE_SMALLEST, 18}, {TYPE_SMALLEST, 12},
                {TYPE_SMALLEST, 9}, {TYPE_SMALLEST, 7},  {TYPE_SMALLEST, 5.5}};
  for (size_t i = 0; i < COUNT_OF(TRIALS); i++) {
    TreeDrawing tree = {layout, TRIALS[i].wrap, .fits = true};
    const Branch *branch = measure(&tree, root, 0);
    double width = place_levels(&tree);
    if (!tree.fits || tree.height > FIGURE_MOST_HEIGHT || width > layout_room(layout, TRIALS[i].size))
      continue;
    tree.figure = figure_new(layout, width, tree.height);
    tree.figure->size = TRIALS[i].size;
    draw_branch(&tree, branch, 0, (Point){0});
    return tree.figure;
  }
  return NULL;
}

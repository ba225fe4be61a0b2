#include "runtime/report/dot.h"

#include "runtime/eval/position.h"
#include "runtime/query/minimax.h"
#include "runtime/report/caption.h"
#include "runtime/report/picture.h"
#include "runtime/value/print.h"
#include "support/utf8.h"

/* Graphviz refuses a string of more than 16 kB, and an escape takes up to 5 bytes. */
enum { LONGEST_LABEL = 2000, LONGEST_PICTURE = 400, LONGEST_NAME = 120 };

#define INK "#1f2933"
#define FAINT "#9aa5b1"
#define BLUE "#1d5fbf"
#define RED "#c2372e"
#define GREEN "#13795b"
#define PALE "#f5f7fa"
#define PALE_BLUE "#dbe9fd"
#define PALE_RED "#fde1de"
#define PALE_GREEN "#d7f3e6"
#define PALE_GOLD "#fdf0c9"
#define PALE_GREY "#d9dee4"

typedef struct Diagram {
  Buffer *out;
  Report *report;
  const Playbook *playbook;
  Buffer label;
  bool has_draw[OUTCOME_ADVERSARY + 1], has_end, has_infeasible, has_unopened; /* for the legend */
} Diagram;

/* Writes the label and empties it. Graphviz reads escapes and HTML entities even inside quotes. */
static void write_label(Diagram *diagram) {
  Buffer *out = diagram->out;
  const char *text = buffer_string(&diagram->label), *at = text;
  buffer_add(out, "label=\"");
  for (; *at && (at - text < LONGEST_LABEL || utf8_continues(*at)); at++) {
    if (*at == '"' || *at == '\\')
      buffer_format(out, "\\%c", *at);
    else if (*at == '\n')
      buffer_add(out, "\\n");
    else if (*at == '&')
      buffer_add(out, "&amp;");
    else
      buffer_add_char(out, (unsigned char)*at < ' ' ? ' ' : *at);
  }
  buffer_add(out, *at ? "…\"" : "\"");
  buffer_truncate(&diagram->label, 0);
}

/* ---- Positions ---- */

/* Graphviz centres each line, so they are padded to one width. */
static void add_picture(Buffer *label, const char *lines) {
  size_t widest = 0;
  for (const char *line = lines; line; line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL)
    if (utf8_width(line, strcspn(line, "\n")) > widest) widest = utf8_width(line, strcspn(line, "\n"));
  for (const char *line = lines; line; line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL) {
    size_t length = strcspn(line, "\n");
    if (line > lines) buffer_add_char(label, '\n');
    buffer_add_bytes(label, line, length);
    buffer_repeat(label, " ", widest - utf8_width(line, length));
  }
}

/* A small board says more than its variables do. Bars, towers, plots and single rows say less. */
static bool add_name(Diagram *diagram, Value position) {
  Buffer picture = {0};
  if (picture_exists(position)) {
    Value view = position_evaluate(diagram->report->machine, position, &position_model(position)->view);
    if (value_is_none(view)) return false;
    if (value_kind(view) != VALUE_PICTURE) picture_draw(&picture, view);
    value_release(view);
  }
  if (picture.length <= LONGEST_PICTURE && strchr(buffer_string(&picture), '\n'))
    add_picture(&diagram->label, picture.bytes);
  else
    caption_position(&diagram->label, diagram->playbook, position, "\n");
  buffer_free(&picture);
  return true;
}

static void add_verdict(Diagram *diagram, const Spot *spot, Value position) {
  Buffer *label = &diagram->label;
  if (spot->infeasible) {
    buffer_add(label, "\ninfeasible");
  } else if (spot->outcome) {
    buffer_format(label, "\n%c", spot->outcome);
    if (value_is_none(spot->value)) return;
    buffer_add(label, ", value ");
    value_write_briefly(label, spot->value, LONGEST_NAME);
  } else if (!value_is_none(spot->value)) {
    const char *name = diagram->playbook->kind == PLAYBOOK_MODEL ? "f ="
                       : spot->ended                             ? "payoff"
                       : minimax_mover(position) == PLAYER_LEFT  ? "max"
                                                                 : "min";
    buffer_format(label, "\n%s %s", name, report_fraction(diagram->report, value_number(spot->value)));
  }
}

static const char *fill_of(const Playbook *playbook, const Spot *spot) {
  switch (spot->outcome) {
  case 'N': return PALE_GREEN;
  case 'P': return PALE_GOLD;
  case 'L': return PALE_BLUE;
  case 'R': return PALE_RED;
  default: break;
  }
  if (playbook->kind == PLAYBOOK_MODEL) return spot->infeasible ? PALE_GREY : spot->ended ? PALE_GREEN : PALE;
  int sign = spot->outcome || value_is_none(spot->value) ? 0 : number_sign(value_number(spot->value));
  return sign > 0 ? PALE_BLUE : sign < 0 ? PALE_RED : PALE;
}

static bool write_spot(Diagram *diagram, SpotId id) {
  const Spot *spot = &diagram->playbook->spots.items[id];
  Value position = playbook_position(diagram->playbook, id);
  if (!add_name(diagram, position)) return false;
  add_verdict(diagram, spot, position);
  buffer_format(diagram->out, "  s%u [", id);
  write_label(diagram);
  bool unopened = !spot->opened && !spot->ended;
  buffer_format(diagram->out, ", fillcolor=\"%s\"%s%s%s];\n", fill_of(diagram->playbook, spot),
                id ? "" : ", penwidth=2.5", spot->ended ? ", peripheries=2" : "",
                unopened ? ", style=\"rounded,filled,dashed\"" : "");
  diagram->has_end |= spot->ended;
  diagram->has_infeasible |= spot->infeasible;
  diagram->has_unopened |= unopened;
  return true;
}

/* ---- Moves ---- */

static bool amount_is_worth_showing(const Playbook *playbook, Number amount) {
  if (playbook->kind != PLAYBOOK_MODEL) return playbook->kind == PLAYBOOK_MINIMAX && number_sign(amount);
  IrObjective objective = playbook->model->objective;
  if (objective.amount == IR_AMOUNT_STEPS) return false;
  if (objective.total == IR_TOTAL_PRODUCT) return !number_equal(amount, NUMBER_ONE);
  bool is_extreme = objective.total == IR_TOTAL_MAX || objective.total == IR_TOTAL_MIN;
  return is_extreme ? !number_is_infinite(amount) : number_sign(amount) != 0;
}

static void write_node_name(const Diagram *diagram, const Outcome *node) {
  if (node->kind == OUTCOME_CERTAIN)
    buffer_format(diagram->out, "s%u", node->first_part);
  else
    buffer_format(diagram->out, "d%td", node - diagram->playbook->outcomes.items);
}

/* The rest of an edge whose tail is written, with the label so far. */
static void write_edge_to(Diagram *diagram, const Route *route, const Outcome *node) {
  const Playbook *playbook = diagram->playbook;
  if (node->kind == OUTCOME_CERTAIN && amount_is_worth_showing(playbook, node->amount))
    buffer_format(&diagram->label, "%s%s %s", diagram->label.length ? "\n" : "", caption_amount(playbook),
                  report_fraction(diagram->report, node->amount));
  bool bold = route->optimal && !route->losing;
  bool two_sided = playbook->kind == PLAYBOOK_PARTIZAN || playbook->kind == PLAYBOOK_MINIMAX;
  const char *colour = two_sided ? (route->player == PLAYER_LEFT ? BLUE : RED) : bold ? GREEN : FAINT;
  buffer_add(diagram->out, " -> ");
  write_node_name(diagram, node);
  buffer_add(diagram->out, " [");
  write_label(diagram);
  buffer_format(diagram->out, ", color=\"%s\"", colour);
  if (bold) buffer_format(diagram->out, ", fontcolor=\"%s\", penwidth=2.5", colour);
  buffer_add(diagram->out, "];\n");
}

static void write_draw(Diagram *diagram, const Route *route, const Outcome *draw) {
  diagram->has_draw[draw->kind] = true;
  buffer_add(diagram->out, "  ");
  write_node_name(diagram, draw);
  buffer_format(diagram->out,
                " [label=\"\", shape=%s, style=filled, fillcolor=white, width=0.25, height=0.25];\n",
                draw->kind == OUTCOME_CHANCE ? "circle" : "diamond");
  for (const Outcome *branch = draw + 1; branch < draw + draw->size; branch += branch->size) {
    if (draw->kind == OUTCOME_CHANCE)
      buffer_add(&diagram->label, report_fraction(diagram->report, branch->probability));
    buffer_add(diagram->out, "  ");
    write_node_name(diagram, draw);
    write_edge_to(diagram, route, branch);
  }
}

static void write_route(Diagram *diagram, SpotId from, const Route *route) {
  const Outcome *root = playbook_outcome(diagram->playbook, route);
  value_write_briefly(&diagram->label, route->decision, LONGEST_NAME);
  buffer_format(diagram->out, "  s%u", from);
  write_edge_to(diagram, route, root);
  for (const Outcome *node = root; node < root + root->size; node++)
    if (node->kind != OUTCOME_CERTAIN) write_draw(diagram, route, node);
}

/* ---- The whole ---- */

static void write_legend(Diagram *diagram, Tour tour) {
  static const char *const keys[] = {
      [PLAYBOOK_MODEL] = "f is the best total from a state on. Bold moves are optimal.",
      [PLAYBOOK_MINIMAX] = "Left (blue) maximizes and Right (red) minimizes. Bold moves are optimal.\n"
                           "A position is blue if its value is above 0, and red if it is below.",
      [PLAYBOOK_IMPARTIAL] = "N: the next player wins. P: the previous player wins. D: a draw.\n"
                             "Bold moves win, or keep a draw.",
      [PLAYBOOK_PARTIZAN] =
          "L: Left wins. R: Right wins. N: the next player wins. P: the previous one. D: a draw.\n"
          "Left's moves are blue and Right's red. Bold moves win, or keep a draw."};
  Buffer *label = &diagram->label;
  buffer_format(label, "\n%s\n%s", report_title(diagram->report), keys[diagram->playbook->kind]);
  if (diagram->has_draw[OUTCOME_CHANCE]) buffer_add(label, "\nAt a circle, chance decides.");
  if (diagram->has_draw[OUTCOME_ADVERSARY]) buffer_add(label, "\nAt a diamond, the adversary decides.");
  if (diagram->has_end) buffer_add(label, "\nPlay ends at a double border.");
  if (diagram->has_infeasible) buffer_add(label, "\nFrom a grey state no plan is sure to end.");
  if (diagram->has_unopened) buffer_add(label, "\nThe moves from a dashed box are not drawn.");
  if (!tour.complete)
    buffer_format(label, "\nThe diagram is cut short at %s.",
                  report_counted(diagram->report, tour.count, "position"));
  buffer_add(diagram->out, "  ");
  write_label(diagram);
  buffer_add(diagram->out, ";\n");
}

bool dot_write(Buffer *out, Report *report, const Playbook *playbook, Tour tour) {
  Diagram diagram = {.out = out, .report = report, .playbook = playbook};
  buffer_add(out, "digraph {\n"
                  "  graph [fontname=Helvetica, fontsize=11, fontcolor=\"" INK "\", pad=0.2];\n"
                  "  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=11, color=\"" INK
                  "\"];\n"
                  "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"#616e7c\", arrowsize=0.7];\n");
  bool ok = true;
  for (SpotId spot = 0; ok && spot < tour.count; spot++) ok = write_spot(&diagram, spot);
  for (SpotId spot = 0; ok && spot < tour.count; spot++)
    for (size_t i = 0; i < playbook->spots.items[spot].route_count; i++)
      write_route(&diagram, spot, playbook_route(playbook, spot, i));
  write_legend(&diagram, tour);
  buffer_add(out, "}\n");
  buffer_free(&diagram.label);
  return ok;
}

#include "runtime/tools/graph/graph.h"

#include "runtime/engine/subject.h"
#include "runtime/report/picture.h"
#include "runtime/tools/solved_graph.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

/* The first is about as much as anyone can read, and as Graphviz lays out in seconds. */
enum { READABLE_POSITIONS = 200, FULL_POSITIONS = 100000, ARROWS_FOR_EACH = 3 };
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
  const PositionGraph *graph;
  const PositionValue *values;
  Buffer label;
  bool has_draw[OUTCOME_ADVERSARY + 1], has_end, has_infeasible, has_unexpanded; /* for the legend */
} Diagram;

/* Writes the label and empties it. Graphviz reads escapes and HTML entities even inside quotes. */
static void write_label(Diagram *diagram, const char *before) {
  Buffer *out = diagram->out;
  const char *text = buffer_string(&diagram->label), *at = text;
  buffer_format(out, "%slabel=\"", before);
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
  size_t widest = lines_width(lines);
  for (const char *line = lines;; line = line_after(line)) {
    buffer_add_bytes(label, line, line_length(line));
    buffer_repeat(label, " ", widest - line_width(line));
    if (!line[line_length(line)]) return;
    buffer_add_char(label, '\n');
  }
}

/* A small board says more than its variables do. Bars, towers, plots and single rows say less. */
static bool add_name(Diagram *diagram, Value position) {
  Buffer picture = {0};
  if (picture_exists(position)) {
    Value view = picture_view(diagram->report->machine, position);
    if (value_is_none(view)) return false;
    if (value_kind(view) != VALUE_PICTURE) picture_draw(&picture, view);
    value_release(view);
  }
  if (picture.length <= LONGEST_PICTURE && strchr(buffer_string(&picture), '\n'))
    add_picture(&diagram->label, picture.bytes);
  else
    caption_position(&diagram->label, diagram->graph, position, "\n");
  buffer_free(&picture);
  return true;
}

static void add_verdict(Diagram *diagram, const PositionValue *entry, Value position) {
  Buffer *label = &diagram->label;
  if (entry->infeasible) {
    buffer_add(label, "\ninfeasible");
  } else if (entry->outcome) {
    buffer_format(label, "\n%c", entry->outcome);
    if (value_is_none(entry->value)) return;
    buffer_add(label, ", value ");
    value_write_briefly(label, entry->value, LONGEST_NAME);
  } else if (!value_is_none(entry->value)) {
    const char *name = diagram->graph->rules.kind == PLAY_MODEL ? "f ="
                       : entry->ended                           ? "payoff"
                       : minimax_mover(position) == PLAYER_LEFT ? "max"
                                                                : "min";
    buffer_format(label, "\n%s %s", name, report_fraction(diagram->report, value_number(entry->value)));
  }
}

static const char *fill_of(PlayKind kind, const PositionValue *entry) {
  switch (entry->outcome) {
  case 'N': return PALE_GREEN;
  case 'P': return PALE_GOLD;
  case 'L': return PALE_BLUE;
  case 'R': return PALE_RED;
  default: break;
  }
  if (kind == PLAY_MODEL) return entry->infeasible ? PALE_GREY : entry->ended ? PALE_GREEN : PALE;
  int sign = entry->outcome || value_is_none(entry->value) ? 0 : number_sign(value_number(entry->value));
  return sign > 0 ? PALE_BLUE : sign < 0 ? PALE_RED : PALE;
}

static bool write_position(Diagram *diagram, PositionId id) {
  const PositionValue *entry = &diagram->values[id];
  Value position = graph_position(diagram->graph, id);
  if (!add_name(diagram, position)) return false;
  add_verdict(diagram, entry, position);
  buffer_format(diagram->out, "  s%u", id);
  write_label(diagram, " [");
  bool unexpanded = !diagram->graph->nodes.items[id].expanded && !entry->ended;
  buffer_format(diagram->out, ", fillcolor=\"%s\"%s%s%s];\n", fill_of(diagram->graph->rules.kind, entry),
                id ? "" : ", penwidth=2.5", entry->ended ? ", peripheries=2" : "",
                unexpanded ? ", style=\"rounded,filled,dashed\"" : "");
  diagram->has_end |= entry->ended;
  diagram->has_infeasible |= entry->infeasible;
  diagram->has_unexpanded |= unexpanded;
  return true;
}

/* ---- Moves ---- */

static void write_node_name(const Diagram *diagram, const char *before, const Outcome *node) {
  bool is_leaf = node->kind == OUTCOME_CERTAIN;
  buffer_format(diagram->out, "%s%c%td", before, is_leaf ? 's' : 'd',
                is_leaf ? (ptrdiff_t)node->first_part : node - diagram->graph->outcomes.items);
}

/* The rest of an edge whose tail is written, with the label so far. */
static void write_edge_to(Diagram *diagram, const PositionMove *move, const Outcome *node) {
  const PlayRules *rules = &diagram->graph->rules;
  if (node->kind == OUTCOME_CERTAIN && rules_show_amount(rules, node->amount))
    buffer_format(&diagram->label, "%s%s %s", diagram->label.length ? "\n" : "", rules_amount_name(rules),
                  report_fraction(diagram->report, node->amount));
  bool bold = (move->tag & (MOVE_OPTIMAL | MOVE_LOSING)) == MOVE_OPTIMAL;
  bool two_sided = rules->kind == PLAY_PARTIZAN || rules->kind == PLAY_MINIMAX;
  const char *colour = two_sided ? (move->player == PLAYER_LEFT ? BLUE : RED) : bold ? GREEN : FAINT;
  write_node_name(diagram, " -> ", node);
  write_label(diagram, " [");
  buffer_format(diagram->out, ", color=\"%s\"", colour);
  if (bold) buffer_format(diagram->out, ", fontcolor=\"%s\", penwidth=2.5", colour);
  buffer_add(diagram->out, "];\n");
}

static void write_draw(Diagram *diagram, const PositionMove *move, const Outcome *draw) {
  diagram->has_draw[draw->kind] = true;
  write_node_name(diagram, "  ", draw);
  buffer_format(diagram->out,
                " [label=\"\", shape=%s, style=filled, fillcolor=white, width=0.25, height=0.25];\n",
                draw->kind == OUTCOME_CHANCE ? "circle" : "diamond");
  EACH_BRANCH (branch, draw) {
    if (draw->kind == OUTCOME_CHANCE)
      buffer_add(&diagram->label, report_fraction(diagram->report, branch->probability));
    write_node_name(diagram, "  ", draw);
    write_edge_to(diagram, move, branch);
  }
}

static void write_move(Diagram *diagram, PositionId from, const PositionMove *move) {
  const Outcome *root = graph_outcome(diagram->graph, move);
  value_write_briefly(&diagram->label, move->decision, LONGEST_NAME);
  buffer_format(diagram->out, "  s%u", from);
  write_edge_to(diagram, move, root);
  for (const Outcome *node = root; node < root + root->size; node++)
    if (node->kind != OUTCOME_CERTAIN) write_draw(diagram, move, node);
}

/* ---- The whole ---- */

static void write_legend(Diagram *diagram, const SolvedGraph *solved) {
  static const char *const keys[] = {
      [PLAY_MODEL] = "f is the best total from a state on. Bold moves are optimal.",
      [PLAY_MINIMAX] = "Left (blue) maximizes and Right (red) minimizes. Bold moves are optimal.\n"
                       "A position is blue if its value is above 0, and red if it is below.",
      [PLAY_IMPARTIAL] = "N: the next player wins. P: the previous player wins. D: a draw.\n"
                         "Bold moves win, or keep a draw.",
      [PLAY_PARTIZAN] =
          "L: Left wins. R: Right wins. N: the next player wins. P: the previous one. D: a draw.\n"
          "Left's moves are blue and Right's red. Bold moves win, or keep a draw."};
  Buffer *label = &diagram->label;
  buffer_format(label, "\n%s\n%s", report_title(diagram->report), keys[diagram->graph->rules.kind]);
  if (diagram->has_draw[OUTCOME_CHANCE]) buffer_add(label, "\nAt a circle, chance decides.");
  if (diagram->has_draw[OUTCOME_ADVERSARY]) buffer_add(label, "\nAt a diamond, the adversary decides.");
  if (diagram->has_end) buffer_add(label, "\nPlay ends at a double border.");
  if (diagram->has_infeasible) buffer_add(label, "\nFrom a grey state no plan is sure to end.");
  if (diagram->has_unexpanded) buffer_add(label, "\nThe moves from a dashed box are not drawn.");
  if (!solved->complete)
    buffer_format(label, "\nThe diagram is cut short at %s.",
                  report_counted(diagram->report, solved->count, "position"));
  write_label(diagram, "  ");
  buffer_add(diagram->out, ";\n");
}

static bool write_diagram(Buffer *out, Report *report, const SolvedGraph *solved) {
  Diagram diagram = {.out = out, .report = report, .graph = &solved->graph, .values = solved->values.items};
  buffer_add(out, "digraph {\n"
                  "  graph [fontname=Helvetica, fontsize=11, fontcolor=\"" INK "\", pad=0.2];\n"
                  "  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=11, color=\"" INK
                  "\"];\n"
                  "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"#616e7c\", arrowsize=0.7];\n");
  bool ok = true;
  for (PositionId id = 0; ok && id < solved->count; id++) ok = write_position(&diagram, id);
  for (PositionId id = 0; ok && id < solved->count; id++)
    MOVES_EACH (move, diagram.graph, id) write_move(&diagram, id, move);
  write_legend(&diagram, solved);
  buffer_add(out, "}\n");
  buffer_free(&diagram.label);
  return ok;
}

static void warn_of_cut(Report *report, const SolvedGraph *solved) {
  const char *reason = solved->too_hard
                           ? "the next positions take too long to solve"
                           : document_format(report->document, "it would have more than %s or %s",
                                             report_counted(report, solved->limits.positions, "position"),
                                             report_counted(report, solved->limits.outcomes, "arrow"));
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "the diagram is cut short: %s", reason);
  const Machine *machine = report->machine;
  const char *more =
      document_format(report->document, ", or more with `%s`", machine_word(machine, ORMSC_WORD_FULL));
  diagnostic_help(warning, "draw less with `%s N` or `%s`%s", machine_word(machine, ORMSC_WORD_DEPTH),
                  machine_word(machine, ORMSC_WORD_OPTIMAL), report->options.full ? "" : more);
  ARRAY_PUSH(&report->machine->messages.warnings, warning);
}

bool graph_write(Session *session, Span span, Value start, OrmscOptions settings, Buffer *out) {
  size_t most = settings.full ? FULL_POSITIONS : READABLE_POSITIONS;
  GraphLimits limits = {.positions = most,
                        .outcomes = ARROWS_FOR_EACH * most,
                        .depth = settings.depth,
                        .effort = settings.full ? 0 : USUAL_GRAPH_EFFORT,
                        .seconds = settings.full ? 0 : USUAL_GRAPH_SECONDS,
                        .optimal_only = settings.optimal_only};
  Report report = report_start(session, span, (ReportOptions){.full = settings.full}, document_new());
  SolvedGraph solved;
  bool ok = solved_graph_start(&solved, &report, start, limits) && solved_graph_breadth_first(&solved) &&
            write_diagram(out, &report, &solved);
  if (ok && !solved.complete) warn_of_cut(&report, &solved);
  solved_graph_free(&solved);
  document_free(report.document);
  return ok;
}

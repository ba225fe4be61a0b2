#include "runtime/tools/graph/graph.h"

#include "runtime/engine/subject.h"
#include "runtime/report/hidden/wording.h"
#include "runtime/report/picture.h"
#include "runtime/report/words.h"
#include "runtime/tools/solved_graph.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

/* The first is about as much as anyone can read, and as Graphviz lays out in seconds. */
enum { READABLE_POSITIONS = 200, FULL_POSITIONS = 100000, ARROWS_FOR_EACH = 3 };
/* Graphviz refuses a string of more than 16 kB, and an escape takes up to 5 bytes. */
enum { LONGEST_LABEL = 2000, LONGEST_PICTURE = 400, LONGEST_NAME = 120, WORDS_WIDTH = 24, GOAL_WIDTH = 90 };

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

static const char PREAMBLE[] =
    "digraph {\n"
    "  graph [fontname=Helvetica, fontsize=11, fontcolor=\"" INK "\", pad=0.2];\n"
    "  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=11, color=\"" INK "\"];\n"
    "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"#616e7c\", arrowsize=0.7];\n";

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

/* On lines of their own, since Graphviz breaks none. */
static void add_words(Buffer *label, const char *words, size_t width) {
  for (size_t taken = width + 1; *words; words += strspn(words, " ")) {
    size_t length = strcspn(words, " "), own = utf8_width(words, length);
    bool breaks = taken + own > width;
    if (label->length) buffer_add_char(label, breaks ? '\n' : ' ');
    buffer_add_bytes(label, words, length);
    taken = (breaks ? 0 : taken) + own + 1;
    words += length;
  }
}

static void add_goal(Diagram *diagram, Value start) {
  Buffer goal = {0};
  buffer_add(&goal, report_goal(diagram->report, start));
  words_end_sentence(&goal);
  add_words(&diagram->label, buffer_string(&goal), GOAL_WIDTH);
  buffer_free(&goal);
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
    Value view = picture_view(diagram->report->machine, position, &diagram->report->board);
    if (value_is_none(view)) return false;
    if (value_kind(view) != VALUE_PICTURE)
      picture_draw(&picture, view, (PlotStyle){.numbers = diagram->report->style});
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
    const char *name = diagram->graph->rules.kind == PLAY_MODEL ? "f"
                       : entry->ended                           ? "payoff"
                       : minimax_mover(position) == PLAYER_LEFT ? "max"
                                                                : "min";
    buffer_format(
        label, "\n%s %s", name,
        (diagram->graph->rules.kind == PLAY_MODEL ? report_is : report_value)(diagram->report, entry->value));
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
  if (entry->ended) add_words(&diagram->label, report_ending(diagram->report, position), WORDS_WIDTH);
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

/* `said` starts at the draw. */
static void write_draw(Diagram *diagram, const PositionMove *move, const Outcome *draw,
                       const char *const *said) {
  diagram->has_draw[draw->kind] = true;
  write_node_name(diagram, "  ", draw);
  buffer_format(diagram->out,
                " [label=\"\", shape=%s, style=filled, fillcolor=white, width=0.25, height=0.25];\n",
                draw->kind == OUTCOME_CHANCE ? "circle" : "diamond");
  EACH_BRANCH (branch, draw) {
    add_words(&diagram->label, said[branch - draw], WORDS_WIDTH);
    if (draw->kind == OUTCOME_CHANCE)
      add_words(&diagram->label, report_fraction(diagram->report, branch->probability), WORDS_WIDTH);
    write_node_name(diagram, "  ", draw);
    write_edge_to(diagram, move, branch);
  }
}

static void write_move(Diagram *diagram, PositionId from, const PositionMove *move) {
  const Outcome *root = graph_outcome(diagram->graph, move);
  NamedMove named = {graph_position(diagram->graph, from), move->decision, move->player};
  const char *const *said = report_said_at_nodes(diagram->report, named, root, true);
  buffer_add(&diagram->label, report_move(diagram->report, named));
  add_words(&diagram->label, said[0], WORDS_WIDTH);
  buffer_format(diagram->out, "  s%u", from);
  write_edge_to(diagram, move, root);
  for (const Outcome *node = root; node < root + root->size; node++)
    if (node->kind != OUTCOME_CERTAIN) write_draw(diagram, move, node, said + (node - root));
}

/* ---- The whole ---- */

static void finish_legend(Diagram *diagram, bool complete, size_t count) {
  Buffer *label = &diagram->label;
  if (diagram->has_draw[OUTCOME_CHANCE]) buffer_add(label, "\nAt a circle, chance decides.");
  if (diagram->has_draw[OUTCOME_ADVERSARY]) buffer_add(label, "\nAt a diamond, the adversary decides.");
  if (diagram->has_end) buffer_add(label, "\nPlay ends at a double border.");
  if (diagram->has_infeasible) buffer_add(label, "\nFrom a grey state no plan is sure to end.");
  if (diagram->has_unexpanded) buffer_add(label, "\nThe moves from a dashed box are not drawn.");
  if (!complete)
    buffer_format(label, "\nThe diagram is cut short at %s.",
                  report_counted(diagram->report, count, "position"));
  write_label(diagram, "  ");
  buffer_add(diagram->out, ";\n");
}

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
  buffer_format(&diagram->label, "\n%s", report_title(diagram->report));
  add_goal(diagram, graph_position(diagram->graph, 0));
  buffer_format(&diagram->label, "\n%s", keys[diagram->graph->rules.kind]);
  finish_legend(diagram, solved->complete, solved->count);
}

static bool write_diagram(Buffer *out, Report *report, const SolvedGraph *solved) {
  Diagram diagram = {.out = out, .report = report, .graph = &solved->graph, .values = solved->values.items};
  buffer_add(out, PREAMBLE);
  bool ok = true;
  for (PositionId id = 0; ok && id < solved->count; id++) ok = write_position(&diagram, id);
  for (PositionId id = 0; ok && id < solved->count; id++)
    MOVES_EACH (move, diagram.graph, id) write_move(&diagram, id, move);
  write_legend(&diagram, solved);
  buffer_add(out, "}\n");
  buffer_free(&diagram.label);
  return ok;
}

static void warn_of_cut(Report *report, GraphLimits limits, bool too_hard) {
  const char *reason = too_hard ? "the next positions take too long to solve"
                                : document_format(report->document, "it would have more than %s or %s",
                                                  report_counted(report, limits.positions, "position"),
                                                  report_counted(report, limits.outcomes, "arrow"));
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "the diagram is cut short: %s", reason);
  const Machine *machine = report->machine;
  const char *more =
      document_format(report->document, ", or more with `%s`", machine_word(machine, ORMSC_WORD_FULL));
  diagnostic_help(warning, "draw less with `%s N` or `%s`%s", machine_word(machine, ORMSC_WORD_DEPTH),
                  machine_word(machine, ORMSC_WORD_OPTIMAL), report->options.full ? "" : more);
  ARRAY_PUSH(&report->machine->messages.warnings, warning);
}

/* ---- A game with secrets: its tree ---- */

/* The nodes that are drawn, breadth first. The first `expanded` of them have their moves. */
typedef struct DrawnTree {
  const HiddenGame *game;
  bool optimal_only;
  Indices nodes;
  size_t expanded;
} DrawnTree;

static bool draws_child(const DrawnTree *tree, uint32_t child) {
  const HiddenNode *node = &tree->game->nodes.items[child];
  return !tree->optimal_only || number_sign(hidden_shares(tree->game, node->parent)[node->move]);
}

/* False if it is cut short for want of room. */
static bool choose_nodes(DrawnTree *tree, GraphLimits limits) {
  ARRAY_PUSH(&tree->nodes, 0);
  for (size_t level_end = 1, depth = 0; tree->expanded < tree->nodes.count; tree->expanded++) {
    if (tree->expanded == level_end) {
      if (++depth == limits.depth) break;
      level_end = tree->nodes.count;
    }
    const HiddenNode *node = &tree->game->nodes.items[tree->nodes.items[tree->expanded]];
    size_t before = tree->nodes.count;
    for (uint32_t child = node->first_child; child < node->end_child; child++)
      if (draws_child(tree, child)) ARRAY_PUSH(&tree->nodes, child);
    if (tree->nodes.count <= limits.positions) continue;
    tree->nodes.count = before;
    return false;
  }
  return true;
}

static void write_tree_node(Diagram *diagram, const HiddenGame *game, uint32_t id, bool is_expanded) {
  const HiddenNode *node = &game->nodes.items[id];
  bool ended = node->situation == NO_NODE;
  caption_position(&diagram->label, &game->graph, hidden_position(game, id), "\n");
  if (ended)
    add_words(&diagram->label, report_ending(diagram->report, hidden_position(game, id)), WORDS_WIDTH);
  if (ended)
    buffer_format(&diagram->label, "\npayoff %s", report_fraction(diagram->report, node->total));
  else if (!id)
    buffer_format(&diagram->label, "\nvalue %s", report_fraction(diagram->report, hidden_value(game)));
  buffer_format(diagram->out, "  s%u", id);
  write_label(diagram, " [");
  buffer_format(diagram->out, ", fillcolor=\"%s\"%s%s];\n",
                ended                        ? PALE
                : node->mover == PLAYER_LEFT ? PALE_BLUE
                                             : PALE_RED,
                id ? "" : ", penwidth=2.5",
                ended         ? ", peripheries=2"
                : is_expanded ? ""
                              : ", style=\"rounded,filled,dashed\"");
  diagram->has_unexpanded |= !ended && !is_expanded;
}

/* The arrow into a node, and before the first outcome of a move also the arrow to its draw. */
static void write_tree_edge(Diagram *diagram, GameNews *news, uint32_t id) {
  const HiddenGame *game = news->game;
  Value step = news_of_step(news, id);
  const char *said = value_is_none(step) ? "" : news_in_words(diagram->report, step);
  const HiddenNode *node = &game->nodes.items[id], *parent = &game->nodes.items[node->parent];
  const Situation *situation = hidden_situation(game, node->parent);
  Number share = hidden_shares(game, node->parent)[node->move];
  const char *style =
      document_format(diagram->report->document, ", color=\"%s\"%s];\n",
                      parent->mover == PLAYER_LEFT ? BLUE : RED, number_sign(share) ? ", penwidth=2.5" : "");
  bool by_chance = !number_equal(node->probability, NUMBER_ONE);
  const char *end = by_chance ? document_format(diagram->report->document, "d%u_%u", node->parent, node->move)
                              : document_format(diagram->report->document, "s%u", id);
  if (id == parent->first_child || node[-1].move != node->move) {
    buffer_add(&diagram->label, move_in_words(diagram->report, game, node->parent, node->move));
    if (!by_chance) add_words(&diagram->label, said, WORDS_WIDTH);
    if (situation_move_count(situation) > 1)
      buffer_format(&diagram->label, "\n%s", report_fraction(diagram->report, share));
    if (by_chance)
      buffer_format(
          diagram->out,
          "  %s [label=\"\", shape=circle, style=filled, fillcolor=white, width=0.25, height=0.25];\n", end);
    buffer_format(diagram->out, "  s%u -> %s", node->parent, end);
    write_label(diagram, " [");
    buffer_add(diagram->out, style);
  }
  if (!by_chance) return;
  diagram->has_draw[OUTCOME_CHANCE] = true;
  add_words(&diagram->label, said, WORDS_WIDTH);
  add_words(&diagram->label, report_fraction(diagram->report, node->probability), WORDS_WIDTH);
  buffer_format(diagram->out, "  %s -> s%u", end, id);
  write_label(diagram, " [");
  buffer_add(diagram->out, style);
}

/* A dashed line runs through the nodes of each situation. */
static void join_situations(Diagram *diagram, const DrawnTree *tree, Player player) {
  uint32_t *latest = memory_zeroed(tree->game->situations[player].count, sizeof *latest);
  ARRAY_EACH (id, &tree->nodes) {
    const HiddenNode *node = &tree->game->nodes.items[*id];
    if (node->situation == NO_NODE || node->mover != player) continue;
    if (latest[node->situation])
      buffer_format(diagram->out,
                    "  s%u -> s%u [style=dashed, dir=none, constraint=false, penwidth=1.5, color=\"%s\"];\n",
                    latest[node->situation], *id, player == PLAYER_LEFT ? BLUE : RED);
    latest[node->situation] = *id;
  }
  free(latest);
}

static void write_tree(Buffer *out, Report *report, const DrawnTree *tree, bool complete) {
  Diagram diagram = {.out = out, .report = report};
  buffer_add(out, PREAMBLE);
  for (size_t i = 0; i < tree->nodes.count; i++)
    write_tree_node(&diagram, tree->game, tree->nodes.items[i], i < tree->expanded);
  GameNews news = {.game = tree->game};
  for (size_t i = 1; i < tree->nodes.count; i++) write_tree_edge(&diagram, &news, tree->nodes.items[i]);
  news_free(&news);
  join_situations(&diagram, tree, PLAYER_LEFT);
  join_situations(&diagram, tree, PLAYER_RIGHT);
  diagram.has_end = true;
  buffer_format(&diagram.label, "\n%s", report_title(report));
  add_goal(&diagram, hidden_position(tree->game, 0));
  buffer_add(
      &diagram.label,
      "\nLeft (blue) maximizes and Right (red) minimizes. Under a decision is its optimal probability.\n"
      "A dashed line joins the positions that the player to move cannot tell apart.");
  finish_legend(&diagram, complete, tree->nodes.count);
  buffer_add(out, "}\n");
  buffer_free(&diagram.label);
}

static bool draw_tree(Buffer *out, Report *report, Value start, GraphLimits limits) {
  HiddenGame *game = hidden_unfold(report->session, report->span, start);
  DrawnTree tree = {game, .optimal_only = limits.optimal_only};
  bool ok = game && hidden_solve(game), complete = ok && choose_nodes(&tree, limits);
  if (ok) write_tree(out, report, &tree, complete);
  if (ok && !complete) warn_of_cut(report, limits, false);
  ARRAY_FREE(&tree.nodes);
  hidden_free(game);
  return ok;
}

/* ---- The command ---- */

static bool draw_positions(Buffer *out, Report *report, Value start, GraphLimits limits) {
  SolvedGraph solved;
  bool ok = solved_graph_start(&solved, report, start, limits) && solved_graph_breadth_first(&solved) &&
            solved_graph_fit_board(&solved, &report->board) && write_diagram(out, report, &solved);
  if (ok && !solved.complete) warn_of_cut(report, limits, solved.too_hard);
  solved_graph_free(&solved);
  return ok;
}

bool graph_write(Session *session, Span span, Value start, OrmscOptions settings, Buffer *out) {
  size_t most = settings.full ? FULL_POSITIONS : READABLE_POSITIONS;
  GraphLimits limits = {.positions = most,
                        .outcomes = ARROWS_FOR_EACH * most,
                        .depth = settings.depth,
                        .effort = settings.full ? 0 : USUAL_GRAPH_EFFORT,
                        .seconds = settings.full ? 0 : USUAL_GRAPH_SECONDS,
                        .optimal_only = settings.optimal_only,
                        .forgets_show = true};
  Report report = report_start(session, span, (ReportOptions){.full = settings.full}, document_new());
  bool ok = (position_has_secrets(start) ? draw_tree : draw_positions)(out, &report, start, limits);
  document_free(report.document);
  return ok && !report.machine->error;
}

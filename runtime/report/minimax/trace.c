/* The working of a minimax game: an alpha-beta search as a table, with its windows and cut-offs. */
#include "runtime/report/report.h"

#include "runtime/engine/position_graph.h"

enum { MOST_ROWS = 100, MOST_FULL_ROWS = 100000, MOST_SKIPPED = 3, MOST_INDENTS = 20 };
enum { MOST_TERMS = 8, MOST_DRAWN = 40 };
/* For the search that `solve` shows. */
enum { MOST_SHALLOW_DEPTH = 4, MOST_DEPTH = 40, MOST_NODES = 20000 };

/* The latest visit at one level. */
typedef struct TraceLevel {
  Moves moves;
  Draws draws;
  size_t indent;
  DocumentTree *node, *chance; /* the latter of its latest move by chance; NULL if no tree is drawn */
} TraceLevel;

typedef struct Tracing {
  Report *report;
  Table *table;
  Value root;
  const AlphaBetaTrace *trace;
  DocumentTree *tree; /* may be NULL */
  ARRAY(TraceLevel) levels;
  bool has_rewards, has_chance, has_cut_offs; /* so far */
} Tracing;

/* A value outside the window is only a bound, unless it is a leaf's. */
static const char *value_text(Report *report, const AlphaBetaVisit *visit) {
  const char *sign = "";
  if (visit->move_count && !number_is_infinite(visit->value))
    sign = !number_less(visit->value, visit->beta)    ? "≥ "
           : !number_less(visit->alpha, visit->value) ? "≤ "
                                                      : "";
  return document_format(report->document, "%s%s", sign, report_fraction(report, visit->value));
}

static const char *remark_text(Report *report, const AlphaBetaVisit *visit, const Moves *moves) {
  if (!visit->move_count) return visit->terminal ? "end of play" : "estimate";
  if (visit->tried == visit->move_count) return "";
  Buffer text = {0};
  buffer_format(&text, "cut-off, as %s ≥ %s: skips ", report_fraction(report, visit->last_alpha),
                report_fraction(report, visit->last_beta));
  size_t skipped = visit->move_count - visit->tried, named = skipped > MOST_SKIPPED ? 1 : skipped;
  for (size_t i = 0; i < named; i++)
    buffer_format(&text, "%s%s", i ? ", " : "",
                  report_value(report, moves->decisions.items[visit->tried + i]));
  if (named < skipped) buffer_format(&text, " and %zu more", skipped - named);
  return document_take(report->document, &text);
}

/* ---- Moves by chance ---- */

/* NULL if the move has no such branch. */
static const Outcome *branch_of(const Moves *moves, size_t move, size_t branch) {
  LEAVES_EACH (leaf, moves_outcome(moves, move))
    if (!branch--) return leaf;
  return NULL;
}

/* "die = 3 (1/6)", "heads, not lost (1/4)": all that is drawn on the way to the leaf. */
static const char *name_branch(Report *report, const TraceLevel *level, const Outcome *leaf,
                               Number probability) {
  Buffer text = {0};
  ARRAY_EACH (draw, &level->draws.list) {
    const Outcome *branch = &level->moves.tree.outcomes.items[draw->outcome];
    if (leaf < branch || leaf >= branch + branch->size) continue;
    const char *name = report_drawn_name(report, draw->line), *comma = text.length ? ", " : "";
    if (value_is_bool(draw->value))
      buffer_format(&text, "%s%s%s", comma, value_is_true(draw->value) ? "" : "not ", name);
    else
      buffer_format(&text, "%s%s = %s", comma, name, report_value(report, draw->value));
  }
  buffer_format(&text, " (%s)", report_fraction(report, probability));
  return document_take(report->document, &text);
}

typedef ARRAY(const AlphaBetaVisit *) Branches;

/* The visits of the move whose first branch this is. False if the trace is cut short before its last. */
static bool find_branches(const Tracing *tracing, const AlphaBetaVisit *first, const Moves *moves,
                          Branches *branches) {
  const AlphaBetaVisit *end = tracing->trace->items + tracing->trace->count;
  for (const AlphaBetaVisit *visit = first; visit < end && visit->level >= first->level; visit++)
    if (visit->level == first->level && visit->move == first->move) ARRAY_PUSH(branches, visit);
  return !branch_of(moves, first->move, branches->count);
}

/* "3", "(-2)", or after a reward "(1 - 2)". */
static void write_term(Report *report, Buffer *out, Number reward, Number value) {
  const char *term = report_term(report, value);
  bool is_negative = *term == '-';
  if (number_sign(reward) && number_sign(value)) {
    buffer_format(out, "(%s %s %s)", report_term(report, reward), is_negative ? "-" : "+",
                  term + is_negative);
    return;
  }
  if (number_sign(reward)) term = report_term(report, reward);
  buffer_format(out, *term == '-' ? "(%s)" : "%s", term);
}

/* "1/3 × 6 + 2/3 × 0", or of more than two that are equally likely "(1 + 2 + 6) / 3". */
static const char *weigh(Report *report, const Moves *moves, const Branches *branches, Number *mean) {
  bool is_even = branches->count > 2;
  ARRAY_EACH (branch, branches)
    is_even &= number_equal((*branch)->probability, branches->items[0]->probability);
  Buffer sum = {0};
  Excerpt excerpt = report_excerpt(report, branches->count, MOST_TERMS);
  for (size_t i = 0; i < branches->count; i++) {
    const AlphaBetaVisit *branch = branches->items[i];
    Number reward = branch_of(moves, branch->move, i)->amount;
    number_add_product(mean, branch->probability, reward);
    number_add_product(mean, branch->probability, branch->value);
    if (i == excerpt.head) buffer_add(&sum, " + …");
    if (!excerpt_shows(excerpt, i)) continue;
    if (i) buffer_add(&sum, " + ");
    if (!is_even) buffer_format(&sum, "%s × ", report_term(report, branch->probability));
    write_term(report, &sum, reward, branch->value);
  }
  const char *terms = document_take(report->document, &sum);
  return is_even ? document_format(report->document, "(%s) / %zu", terms, branches->count) : terms;
}

static void start_row(const Tracing *tracing, size_t indent, const char *step, const char *mover) {
  table_row(tracing->table);
  table_cell(tracing->table, "%*s%s", 2 * (int)(indent < MOST_INDENTS ? indent : MOST_INDENTS), "", step);
  table_cell(tracing->table, "%s", mover);
}

static void add_cell(const Tracing *tracing, const char *text, bool is_answer) {
  table_cell(tracing->table, "%s", text);
  if (is_answer) table_answer(tracing->table);
}

/* Adds a node to the tree, if one is drawn. */
static DocumentTree *add_node(DocumentTree *parent, const char *edge, NodeShape shape, const char *value) {
  if (!parent) return NULL;
  DocumentTree *node = document_tree_add(parent, "%s", shape == NODE_PLAIN ? value : "");
  node->edge = edge;
  node->shape = shape;
  if (shape != NODE_PLAIN) node->value = value;
  return node;
}

static void add_mean(const Tracing *tracing, const AlphaBetaVisit *first, TraceLevel *above,
                     const char *decision) {
  Report *report = tracing->report;
  Branches branches = {0};
  Number mean = NUMBER_ZERO;
  bool is_known = find_branches(tracing, first, &above->moves, &branches);
  const char *sum = is_known ? weigh(report, &above->moves, &branches, &mean) : NULL;
  const char *value = is_known ? report_fraction(report, mean) : "";
  start_row(tracing, above->indent + 1, decision, "chance");
  add_cell(tracing, "", false);
  add_cell(tracing, value, true);
  add_cell(tracing, sum ? document_format(report->document, "mean: %s", sum) : "", true);
  above->chance = add_node(above->node, decision, NODE_CHANCE, value);
  number_release(mean);
  ARRAY_FREE(&branches);
}

/* ---- Visits ---- */

/* How a visit was reached. */
typedef struct TraceStep {
  const char *text;
  Value position; /* borrowed */
  size_t indent;
  DocumentTree *parent;
} TraceStep;

/* The first branch of a move by chance comes after a row for the move itself. */
static TraceStep take_step(Tracing *tracing, const AlphaBetaVisit *visit) {
  Report *report = tracing->report;
  TraceLevel *above = &tracing->levels.items[visit->level - 1];
  const Outcome *taken = branch_of(&above->moves, visit->move, visit->branch);
  INVARIANT(taken);
  TraceStep step = {report_value(report, above->moves.decisions.items[visit->move]),
                    moves_position(&above->moves, taken), above->indent + 1, above->node};
  if (branch_of(&above->moves, visit->move, 1)) {
    if (!visit->branch) add_mean(tracing, visit, above, step.text);
    step.text = name_branch(report, above, taken, visit->probability);
    step.indent++;
    tracing->has_chance = true;
    step.parent = above->chance;
  }
  tracing->has_rewards |= number_sign(taken->amount) != 0;
  if (number_sign(taken->amount))
    step.text =
        document_format(report->document, "%s, reward %s", step.text, report_fraction(report, taken->amount));
  return step;
}

/* The moves that a cut-off skips come after those that were tried, so they are drawn once the walk has left.
 */
static void leave_levels(Tracing *tracing, size_t count) {
  while (tracing->levels.count > count) {
    TraceLevel level = ARRAY_POP(&tracing->levels);
    size_t tried = 0;
    for (const DocumentTree *child = level.node ? level.node->first : NULL; child; child = child->next)
      tried++;
    for (size_t move = tried; tried && move < level.moves.decisions.count; move++)
      add_node(level.node, report_value(tracing->report, level.moves.decisions.items[move]), NODE_PLAIN, "")
          ->rejected = true;
    ARRAY_EACH (draw, &level.draws.list) value_release(draw->value);
    ARRAY_FREE(&level.draws.list);
    moves_free(&level.moves);
  }
}

static bool add_visit(Tracing *tracing, const AlphaBetaVisit *visit) {
  Report *report = tracing->report;
  leave_levels(tracing, visit->level);
  TraceStep step = visit->level ? take_step(tracing, visit) : (TraceStep){"start", .position = tracing->root};
  const char *value = value_text(report, visit);
  NodeShape shape = !visit->move_count ? NODE_PLAIN : visit->mover == PLAYER_LEFT ? NODE_LEFT : NODE_RIGHT;
  DocumentTree *node = visit->level ? add_node(step.parent, step.text, shape, value) : tracing->tree;
  if (node && !visit->level) node->shape = shape, node->value = value;
  ARRAY_PUSH(&tracing->levels, {.indent = step.indent, .node = node});
  Moves *moves = &ARRAY_LAST(&tracing->levels).moves;
  MoveFilter filter = {.draws = &ARRAY_LAST(&tracing->levels).draws};
  if (visit->move_count && !moves_filter(report->machine, report->span, step.position, filter, moves))
    return false;
  tracing->has_cut_offs |= visit->tried < visit->move_count;
  start_row(tracing, step.indent, step.text, visit->move_count ? player_name(visit->mover) : "");
  add_cell(tracing,
           document_format(report->document, "(%s, %s)", report_fraction(report, visit->alpha),
                           report_fraction(report, visit->beta)),
           visit->level);
  add_cell(tracing, value, visit->move_count);
  add_cell(tracing, remark_text(report, visit, moves), visit->move_count);
  return true;
}

static void write_key(const Tracing *tracing) {
  Document *document = tracing->report->document;
  if (tracing->tree)
    document_note(document, "Left moves at a triangle that points up, and Right at one that points down.%s%s",
                  tracing->has_chance ? " At a circle chance draws." : "",
                  tracing->has_cut_offs && !document->is_worksheet ? " Skipped moves are crossed out." : "");
  if (tracing->has_rewards)
    document_note(document, "A node's value and window leave out the reward of the move that leads to it.");
}

/* A small search is also drawn as a tree. */
static bool add_visits(Report *report, Value root, const Result *result) {
  Tracing tracing = {report, document_table(report->document), root, .trace = &result->trace};
  static const char *const HEADERS[] = {"node", "to move", "(alpha, beta)", "value", "remark"};
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
    table_column(tracing.table, i == 3 ? ALIGN_RIGHT : ALIGN_LEFT, HEADERS[i]);
  size_t drawn = 1;
  ARRAY_EACH (visit, &result->trace)
    drawn += visit->move_count + (visit->level && !number_equal(visit->probability, NUMBER_ONE));
  if (result->trace.count > 1 && result->trace.count == result->count.nodes && drawn <= MOST_DRAWN)
    tracing.tree = document_tree(report->document, "%s", "");
  bool ok = true;
  for (size_t i = 0; ok && i < result->trace.count; i++) ok = add_visit(&tracing, &result->trace.items[i]);
  leave_levels(&tracing, 0);
  ARRAY_FREE(&tracing.levels);
  write_key(&tracing);
  return ok;
}

static void introduce(Report *report, AlphaBetaQuestion question, SearchCount count) {
  Document *document = report->document;
  document_heading(document, "Alpha-beta %s",
                   count.estimates ? document_format(document, "to depth %zu", question.depth)
                                   : "to the end of play");
  document_paragraph(document, "From %s, the search visits %s node%s and evaluates %s %s.",
                     report_value(report, question.position),
                     document_fill_in(document, document_count(document, count.nodes)),
                     plural(document->is_worksheet ? 0 : count.nodes),
                     document_fill_in(document, document_count(document, count.leaves)),
                     count.leaves == 1 && !document->is_worksheet ? "leaf" : "leaves");
  document_paragraph(document,
                     "Left maximizes and Right minimizes. A value outside a node's window is only a bound.");
  if (position_model(question.position)->has_chance)
    document_paragraph(document,
                       "By expectimax, a move that chance decides is worth the mean of its outcomes.");
}

/* Replaces the search by the whole tree, if that fits. */
static bool hide_cut_offs(Report *report, AlphaBetaQuestion question, size_t most, Result *result) {
  Result whole;
  bool ok = minimax_whole_tree(report->session, report->span, question, most, &whole);
  bool fits = ok && whole.trace.count < most;
  result_free(fits ? result : &whole);
  if (fits) {
    *result = whole;
    document_paragraph(report->document, "Here is the whole tree. Cross out what the search skips.");
  }
  return ok;
}

bool report_alphabeta(Report *report, AlphaBetaQuestion question) {
  Result result;
  size_t most = report->options.full ? MOST_FULL_ROWS : MOST_ROWS;
  bool ok = minimax_alphabeta(report->session, report->span, question, most, &result);
  if (ok) introduce(report, question, result.count);
  if (ok && report->document->is_worksheet) ok = hide_cut_offs(report, question, most, &result);
  ok = ok && add_visits(report, question.position, &result);
  if (ok && result.trace.count < result.count.nodes)
    document_note(report->document, "The trace is cut short after %s%s.",
                  report_counted(report, result.trace.count, "node"),
                  report->options.full ? ""
                                       : document_format(report->document, "; %s shows more",
                                                         machine_word(report->machine, ORMSC_WORD_FULL)));
  result_free(&result);
  return ok;
}

/* To the end of play if that fits the page, or if it is quick and there is no estimate to stop at. Otherwise
   a few moves deep. */
bool report_minimax_search(Report *report, Value position) {
  uint64_t most_nodes = position_model(position)->estimate.expr ? MOST_ROWS : MOST_NODES;
  AlphaBetaQuestion question = {position, 1, NUMBER_MINUS_INFINITY, NUMBER_INFINITY};
  size_t shallow = 1;
  for (; question.depth <= MOST_DEPTH; question.depth++) {
    Result result;
    bool solved = minimax_alphabeta(report->session, report->span, question, 0, &result);
    SearchCount count = result.count;
    result_free(&result);
    if (!solved) return false;
    if (count.nodes > most_nodes) break;
    if (!count.estimates) return report_alphabeta(report, question);
    if (count.nodes <= MOST_ROWS && question.depth <= MOST_SHALLOW_DEPTH) shallow = question.depth;
  }
  question.depth = shallow;
  return report_alphabeta(report, question);
}

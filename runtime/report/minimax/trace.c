/* The working of a minimax game: an alpha-beta search as a table, with its windows and cut-offs. */
#include "runtime/report/report.h"

#include "runtime/engine/position_graph.h"

enum { MOST_ROWS = 100, MOST_FULL_ROWS = 100000, MOST_SKIPPED = 3, MOST_INDENTS = 20 };
enum { MOST_TRACES = 5, MOST_FULL_TRACES = 100 };
/* For the search that `solve` shows. */
enum { MOST_SHALLOW_DEPTH = 4, MOST_DEPTH = 40, MOST_NODES = 20000 };

typedef struct Tracing {
  Report *report;
  Table *table;
  Value root;
  ARRAY(Moves) moves; /* of the latest visit at each level */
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

/* Writes the step that led to a visit, and gives its position, borrowed. */
static Value write_step(const Tracing *tracing, const AlphaBetaVisit *visit, Buffer *text) {
  Report *report = tracing->report;
  const Moves *moves = &tracing->moves.items[visit->level - 1];
  const Outcome *taken = NULL;
  size_t leaves = 0;
  LEAVES_EACH (leaf, moves_outcome(moves, visit->move))
    if (leaves++ == visit->branch) taken = leaf;
  INVARIANT(taken);
  buffer_repeat(text, "  ", visit->level < MOST_INDENTS ? visit->level : MOST_INDENTS);
  buffer_add(text, report_value(report, moves->decisions.items[visit->move]));
  if (leaves > 1) buffer_format(text, ", chance %s", report_fraction(report, visit->probability));
  if (number_sign(taken->amount)) buffer_format(text, ", reward %s", report_fraction(report, taken->amount));
  return moves_position(moves, taken);
}

static bool add_visit(Tracing *tracing, const AlphaBetaVisit *visit) {
  Report *report = tracing->report;
  Table *table = tracing->table;
  Buffer step = {0};
  Value position = visit->level ? write_step(tracing, visit, &step) : tracing->root;
  table_text_row(table, visit->level ? document_take(report->document, &step) : "start", NULL);
  if (visit->level == tracing->moves.count) ARRAY_PUSH(&tracing->moves, {0});
  Moves *moves = &tracing->moves.items[visit->level];
  if (visit->move_count && !moves_list(report->machine, report->span, position, moves)) return false;
  table_cell(table, "%s", visit->move_count ? player_name(visit->mover) : "");
  table_cell(table, "(%s, %s)", report_fraction(report, visit->alpha), report_fraction(report, visit->beta));
  table_cell(table, "%s", value_text(report, visit));
  table_cell(table, "%s", remark_text(report, visit, moves));
  return true;
}

static bool add_visits(Report *report, Value root, const AlphaBetaTrace *trace) {
  Tracing tracing = {.report = report, .table = document_table(report->document), .root = root};
  table_column(tracing.table, ALIGN_LEFT, "node");
  table_column(tracing.table, ALIGN_LEFT, "to move");
  table_column(tracing.table, ALIGN_LEFT, "(alpha, beta)");
  table_column(tracing.table, ALIGN_RIGHT, "value");
  table_column(tracing.table, ALIGN_LEFT, "remark");
  bool ok = true;
  for (size_t i = 0; ok && i < trace->count; i++) ok = add_visit(&tracing, &trace->items[i]);
  ARRAY_EACH (moves, &tracing.moves) moves_free(moves);
  ARRAY_FREE(&tracing.moves);
  return ok;
}

static void introduce(Report *report, AlphaBetaQuestion question, SearchCount count) {
  Document *document = report->document;
  document_heading(document, "Alpha-beta %s",
                   count.estimates ? document_format(document, "to depth %zu", question.depth)
                                   : "to the end of play");
  document_paragraph(document, "From %s, the search visits %s and evaluates %s %s.",
                     report_value(report, question.position), report_counted(report, count.nodes, "node"),
                     document_count(document, count.leaves), count.leaves == 1 ? "leaf" : "leaves");
  document_paragraph(document,
                     "Left maximizes and Right minimizes. A value outside a node's window is only a bound.");
}

static bool show_search(Report *report, AlphaBetaQuestion question) {
  Result result;
  bool ok = minimax_alphabeta(report->session, report->span, question,
                              report->options.full ? MOST_FULL_ROWS : MOST_ROWS, &result);
  if (ok) introduce(report, question, result.count);
  ok = ok && add_visits(report, question.position, &result.trace);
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
    if (!count.estimates) return show_search(report, question);
    if (count.nodes <= MOST_ROWS && question.depth <= MOST_SHALLOW_DEPTH) shallow = question.depth;
  }
  question.depth = shallow;
  return show_search(report, question);
}

/* ---- The searches that a query asks for ---- */

static Value ask_and_note(void *context, const Call *call) {
  SearchLog *log = context;
  Value answer = log->own.ask(log->own.context, call);
  AlphaBetaQuestion question;
  bool is_search = call->builtin == BUILTIN_ALPHABETA || call->builtin == BUILTIN_LEAVES;
  if (value_is_none(answer) || !is_search || !minimax_search_question(call, &question)) return answer;
  Value items[] = {question.position, call->arguments[1], value_of_number(question.alpha),
                   value_of_number(question.beta)};
  for (size_t i = 0; i < COUNT_OF(items); i++) value_retain(items[i]);
  Value search = tuple_of(items, COUNT_OF(items));
  if (log->searches.values.count <= MOST_FULL_TRACES) pool_add(&log->searches, search);
  value_release(search);
  return answer;
}

void search_log_start(SearchLog *log, Machine *machine) {
  *log = (SearchLog){.machine = machine, .own = machine->questions};
  machine->questions.ask = ask_and_note;
  machine->questions.context = log;
}

static bool show_searches(Report *report, const Values *searches) {
  size_t most = report->options.full ? MOST_FULL_TRACES : MOST_TRACES;
  for (size_t i = 0; i < searches->count && i < most; i++) {
    const Compound *arguments = value_compound(searches->items[i]);
    Call call = {report->machine, BUILTIN_ALPHABETA, arguments->items, arguments->count, report->span, NULL};
    AlphaBetaQuestion question;
    if (!minimax_search_question(&call, &question) || !show_search(report, question)) return false;
  }
  if (searches->count > most)
    document_note(report->document, "Only the first %zu searches are traced.", most);
  return true;
}

bool search_log_finish(SearchLog *log, Report *report) {
  log->machine->questions = log->own;
  bool ok = !report || show_searches(report, &log->searches.values);
  pool_free(&log->searches);
  return ok;
}

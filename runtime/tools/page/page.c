#include "runtime/tools/page/page.h"

#include "runtime/engine/hidden/hidden.h"
#include "runtime/host/embedded.h"

/* With its frame, a page then stays under 10 MB. A move takes some bytes at least, which bounds those too. */
enum { GRAPH_BYTES = 9500000, MOST_OUTCOMES = 1500000 };

/* ---- The data ---- */

static bool add_answer(Json *data, Report *report, Value subject) {
  Document *document = document_new();
  Buffer text = {0};
  bool solved = report_solve(report->session, report->span, subject, (ReportOptions){0}, document);
  heading_drop_advice(document);
  if (solved) render_text(&text, document, false);
  json_text(data, "answer", buffer_string(&text));
  buffer_free(&text);
  document_free(document);
  return solved;
}

static void warn(Report *report, const char *message, const char *help) {
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s", message);
  diagnostic_help(warning, "%s", help);
  ARRAY_PUSH(&report->machine->messages.warnings, warning);
}

static bool add_play(Json *data, Report *report, Value subject, size_t positions) {
  GraphLimits limits = {positions, MOST_OUTCOMES, .effort = USUAL_GRAPH_EFFORT,
                        .seconds = USUAL_GRAPH_SECONDS, .with_bias = true};
  SolvedGraph solved;
  bool ok = solved_graph_start(&solved, report, subject, limits) && add_answer(data, report, subject) &&
            solved_graph_evaluate(&solved, 0) && figures_add_thermograph(data, &solved) &&
            solved_graph_near_optimal(&solved) &&
            positions_add(json_object(data, "play"), &solved, GRAPH_BYTES);
  if (ok && !solved.complete)
    warn(report,
         document_format(report->document,
                         "not every position fits in the page, which has the %s nearest to optimal play",
                         report_counted(report, solved.count, "position")),
         document_format(report->document,
                         "for a page on which every move can be made, choose a smaller case with %s or %s",
                         machine_word(report->machine, ORMSC_WORD_DEFINE),
                         machine_word(report->machine, ORMSC_WORD_EXPRESSION)));
  solved_graph_free(&solved);
  return ok;
}

/* A little of optimal play is embedded, since a plot takes its axes from that. */
static bool add_live_play(Json *data, Report *report, Value subject, SolvedGraph **live) {
  GraphLimits limits = {
      .positions = 100, .outcomes = 10000, .effort = 100000, .seconds = 1, .with_bias = true};
  SolvedGraph *solved = *live = memory_zeroed(1, sizeof *solved);
  return solved_graph_start(solved, report, subject, limits) && solved_graph_evaluate(solved, 0) &&
         figures_add_thermograph(data, solved) && solved_graph_near_optimal(solved) &&
         positions_add_live(json_object(data, "play"), solved, solved->expanded.items, solved->count,
                            solved->count);
}

static bool add_data(Json *data, Report *report, Value subject, PageSettings settings) {
  const IrProgram *program = report->machine->program;
  settings.has_source &= heading_is_of_file(program, subject, settings);
  if (!heading_add(data, report, subject, settings)) return false;
  if (report->style.rounds) json_count(data, "digits", report->style.places);
  /* Not only its tests can give an exercise away: so can what they import, call and explain. */
  bool shows_source = settings.has_source && !settings.live && !program->test_count;
  json_text(data, "source", shows_source ? program->source->text : NULL);
  if (settings.has_source && program->test_count && !settings.live)
    warn(report, "the page leaves out the source, because the file has `test` blocks",
         "to show a model's source, keep it in a file without tests");
  if (position_has_secrets(subject))
    return secrets_add(data, report, subject, settings.positions) && add_answer(data, report, subject);
  if (subject_of(subject) == SUBJECT_MATRIX)
    return add_answer(data, report, subject) && figures_add_matrix(data, report, subject);
  return settings.live ? add_live_play(data, report, subject, settings.live)
                       : add_play(data, report, subject, settings.positions);
}

/* ---- The file ---- */

/* All of a model's text is inside the JSON. Without "<", nothing in it can end its <script> element. */
static void write_data(Buffer *out, const Json *data) {
  Buffer text = {0};
  json_write(&text, data);
  for (const char *at = text.bytes; *at; at++)
    buffer_add_bytes(out, *at == '<' ? "\\u003c" : at, *at == '<' ? 6 : 1);
  buffer_free(&text);
}

static void write_assets(Buffer *out, const char *suffix) {
  for (size_t i = 0; i < embedded_web.count; i++) {
    const EmbeddedFile *file = &embedded_web.files[i];
    const char *dot = strrchr(file->name, '.');
    if (dot && !strcmp(dot, suffix)) buffer_add(out, file->text);
  }
}

/* The frame has the marks {{.css}} and {{.js}}, for all files of that kind, and {{data}}. */
static void fill_frame(Buffer *out, const Json *data) {
  Buffer frame = {0};
  write_assets(&frame, ".html");
  char *rest = frame.bytes;
  for (char *mark; (mark = strstr(rest, "{{"));) {
    buffer_add_bytes(out, rest, (size_t)(mark - rest));
    rest = strstr(mark, "}}");
    *rest = '\0';
    rest += 2;
    if (mark[2] == '.')
      write_assets(out, mark + 2);
    else
      write_data(out, data);
  }
  buffer_add(out, rest);
  buffer_free(&frame);
}

bool page_write(Session *session, Span span, Value subject, PageSettings settings, Buffer *out) {
  Report report = report_start(session, span, (ReportOptions){0}, document_new());
  bool ok = add_data(report.document->fields, &report, subject, settings);
  parameters_add_decisions(report.document->fields, report.machine->program);
  if (ok && settings.live) parameters_add(report.document->fields, &report, subject);
  if (ok) fill_frame(out, report.document->fields);
  document_free(report.document);
  return ok;
}

/* ---- A live page's requests ---- */

/* Adds, once each, the positions that the moves of the first one lead to, and evaluates them. */
static bool add_successors(SolvedGraph *live, PositionIds *ids) {
  const PositionGraph *graph = &live->graph;
  PositionId from = ids->items[0];
  bool *is_added = memory_zeroed(graph->nodes.count, sizeof *is_added), ok = true;
  is_added[from] = true;
  MOVES_EACH (move, graph, from)
    LEAVES_EACH (leaf, graph_outcome(graph, move)) {
      if (!ok || is_added[leaf->first_part]) continue;
      is_added[leaf->first_part] = true;
      ARRAY_PUSH(ids, leaf->first_part);
      ok = solved_graph_evaluate(live, leaf->first_part);
    }
  free(is_added);
  return ok;
}

bool page_answer(SolvedGraph *live, const char *request, Buffer *out) {
  char *end;
  unsigned long long number = strtoull(request, &end, 10);
  if (end == request || *end || number >= live->graph.nodes.count) {
    machine_fail(live->graph.machine, (Span){0}, "the page asks for a position that it was never told of");
    return false;
  }
  PositionId id = (PositionId)number;
  PositionIds ids = {0};
  ARRAY_PUSH(&ids, id);
  Document *reply = document_new();
  bool ok = (live->graph.nodes.items[id].expanded || solved_graph_expand(live, id)) &&
            add_successors(live, &ids) && positions_add_live(reply->fields, live, ids.items, ids.count, 1);
  if (ok) json_write(out, reply->fields);
  document_free(reply);
  ARRAY_FREE(&ids);
  return ok;
}

void page_close(SolvedGraph *live) {
  if (live) solved_graph_free(live);
  free(live);
}

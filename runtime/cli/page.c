/* `ormsc page`. */
#include "runtime/report/page/page.h"
#include "runtime/cli/publish.h"

/* With its frame, a page then stays under 10 MB. A move takes some bytes at least, which bounds those too. */
enum { GRAPH_BYTES = 9500000, MOST_OUTCOMES = 1500000 };

static const char *name_without_folder(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static void warn_of_cut(Report *report, Tour tour) {
  Diagnostic *warning =
      diagnostic_new(SEVERITY_WARNING, (Span){0},
                     "not every position fits in the page, which has the %s nearest to optimal play",
                     report_counted(report, tour.count, "position"));
  diagnostic_help(warning, "for a page on which every move can be made, choose a smaller case with -D or -e");
  ARRAY_PUSH(&report->machine->warnings, warning);
}

/* More than the tests themselves can give an exercise away: so can what they import, call and explain. */
static bool may_show_source(const Workspace *workspace, Report *report) {
  if (workspace->is_data) return false;
  if (!workspace->program->test_count) return true;
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0},
                                       "the page leaves out the source, because the file has `test` blocks");
  diagnostic_help(warning, "to show a model's source, keep it in a file without tests");
  ARRAY_PUSH(&report->machine->warnings, warning);
  return false;
}

static bool make_page(Workspace *workspace, Report *report, Value subject, Buffer *out) {
  const Options *given = &workspace->invocation->options;
  PageOptions options = {.file_name = name_without_folder(given->operands.items[0]),
                         .source = workspace->is_data ? NULL : workspace->program->source,
                         .shows_source = may_show_source(workspace, report),
                         .limits = {.positions = given->positions,
                                    .outcomes = MOST_OUTCOMES,
                                    .effort = TOUR_USUAL_EFFORT,
                                    .seconds = TOUR_USUAL_SECONDS},
                         .graph_bytes = GRAPH_BYTES};
  Tour tour;
  if (!page_write(out, report, subject, options, &tour)) return false;
  if (!tour.complete) warn_of_cut(report, tour);
  return true;
}

Status command_page(Invocation *invocation) {
  return publish(invocation, make_page);
}

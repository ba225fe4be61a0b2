/* `ormsc graph`. */
#include "runtime/cli/publish.h"
#include "runtime/report/dot.h"

/* The first is about as much as anyone can read, and as Graphviz lays out in seconds. */
enum { READABLE_POSITIONS = 200, FULL_POSITIONS = 100000, ARROWS_FOR_EACH = 3 };

static void warn_of_cut(Report *report, TourLimits limits, Tour tour) {
  const char *reason = tour.too_hard ? "the next positions take too long to solve"
                                     : document_format(report->document, "it would have more than %s or %s",
                                                       report_counted(report, limits.positions, "position"),
                                                       report_counted(report, limits.outcomes, "arrow"));
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "the diagram is cut short: %s", reason);
  diagnostic_help(warning, "draw less with `--depth N` or `--optimal`%s",
                  report->options.full ? "" : ", or more with `--full`");
  ARRAY_PUSH(&report->machine->warnings, warning);
}

static bool draw(Workspace *workspace, Report *report, Value subject, Buffer *out) {
  const Options *options = &workspace->invocation->options;
  size_t most = options->full ? FULL_POSITIONS : READABLE_POSITIONS;
  TourLimits limits = {.positions = most,
                       .outcomes = ARROWS_FOR_EACH * most,
                       .depth = options->depth,
                       .effort = options->full ? 0 : TOUR_USUAL_EFFORT,
                       .seconds = options->full ? 0 : TOUR_USUAL_SECONDS};
  Playbook playbook;
  Tour tour;
  bool ok = playbook_start(&playbook, report->session, report->span, subject);
  playbook.optimal_only = options->optimal;
  ok = ok && tour_by_depth(&playbook, limits, &tour) && dot_write(out, report, &playbook, tour);
  if (ok && !tour.complete) warn_of_cut(report, limits, tour);
  playbook_free(&playbook);
  return ok;
}

Status command_graph(Invocation *invocation) {
  return publish(invocation, draw);
}

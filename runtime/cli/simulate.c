/* `ormsc simulate`: many runs of a policy or a match. */
#include "runtime/cli/matches.h"
#include "runtime/report/play/simulation.h"

static Status simulate(Workspace *workspace, Match *match) {
  const Options *options = &workspace->invocation->options;
  Simulation simulation;
  Document *document = console_new_document();
  bool ran =
      simulation_run(&simulation, match, (SimulationPlan){options->runs, options->steps, options->think});
  if (ran) report_simulation(match, &simulation, (ReportOptions){.full = options->full}, document);
  Status status = ran ? console_write_document(workspace->console, document) : workspace_fail(workspace);
  document_free(document);
  simulation_free(&simulation);
  return status;
}

Status command_simulate(Invocation *invocation) {
  return matches_run(invocation, false, simulate);
}

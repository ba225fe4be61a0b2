#include "runtime/cli/matches.h"

#include "runtime/query/play/agents.h"

static Status seat_and_use(Workspace *workspace, bool humans, Status (*use)(Workspace *, Match *)) {
  const Options *options = &workspace->invocation->options;
  Span span;
  Value start = workspace_subject(workspace, &span);
  if (value_is_none(start)) return workspace_fail(workspace);
  workspace->query = NULL;
  Match match;
  Lineup lineup = {options->policy, {options->left, options->right}, options->first, humans};
  bool seated = match_open(&match, workspace->session, span, start) && agents_seat(&match, lineup);
  Status status = seated ? use(workspace, &match) : workspace_fail(workspace);
  match_close(&match);
  value_release(start);
  return status;
}

Status matches_run(Invocation *invocation, bool humans, Status (*use)(Workspace *workspace, Match *match)) {
  Workspace workspace;
  Status status = workspace_open(&workspace, invocation, invocation->options.operands.items[0]);
  if (!status) status = seat_and_use(&workspace, humans, use);
  workspace_close(&workspace);
  return status;
}

/* `ormsc check`: loads each file and runs nothing. */
#include "runtime/cli/workspace.h"

/* A matrix game's mistakes show when its file is read. */
static Status check_data(Workspace *workspace) {
  workspace_start_session(workspace);
  Span span;
  Value game = workspace_subject(workspace, &span);
  if (value_is_none(game)) return workspace_fail(workspace);
  value_release(game);
  return STATUS_DONE;
}

static Status approve(Console *console, const char *path) {
  Document *document = console_new_document();
  document_verbatim(document, document_format(document, "%s: no errors found", path));
  json_text(document->fields, "kind", "checked");
  json_text(document->fields, "file", path);
  Status status = console_write_document(console, document);
  document_free(document);
  return status;
}

static Status check_file(Invocation *invocation, const char *path) {
  Workspace workspace;
  CompileOptions options = workspace_begin(&workspace, invocation, path);
  options.check_only = true;
  Status status = workspace_load(&workspace, &options);
  if (!status && workspace.is_data) status = check_data(&workspace);
  workspace_close(&workspace);
  return status ? status : approve(&invocation->console, path);
}

Status command_check(Invocation *invocation) {
  Status worst = STATUS_DONE;
  ARRAY_EACH (path, &invocation->options.operands) {
    Status status = check_file(invocation, *path);
    if (status > STATUS_ERROR) return status;
    if (status) worst = status;
  }
  return worst;
}

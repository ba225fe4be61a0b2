#include "runtime/cli/publish.h"

#include <string.h>
#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static Status deliver(Invocation *invocation, Buffer *contents) {
  const char *path = invocation->options.output;
  if (!path || !strcmp(path, "-")) return console_write(&invocation->console, contents);
  if (!is_same_file(path, invocation->options.operands.items[0]))
    return console_write_file(&invocation->console, path, contents);
  return console_fail(
      &invocation->console,
      diagnostic_new(SEVERITY_ERROR, (Span){0}, "cannot write %s: that is the model itself", path));
}

static Status make_and_deliver(Workspace *workspace, Publisher publisher) {
  Report report = {.session = workspace->session,
                   .machine = workspace->session->machine,
                   .options.full = workspace->invocation->options.full,
                   .document = document_new()};
  Value subject = workspace_subject(workspace, &report.span);
  Buffer contents = {0};
  bool made = !value_is_none(subject) && publisher(workspace, &report, subject, &contents) &&
              workspace_is_in_time(workspace);
  Status status = made ? deliver(workspace->invocation, &contents) : workspace_fail(workspace);
  buffer_free(&contents);
  value_release(subject);
  document_free(report.document);
  return status;
}

Status publish(Invocation *invocation, Publisher publisher) {
  Workspace workspace;
  Status status = workspace_open(&workspace, invocation, invocation->options.operands.items[0]);
  if (!status) status = make_and_deliver(&workspace, publisher);
  workspace_close(&workspace);
  return status;
}

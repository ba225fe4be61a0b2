/* `ormsc graph` and `ormsc page`, which each make one file of one position. After an error nothing is
 * written. */
#include "runtime/cli/workspace.h"

#include <string.h>
#include <sys/stat.h>

#include "runtime/tools/graph/graph.h"
#include "runtime/tools/page/page.h"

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

/* Frees the contents. */
static Status publish(Workspace *workspace, bool made, Buffer *contents) {
  Status status = made && workspace_is_in_time(workspace) ? deliver(workspace->invocation, contents)
                                                          : workspace_fail(workspace);
  buffer_free(contents);
  return status;
}

static Status draw_graph(Workspace *workspace, Span span, Value start) {
  const Options *options = &workspace->invocation->options;
  GraphSettings settings = {options->depth, options->optimal, options->full};
  Buffer dot = {0};
  return publish(workspace, graph_write(workspace->session, span, start, settings, &dot), &dot);
}

static Status make_page(Workspace *workspace, Span span, Value subject) {
  const Options *options = &workspace->invocation->options;
  const char *path = options->operands.items[0], *slash = strrchr(path, '/');
  PageSettings settings = {slash ? slash + 1 : path, !workspace->is_data, options->positions};
  Buffer html = {0};
  return publish(workspace, page_write(workspace->session, span, subject, settings, &html), &html);
}

Status command_graph(Invocation *invocation) {
  return workspace_use_subject(invocation, draw_graph);
}

Status command_page(Invocation *invocation) {
  return workspace_use_subject(invocation, make_page);
}

/* `ormsc play`, which carries lines to a dialogue and its documents back, and `ormsc simulate`. */
#include "runtime/cli/workspace.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#include "runtime/cli/prompt.h"
#include "runtime/host/system.h"
#include "runtime/tools/play/play.h"
#include "runtime/tools/simulate/simulate.h"

enum { FRESH_SEEDS = 1000000 };

typedef struct PlayLoop {
  Workspace *workspace;
  Prompt *prompt;
  bool needs_space; /* the last thing shown was no line of prose */
  bool was_interrupted;
} PlayLoop;

static Status write_blank_line(PlayLoop *loop) {
  Buffer line = {0};
  buffer_add_char(&line, '\n');
  loop->needs_space = false;
  return console_write(loop->workspace->console, &line);
}

/* Frees the document. If it is not complete, the machine's error follows what there is of it. */
static Status show(PlayLoop *loop, Document *document, bool is_complete) {
  Workspace *workspace = loop->workspace;
  Status status = STATUS_DONE;
  if (document->blocks.count) {
    if (loop->needs_space) status = write_blank_line(loop);
    if (!status) status = console_write_document(workspace->console, document);
    loop->needs_space = document->blocks.count > 1 || document->blocks.items->kind != BLOCK_PARAGRAPH;
  }
  document_free(document);
  workspace_show_warnings(workspace);
  return is_complete ? status : workspace_fail(workspace);
}

/* False at the end of input. The time that a human takes counts towards no limit, and is no progress to
 * report. */
static bool read_line(PlayLoop *loop, const char *prompt, const char **line) {
  loop->workspace->budget.started = INFINITY; /* the clock stands still */
  *line = prompt_read(loop->prompt, prompt);
  loop->workspace->budget.started = system_seconds();
  loop->workspace->progress_shown_at = 0;
  if (*line) return true;
  loop->was_interrupted = budget_interrupted;
  budget_interrupted = 0;
  return false;
}

static Status converse(PlayLoop *loop, Dialogue *dialogue) {
  Status status = STATUS_DONE;
  while (!status && !play_is_over(dialogue)) {
    const char *prompt = play_prompt(dialogue), *line = NULL;
    if (prompt && loop->needs_space) status = write_blank_line(loop);
    if (status || (prompt && !read_line(loop, prompt, &line))) break;
    Document *document = document_new();
    status = show(loop, document, play_step(dialogue, line, document));
  }
  if (status) return status;
  Document *document = document_new();
  loop->needs_space = true;
  return show(loop, document, play_conclude(dialogue, document));
}

static MatchSettings match_settings(const Options *options) {
  return (MatchSettings){
      options->policy, {options->left, options->right}, options->first, .seed = options->seed};
}

static Status play(Workspace *workspace, Span span, Value start) {
  const Options *options = &workspace->invocation->options;
  PlaySettings settings = {match_settings(options), options->think, options->steps};
  PlayLoop loop = {.workspace = workspace, .prompt = prompt_open(workspace->console)};
  Document *document = document_new();
  workspace->query = NULL;
  Dialogue *dialogue = play_open(workspace->session, span, start, settings, document);
  Status status = show(&loop, document, dialogue);
  if (!status) status = converse(&loop, dialogue);
  play_close(dialogue);
  prompt_close(loop.prompt);
  return !status && loop.was_interrupted ? STATUS_INTERRUPTED : status;
}

Status command_play(Invocation *invocation) {
  /* With a fixed seed, a person at a terminal would meet the same luck in every game. */
  if (!invocation->options.seed_given && isatty(STDIN_FILENO))
    invocation->options.seed = hash_join((uint64_t)time(NULL), (uint64_t)getpid()) % FRESH_SEEDS;
  return workspace_use_subject(invocation, play);
}

static Status run_simulation(Workspace *workspace, Span span, Value start) {
  const Options *options = &workspace->invocation->options;
  SimulateSettings settings = {match_settings(options), options->runs, options->steps, options->think,
                               options->full};
  Document *document = console_new_document();
  workspace->query = NULL;
  bool ran = simulate(workspace->session, span, start, settings, document);
  Status status = ran ? console_write_document(workspace->console, document) : workspace_fail(workspace);
  document_free(document);
  return status;
}

Status command_simulate(Invocation *invocation) {
  return workspace_use_subject(invocation, run_simulation);
}

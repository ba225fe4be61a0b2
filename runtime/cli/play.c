/* `ormsc play`: carries lines to a dialogue, and its documents back. */
#include <time.h>
#include <unistd.h>

#include <math.h>

#include "runtime/base/system.h"
#include "runtime/cli/matches.h"
#include "runtime/cli/prompt.h"
#include "runtime/report/play/dialogue.h"

enum { FRESH_SEEDS = 1000000 };

typedef struct Sitting {
  Workspace *workspace;
  Prompt *prompt;
  Dialogue dialogue;
  bool needs_space; /* the last thing shown was no line of prose */
  bool was_interrupted;
} Sitting;

static Status write_blank_line(Sitting *sitting) {
  Buffer line = {0};
  buffer_add_char(&line, '\n');
  sitting->needs_space = false;
  return console_write(sitting->workspace->console, &line);
}

/* Frees the document. If it is not complete, the machine's error follows what there is of it. */
static Status show(Sitting *sitting, Document *document, bool is_complete) {
  Workspace *workspace = sitting->workspace;
  Status status = STATUS_DONE;
  if (document->blocks.count) {
    if (sitting->needs_space) status = write_blank_line(sitting);
    if (!status) status = console_write_document(workspace->console, document);
    sitting->needs_space = document->blocks.count > 1 || document->blocks.items->kind != BLOCK_PARAGRAPH;
  }
  document_free(document);
  workspace_show_warnings(workspace);
  return is_complete ? status : workspace_fail(workspace);
}

/* The time that a human takes counts towards no limit, and is no progress to report. */
static void restart_clock(Workspace *workspace) {
  workspace->budget.started = system_seconds();
  workspace->progress_shown_at = 0;
}

static Status take_line(Sitting *sitting) {
  Status status = sitting->needs_space ? write_blank_line(sitting) : STATUS_DONE;
  if (status) return status;
  sitting->workspace->budget.started = INFINITY; /* the clock stands still */
  const char *line = prompt_read(sitting->prompt, dialogue_prompt(&sitting->dialogue));
  restart_clock(sitting->workspace);
  if (!line) {
    sitting->dialogue.is_over = true;
    sitting->was_interrupted = budget_interrupted;
    budget_interrupted = 0;
    return STATUS_DONE;
  }
  Document *document = document_new();
  return show(sitting, document, dialogue_answer(&sitting->dialogue, line, document));
}

static Status take_turn(Sitting *sitting) {
  if (dialogue_awaits_line(&sitting->dialogue)) return take_line(sitting);
  Document *document = document_new();
  return show(sitting, document, dialogue_go_on(&sitting->dialogue, document));
}

static bool names_solver(const char *player) {
  return player && strcmp(player, "optimal") == 0;
}

static Status play(Workspace *workspace, Match *match) {
  const Options *options = &workspace->invocation->options;
  DialogueSettings settings = {options->think, options->steps,
                               names_solver(options->left) || names_solver(options->right)};
  Sitting sitting = {.workspace = workspace, .prompt = prompt_open(workspace->console)};
  Document *document = document_new();
  Status status = show(&sitting, document, dialogue_open(&sitting.dialogue, match, settings, document));
  while (!status && !sitting.dialogue.is_over) status = take_turn(&sitting);
  if (!status) {
    document = document_new();
    sitting.needs_space = true;
    status = show(&sitting, document, dialogue_conclude(&sitting.dialogue, document));
  }
  dialogue_close(&sitting.dialogue);
  prompt_close(sitting.prompt);
  return !status && sitting.was_interrupted ? STATUS_INTERRUPTED : status;
}

Status command_play(Invocation *invocation) {
  /* Someone at a terminal would soon learn the dice by heart. */
  if (!invocation->options.seed_given && isatty(STDIN_FILENO))
    invocation->options.seed = hash_join((uint64_t)time(NULL), (uint64_t)getpid()) % FRESH_SEEDS;
  return matches_run(invocation, true, play);
}

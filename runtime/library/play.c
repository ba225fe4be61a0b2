/* ormsc_play(): carries a human's lines to a dialogue, and its documents back. */
#include "runtime/library/context.h"

#include <math.h>

#include "runtime/tools/play/play.h"

typedef struct PlayLoop {
  Ormsc *ormsc;
  bool needs_space; /* the last thing shown was not a line of prose */
  bool was_cancelled;
} PlayLoop;

/* Frees the document. If it is not complete, the machine's error follows what there is of it. */
static OrmscStatus show(PlayLoop *loop, Document *document, bool is_complete) {
  OrmscStatus status = ORMSC_DONE;
  if (document->blocks.count) {
    OrmscOutput output = {.stands_apart = loop->needs_space};
    loop->needs_space = document->blocks.count > 1 || document->blocks.items->kind != BLOCK_PARAGRAPH;
    status = output_document(loop->ormsc, output, document);
  } else {
    document_free(document);
  }
  context_show_warnings(loop->ormsc);
  return is_complete ? status : context_fail(loop->ormsc);
}

/* NULL at the end of input. The clock stands still while a human thinks. A cancellation meanwhile ends the
   play, but leaves time for its review. */
static const char *read_line(PlayLoop *loop, const char *prompt) {
  Ormsc *ormsc = loop->ormsc;
  ormsc->budget.started = INFINITY;
  const char *line =
      ormsc->options->read_line ? ormsc->options->read_line(ormsc->options->user, prompt) : NULL;
  ormsc->budget.started = budget_now(&ormsc->budget);
  ormsc->progress_shown_at = 0;
  loop->needs_space = false;
  if (!line) loop->was_cancelled = atomic_exchange(&ormsc->cancelled, false);
  return line;
}

static OrmscStatus converse(PlayLoop *loop, Dialogue *dialogue) {
  OrmscStatus status = ORMSC_DONE;
  while (!status && !play_is_over(dialogue)) {
    const char *prompt = play_prompt(dialogue), *line = NULL;
    if (prompt && loop->needs_space)
      status = output_send(loop->ormsc, (OrmscOutput){.text = "", .stands_apart = true});
    if (status || (prompt && !(line = read_line(loop, prompt)))) break;
    Document *document = document_new();
    status = show(loop, document, play_step(dialogue, line, document));
  }
  if (status) return status;
  Document *document = document_new();
  loop->needs_space = true;
  return show(loop, document, play_conclude(dialogue, document));
}

static OrmscStatus play(Ormsc *ormsc, Span span, Value start) {
  PlayLoop loop = {.ormsc = ormsc};
  Document *document = document_new();
  ormsc->query = NULL;
  Dialogue *dialogue = play_open(ormsc->session, span, start, subject_options(ormsc), document);
  OrmscStatus status = show(&loop, document, dialogue);
  if (!status) status = converse(&loop, dialogue);
  play_close(dialogue);
  return !status && loop.was_cancelled ? ORMSC_CANCELLED : status;
}

OrmscStatus ormsc_play(Ormsc *ormsc, const char *path, const char *text) {
  return subject_run(ormsc, path, text, play);
}

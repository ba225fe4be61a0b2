/* The inside of a context. A public function that works on a program hands its work to context_run(). The
   work uses the session, and if that fails it returns context_fail(). */
#ifndef ORMSC_RUNTIME_LIBRARY_CONTEXT_H
#define ORMSC_RUNTIME_LIBRARY_CONTEXT_H

#include "include/ormsc.h"
#include "lang/compile.h"
#include "runtime/engine/session.h"
#include "runtime/library/profile.h"
#include "runtime/report/document.h"
#include "support/words.h"

/* `span` is where the subject is written. */
typedef OrmscStatus SubjectTool(Ormsc *ormsc, Span span, Value subject);

struct Ormsc {
  const OrmscHost *host;
  const OrmscOptions *options;
  struct Grader *grader;    /* from ormsc_grade_begin() to ormsc_grade_end() */
  struct LspServer *server; /* from the first ormsc_serve() on */

  /* The call under way. */
  SubjectTool *tool;
  Budget budget;
  size_t stack_bytes;
  MemoryGuard outer_guard; /* the caller's */
  void *reserve;           /* memory for the last message */
  double progress_shown_at;

  /* The program that is open. */
  const char *path;
  Arena arena;
  const IrProgram *program;
  Session *session;
  const IrQuery *query; /* the one being answered, for a note on errors; may be NULL */
  Profile profile;
  bool showed_working; /* after the result of the last one */
  bool has_shown_result;
  bool has_opened_handout, warned_of_characters;
  bool is_data;                  /* the file holds a game's data, and the program was written for it */
  bool warned_of_fractions;      /* in CSV */
  struct Stepper *stepper;       /* after ormsc_start() */
  struct SolvedGraph *live_page; /* after ormsc_page(), under the option `live` */

  /* Shared with other threads. */
  atomic_bool cancelled, is_reading;
  _Atomic(Session *) watchable; /* see limits.c */
  bool is_watchable;
};

/* ---- context.c ---- */

/* Does the work on the host's stack, with a new time limit and under the memory guard. */
OrmscStatus context_call(Ormsc *ormsc, OrmscStatus (*work)(Ormsc *ormsc, void *argument), void *argument);
/* One call that opens a program, does the work unless that fails, and closes the program unless it is being
   stepped through or played on a live page. */
OrmscStatus context_run(Ormsc *ormsc, const char *path, const char *text, OrmscStatus (*work)(Ormsc *ormsc));

/* The steps of that. The first closes any earlier program, and gives the usual options for the second. */
CompileOptions context_begin(Ormsc *ormsc, const char *path, const char *text);
bool context_compile(Ormsc *ormsc, const CompileOptions *options, Diagnostics *problems);
void context_start_session(Ormsc *ormsc);
/* Hands on the remaining warnings and the statistics, and frees the program. */
void context_end(Ormsc *ormsc);

/* Hands on the warnings that the machine has gathered. */
void context_show_warnings(Ormsc *ormsc);
/* Hands on the machine's error, and gives the status that goes with it. */
OrmscStatus context_fail(Ormsc *ormsc);
/* The same for any error, which it frees. It reads nothing that the session changes. */
OrmscStatus context_fail_with(Ormsc *ormsc, Diagnostic *error, Overrun overrun);
/* Before a result is handed on. False, with the error in the machine, if the last step of its work outlasted
   the time limit or was cancelled. */
bool context_is_in_time(Ormsc *ormsc);

/* ---- output.c, statistics.c: to the listener ---- */

OrmscStatus output_send(Ormsc *ormsc, OrmscOutput output);
/* A document whose fields begin as every JSON object does. */
Document *output_new_document(void);
/* Completes `output` from the document, which it frees, and sends it. */
OrmscStatus output_document(Ormsc *ormsc, OrmscOutput output, Document *document);
/* These two free the diagnostics. The first gives ORMSC_ERROR. */
OrmscStatus output_message(Ormsc *ormsc, Diagnostic *diagnostic);
void output_messages(Ormsc *ormsc, Diagnostics *diagnostics);
OrmscPlace place_of(Span span);
void statistics_show(Ormsc *ormsc);

#define PLACELESS_ERROR(...) diagnostic_new(SEVERITY_ERROR, (Span){0}, __VA_ARGS__)

/* ---- incumbent.c ---- */

/* "best 412, bound 398, ", or as much of that as is known. */
const char *incumbent_progress(Ormsc *ormsc, Document *texts);
/* Drops the session's incumbent, after handing it on if the budget has run out. The machine has no error. */
void incumbent_show(Ormsc *ormsc);

/* ---- handout.c: results in LaTeX and HTML ---- */

bool handout_is_wanted(const OrmscOptions *options);
/* Whether all of a call's results make one file. */
bool handout_is_whole(const OrmscOptions *options);
void handout_write(Ormsc *ormsc, Buffer *out, const Document *document);
/* Ends that file, if it was begun. */
OrmscStatus handout_close(Ormsc *ormsc);

/* ---- limits.c ---- */

/* At the two ends of a call. */
void limits_start(Ormsc *ormsc);
void limits_stop(Ormsc *ormsc);
/* A new budget. An open session keeps its counts of work. */
void limits_renew(Ormsc *ormsc);
/* Whether a watchdog may look at the session. */
void limits_set_watchable(Ormsc *ormsc, bool is_watchable);

/* ---- subject.c, step.c, grade.c, class.c ---- */

/* What to play, draw or simulate. `span` is where it is written. VALUE_NONE on an error, which is left in the
   machine. */
Value subject_find(Ormsc *ormsc, Span *span);
/* context_run() for a tool that works on that. */
OrmscStatus subject_run(Ormsc *ormsc, const char *path, const char *text, SubjectTool *tool);
/* Hands on a tool's text if it was `made`, and else the machine's error. It frees the text. */
OrmscStatus subject_publish(Ormsc *ormsc, const char *kind, bool made, Buffer *contents);
/* The options, with the defaults in the place of zeros. */
OrmscOptions subject_options(const Ormsc *ormsc);

struct Gradebook *grader_book(struct Grader *grader);
const char *grader_exercise(const struct Grader *grader);
/* The results of ormsc_grade_end(). */
OrmscStatus class_send_marks(Ormsc *ormsc);

/* ---- seal.c ---- */

/* Settles each student's own values, from the exercise that is open and the options. */
struct Personal;
OrmscStatus personal_settle(Ormsc *ormsc, Arena *arena, struct Personal *personal);

/* Both take NULL. */
void stepper_free(struct Stepper *stepper);
void grader_free(struct Grader *grader);

#endif

/* ormsc as a library. The `ormsc` command uses nothing else. docs/library.md has a whole program.

     OrmscOptions options = {.listen = show};
     Ormsc *ormsc = ormsc_open(NULL, &options);
     OrmscStatus status = ormsc_run(ormsc, "sum.orms", "print 1/2 + 1/3");
     ormsc_close(ormsc);

   Output. The library never prints, and installs no signal handlers. Results, warnings and errors are handed
   to the listener as they arise. All text is UTF-8.

   Threads. A context serves one thread at a time, and separate contexts may work side by side. Only the
   functions under "From another thread" may be called during a call. The default host does the work, and so
   calls the listener, in a thread with a large stack, while the caller waits.

   Memory. Reaching `memory_limit`, which counts the whole process, is normally an ordinary error. But GMP
   cannot be told that an allocation has failed. So if the system refuses one, or a single one would go far
   past the limit, the call cannot return: the listener gets the error, and then the host's `end` is called.
   To see GMP's allocations, ormsc_open() sets GMP's memory functions to ones built on malloc().

   Faults. If one of the library's checks of its own reasoning fails, it calls abort() rather than give a
   wrong answer. A program that must outlive these two should work in a child process, as `ormsc grade` does.
 */
#ifndef ORMSC_H
#define ORMSC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORMSC_VERSION "0.1.0" /* the Makefile reads this line */
#define ORMSC_JSON_FORMAT 1   /* it changes when a JSON field is removed or changes its meaning */

/* The numbers are the command's exit statuses. */
typedef enum OrmscStatus {
  ORMSC_DONE = 0,
  ORMSC_FAILED = 1, /* an `assert` or a test */
  ORMSC_ERROR = 2,
  ORMSC_LIMIT = 3,  /* of time or memory */
  ORMSC_FAULT = 70, /* of ormsc itself */
  ORMSC_CANCELLED = 130,
  ORMSC_STOPPED = 141, /* for a listener that wants no more */
} OrmscStatus;

/* What a user is told of ORMSC_FAULT. */
#define ORMSC_FAULT_MESSAGE "this is a fault of ormsc"
#define ORMSC_FAULT_HELP                                                                                     \
  "please report it to those who maintain ormsc, with this message, your command and your files"

/* ---- The host: all that the library knows of the machine ---- */

/* The files may be on a disk, in a browser's memory or in an editor. */
typedef struct OrmscFiles {
  /* Gives NULL and the file's bytes, from malloc(), or else a static text to follow "cannot read FILE: ". Two
     of those get advice: "there is no such file" and, beyond `limit` bytes, "it is too large". */
  const char *(*read)(void *context, const char *path, size_t limit, char **bytes, size_t *length);
  /* The file's canonical path, without `..` or links, from malloc(). NULL if there is no such file. */
  char *(*resolve)(void *context, const char *path);
  void *context;
} OrmscFiles;

/* Turns a model's C into machine code in the background. Without one, large models are solved more slowly. */
typedef struct OrmscCompiler {
  void *(*start)(const char *source);           /* gives a job, or NULL */
  bool (*is_done)(void *job, int milliseconds); /* waits at most so long */
  const char *(*load)(void *job);               /* once it is done: NULL, or a static reason */
  void *(*find)(void *job, const char *name);   /* once it is loaded: a function, or NULL */
  void (*release)(void *job);                   /* at any stage */
} OrmscCompiler;

/* For large searches. The work that a thread is given calls nothing of the host's, and allocates nothing. */
typedef struct OrmscThreads {
  size_t (*cores)(void); /* that this process may use */
  /* Gives a thread with ORMSC_THREAD_STACK bytes of stack, or NULL. */
  void *(*start)(void (*work)(void *argument), void *argument);
  void (*join)(void *thread); /* waits for its end, and releases it */
} OrmscThreads;

#define ORMSC_THREAD_STACK ((size_t)8 << 20)

typedef enum OrmscClock { ORMSC_CLOCK_WALL, ORMSC_CLOCK_PROCESSOR } OrmscClock;
typedef enum OrmscMemory { ORMSC_MEMORY_USED, ORMSC_MEMORY_PEAK, ORMSC_MEMORY_AVAILABLE } OrmscMemory;
typedef int OrmscWork(void *argument, size_t stack_bytes);

/* What a message may advise its reader to use. Most are members of OrmscOptions. */
typedef enum OrmscWord {
  ORMSC_WORD_DEFINE,
  ORMSC_WORD_EXPRESSION,
  ORMSC_WORD_TIME_LIMIT,
  ORMSC_WORD_MEMORY_LIMIT,
  ORMSC_WORD_METHOD,
  ORMSC_WORD_VERIFY,
  ORMSC_WORD_NATIVE,
  ORMSC_WORD_FULL,
  ORMSC_WORD_EXPLAIN,
  ORMSC_WORD_TABLEAUX,
  ORMSC_WORD_START,
  ORMSC_WORD_POLICY,
  ORMSC_WORD_LEFT,
  ORMSC_WORD_RIGHT,
  ORMSC_WORD_FIRST,
  ORMSC_WORD_SEED,
  ORMSC_WORD_STEPS,
  ORMSC_WORD_PATIENCE,
  ORMSC_WORD_DEPTH,
  ORMSC_WORD_OPTIMAL,
  ORMSC_WORD_ALLOW,
  ORMSC_WORD_PAGE,          /* the tool */
  ORMSC_WORD_EXAMPLES,      /* the tool */
  ORMSC_WORD_EXAMPLES_NOTE, /* a sentence on how to use an example */
  ORMSC_WORD_DIGITS,
  ORMSC_WORD_WITHIN,
  ORMSC_WORD_COUNT,
} OrmscWord;

/* Any function may be NULL. A zeroed host has no files, compiler or threads, its clock stands still, it does
   not count memory, and it works on the caller's stack, of which it takes up to 512 KB. */
typedef struct OrmscHost {
  OrmscFiles files;
  OrmscCompiler compiler;
  OrmscThreads threads;                               /* all three functions, or none */
  void *context;                                      /* for the functions below */
  double (*seconds)(void *context, OrmscClock clock); /* it never goes back */
  size_t (*memory)(void *context, OrmscMemory which); /* in bytes; it must not allocate */
  void (*trim)(void *context);                        /* hands freed memory back to the system */
  /* Gives what `work` gives, having run it on a stack that is large enough for deep recursion. */
  int (*with_stack)(void *context, OrmscWork *work, void *argument);
  /* Ends the process when memory has run out: see above. If it returns, or is NULL, abort() is called. */
  void (*end)(void *context, OrmscStatus status);
  /* How the user knows each setting, such as "--full". NULL stands for plain words, such as "option full". */
  const char *words[ORMSC_WORD_COUNT];
} OrmscHost;

/* The operating system's. Its file "-" is standard input. Copy it to change a part. */
extern const OrmscHost ORMSC_DEFAULT_HOST;

/* ---- Output ---- */

typedef struct OrmscPlace {
  const char *file;    /* NULL for no place */
  size_t line, column; /* from 1; columns count characters */
  size_t start, end;   /* in bytes of the text, once it is in UTF-8 and its lines end in a plain "\n" */
} OrmscPlace;

typedef enum OrmscRole {
  ORMSC_IS_RESULT,
  ORMSC_IS_WARNING,
  ORMSC_IS_ERROR,
  ORMSC_IS_STATISTICS,
  ORMSC_IS_PROGRESS, /* a line without its end, a few times a second once a call has taken a second */
  ORMSC_IS_COMMENT,  /* this and the next two come from ormsc_analyze() */
  ORMSC_IS_NAME,
  ORMSC_IS_VISIBLE,
} OrmscRole;

/* It lasts until the listener returns. What does not apply is NULL. */
typedef struct OrmscOutput {
  OrmscRole role;
  const char *kind;  /* as in JSON: "model", "matrix", "values"...; of a name, "param", "function"... */
  const char *value; /* a result's exact value, such as "16/7"; a message's sentence; a name */
  /* Bounds on the value that a `solve` found. They are equal when it is exact. */
  const char *lower, *upper;
  OrmscPlace place;    /* of the query, the mistake or the name */
  OrmscPlace declared; /* of a name's declaration */
  const char *text;    /* all of it, in whole lines. A result is in the chosen format */
  const char *json;    /* a line, under the option `json`. Then only warnings and errors have `text` too */
  bool stands_apart;   /* a blank line should come before it */
} OrmscOutput;

/* ---- Options. Zero is the default of each; docs/commands.md says more, under the flags' names ---- */

typedef enum OrmscFormat { ORMSC_TEXT, ORMSC_LATEX, ORMSC_CSV, ORMSC_HTML } OrmscFormat;
typedef enum OrmscMarks {
  ORMSC_MARKS_TEXT,
  ORMSC_MARKS_CSV,
  ORMSC_MARKS_GRADESCOPE,
  ORMSC_MARKS_JUNIT,
  ORMSC_MARKS_CANVAS, /* these two need a roster */
  ORMSC_MARKS_MOODLE
} OrmscMarks;

/* When Gradescope shows a student the scores of hidden tests. */
typedef enum OrmscShowHidden {
  ORMSC_SHOW_NOW,
  ORMSC_SHOW_WHEN_DUE,
  ORMSC_SHOW_WHEN_PUBLISHED,
  ORMSC_SHOW_NEVER
} OrmscShowHidden;

typedef enum OrmscNative {
  ORMSC_NATIVE_AUTO,
  ORMSC_NATIVE_ALWAYS, /* compile after the first state, and wait for it */
  ORMSC_NATIVE_NEVER,
  ORMSC_NATIVE_CHECK, /* as always; also run the evaluator on every state, and fail where the two differ */
} OrmscNative;

/* The heuristics of `search` that can be switched off. */
enum {
  ORMSC_WITHOUT_DEEPENING = 1,
  ORMSC_WITHOUT_HISTORY = 2,
  ORMSC_WITHOUT_ASPIRATION = 4,
  ORMSC_WITHOUT_MINIMAL = 8
};

#define ORMSC_DEFAULT_PATIENCE 3
#define ORMSC_DEFAULT_RUNS 1000
#define ORMSC_DEFAULT_POSITIONS 200000

typedef struct OrmscTexts {
  const char *const *items;
  size_t count;
} OrmscTexts;

typedef struct OrmscOptions {
  /* If it gives another status than ORMSC_DONE for a result, the call ends with that. */
  OrmscStatus (*listen)(void *user, const OrmscOutput *output);
  /* For ormsc_play(): a human's line, which must last until the next. NULL ends the play. */
  const char *(*read_line)(void *user, const char *prompt);
  void *user;

  OrmscTexts defines;     /* values for params, each as "n=10" */
  OrmscTexts expressions; /* they replace the file's queries */
  double time_limit;      /* in seconds, for each call; none by default */
  uint64_t memory_limit;  /* in bytes; 80% of what is available by default */

  /* Output */
  OrmscFormat format;
  bool standalone; /* LaTeX is a whole document, as HTML always is: a call's first result opens it, and a last
 one, of the kind "end", closes it */
  bool json;
  bool color_results, color_messages;
  bool full;      /* nothing is shortened */
  bool explain;   /* show the work */
  bool worksheet; /* show the work, with blanks for the answers; JSON is not affected */
  bool tableaux;  /* show the simplex method on a matrix game */
  bool statistics;
  bool rounds; /* results show each fraction to `digits` decimal places */
  uint64_t digits;
  uint64_t width; /* the columns of a terminal, for text; by default reports take 100, and a `table` all it
                     needs */

  /* Solving */
  const char *method;       /* such as "dijkstra" */
  const char *start_policy; /* by name: the work shows policy iteration from it */
  bool verify;              /* also solve without `bound`, `symmetry` and `known`, and compare */
  bool no_optimize;         /* every expression is evaluated where it is written */
  bool eager;               /* what is meant for large models serves small ones too */
  unsigned search_without;
  OrmscNative native;
  double within; /* if positive, the value of a model may be this far from the exact one */
  uint64_t jobs; /* how many cores a solver may use; 0 for every one */

  /* Playing. A player is "optimal", "random", "human", a policy's name, "search:DEPTH",
     "search:DEPTH:random", "mcts:PLAYOUTS", "q-learning:EPISODES", or the label of a matrix game's row or
     column. */
  const char *policy;     /* the player of a model */
  const char *players[2]; /* Left and Right */
  const char *first;      /* "left" or "right" */
  uint64_t seed;
  uint64_t runs;       /* of a simulation */
  uint64_t most_steps; /* of a run, or of a match without humans */
  double patience;     /* the seconds allowed for a hint or an exact value that play can do without */

  /* Drawing */
  uint64_t depth;     /* of a graph, in moves from the start */
  bool optimal_only;  /* a graph leaves other moves out */
  uint64_t positions; /* the most that a page embeds */
  bool live;          /* a page embeds few, and asks for others: see ormsc_page_more() */

  /* Grading */
  OrmscMarks marks;
  OrmscTexts allowed; /* the files that an answer may read or import */
  bool partial;       /* a mistake in one declaration of an answer fails only the tests that need it */
  bool reveal;        /* hidden tests get their names and feedback, for the instructor */
  OrmscShowHidden show_hidden;
  const char *roster;     /* the file of the class's students */
  const char *column;     /* the assignment's name in the course system */
  const char *starter;    /* the file that was handed out; by default, starter.orms beside the exercise */
  bool feedback, summary; /* further results: see ormsc_grade_end() */
  const char *secret;     /* the file of the course's secret, from which students get their own values */
  const char *student;    /* the id of the one student, in place of a roster */
} OrmscOptions;

/* ---- A context ---- */

typedef struct Ormsc Ormsc;

/* NULL is the default host. Both must outlive the context. The options may be changed between calls, but a
   position that is being stepped through keeps using the `method` that it started with. */
Ormsc *ormsc_open(const OrmscHost *host, const OrmscOptions *options);
void ormsc_close(Ormsc *ormsc);

/* Hands the listener a warning or an error of the caller's own, in the form of all others. `help` may be
   NULL. The listener itself may call this. */
void ormsc_report(Ormsc *ormsc, OrmscRole role, const char *message, const char *help);

/* ---- Programs ----

   Each function reads the file `path`, or takes `text` for its contents unless that is NULL. A .csv, .tsv or
   .nfg file is a matrix game, and is always read. Whatever goes wrong is also told to the listener. */

/* Answers the queries in order, a result for each, and stops at the first that fails. */
OrmscStatus ormsc_run(Ormsc *ormsc, const char *path, const char *text);
/* Finds every mistake that can be found without running. */
OrmscStatus ormsc_check(Ormsc *ormsc, const char *path, const char *text);
/* For editors. It checks, and then, even after errors, tells each comment, each name where it is written, and
   each declaration that is visible at the offset. An unknown name has no `kind`. */
OrmscStatus ormsc_analyze(Ormsc *ormsc, const char *path, const char *text, size_t offset);

/* These work on one position: the one expression, else that of the first `solve`, else the last model. */
OrmscStatus ormsc_play(Ormsc *ormsc, const char *path, const char *text); /* a dialogue, which has no JSON */
OrmscStatus ormsc_simulate(Ormsc *ormsc, const char *path, const char *text);
OrmscStatus ormsc_graph(Ormsc *ormsc, const char *path, const char *text); /* one result, in Graphviz's DOT */
OrmscStatus ormsc_page(Ormsc *ormsc, const char *path, const char *text);  /* one result, in HTML */

/* A live page is shown in a frame, and posts {ormsc: "expand", request} to the frame's parent. The parent
   hands the request to this, and posts back {ormsc: "expanded", reply} with the one result, or {ormsc:
   "expanded", error}. The page's program stays open until the context reads another or is closed. */
OrmscStatus ormsc_page_more(Ormsc *ormsc, const char *request);

/* ---- Editing. Neither function runs anything, or closes a program that is open ---- */

/* The one result is the file's text in the usual layout. Its kind is "unchanged" if the file has that
   already, and otherwise "formatted". A mistake of syntax is an error. */
OrmscStatus ormsc_format(Ormsc *ormsc, const char *path, const char *text);
/* Takes one message of the Language Server Protocol, without its header. Each reply or notification is a
   result of the kind "message", in `json`; so is the refusal of a bad message. The context keeps the open
   documents, and imports are looked for among them first. After `exit` it gives ORMSC_STOPPED, or
   ORMSC_FAILED if there was no `shutdown`. */
OrmscStatus ormsc_serve(Ormsc *ormsc, const char *message);

/* ---- Stepping through that position ---- */

/* Its texts last until the next call. A game's totals are Left's payoffs: 1 or -1 where there is only a
 * winner. */
typedef struct OrmscPosition {
  const char *text;  /* such as "Pub(a = 3, b = 0)" */
  const char *total; /* gathered so far */
  bool has_ended;
  bool right_moves; /* else Left does, or a model's one player */
  OrmscTexts decisions;
  /* Only from ormsc_advise(), where play has not ended. */
  const char *value; /* the total that optimal play from here comes to */
  size_t best;       /* an optimal one among the decisions */
} OrmscPosition;

/* The program stays open, with all that is learnt of it, until the context reads another or is closed. After
   an error in the other two, such as a limit, the position is as it was; `position` is then zeroed. */
OrmscStatus ormsc_start(Ormsc *ormsc, const char *path, const char *text, OrmscPosition *position);
/* Takes one of the decisions, counted from 0. Chance then draws, starting from the option `seed`. */
OrmscStatus ormsc_take(Ormsc *ormsc, size_t decision, OrmscPosition *position);
OrmscStatus ormsc_advise(Ormsc *ormsc, OrmscPosition *position);

/* ---- Grading ----

   Begin, add one answer or more, run and record each job once, and end. Job number `answer * test_count +
   test` is one test of one answer. Running is apart from recording so that it can be done in a child process.
 */

typedef enum OrmscJobEnd {
  ORMSC_JOB_REPLIED,
  ORMSC_JOB_OUT_OF_TIME,
  ORMSC_JOB_OUT_OF_MEMORY,
  ORMSC_JOB_FAULT,
  ORMSC_JOB_VANISHED,
} OrmscJobEnd;

OrmscStatus ormsc_grade_begin(Ormsc *ormsc, const char *exercise, size_t *test_count);
/* `refusal` is NULL, or the reason why this file is not to be read. */
void ormsc_grade_add(Ormsc *ormsc, const char *answer, const char *refusal);
/* Instead of adding answers, offer every file that was handed in, and then collect once. That finds the
   answers among them, and their students in the roster. `top` is where the path goes on inside the folder or
   archive that the user named, or ORMSC_NAMED if they named the file itself. */
#define ORMSC_NAMED SIZE_MAX
void ormsc_grade_offer(Ormsc *ormsc, const char *path, size_t top, const char *refusal);
OrmscStatus ormsc_grade_collect(Ormsc *ormsc, size_t *answer_count);
/* Gives the job's reply, which is bytes to pass on and then free(). */
char *ormsc_grade_run(Ormsc *ormsc, size_t job, size_t *length);
/* `reply` is read only after ORMSC_JOB_REPLIED. */
void ormsc_grade_record(Ormsc *ormsc, size_t job, OrmscJobEnd end, const char *reply);
/* The marks are the last result. Before it, if the options ask, come one of the kind "feedback" for each
   student, whose `value` is a name for its file, and a "summary" in HTML. */
OrmscStatus ormsc_grade_end(Ormsc *ormsc);

/* The result is a sealed exercise, which ormsc_grade_begin() takes as it does the exercise. Under `roster`
   there is one for each student, whose `value` is a name for its file, without an ending. */
OrmscStatus ormsc_seal(Ormsc *ormsc, const char *exercise);
/* Likewise, but a result is the JSON that makes a handout of the playground: see docs/self-check.md. */
OrmscStatus ormsc_handout(Ormsc *ormsc, const char *exercise);

/* ---- The built-in examples ---- */

/* The one result is that example's source, or with NULL the list of them. */
OrmscStatus ormsc_examples(Ormsc *ormsc, const char *name);
/* Such as "hanoi". NULL after the last. */
const char *ormsc_example_name(size_t index);

/* ---- From another thread. The first two are also safe in a signal handler ---- */

/* The call under way, or else the next one, soon ends with ORMSC_CANCELLED, unless it has nothing left to
   solve. Gives false if a program is being read just now, which cannot be interrupted. */
bool ormsc_cancel(Ormsc *ormsc);
/* It is false again once that call has returned. */
bool ormsc_is_cancelled(const Ormsc *ormsc);

/* For a watchdog, as one step with numbers of millions of digits can outlast a time limit or a cancellation
   by far. If the work has yet to notice one, this gives the seconds of processor time to allow it; else 0. */
double ormsc_grace(Ormsc *ormsc);
/* If the work has still not noticed, this tells the listener the error, in the calling thread, and gives its
   status; the caller must then end the process. Otherwise it gives ORMSC_DONE. */
OrmscStatus ormsc_abandon(Ormsc *ormsc);

#ifdef __cplusplus
}
#endif

#endif

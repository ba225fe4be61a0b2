/* What `solve` says. report_solve() has the engine solve the subject, and the report for its kind reads the
   Solution and fills the document: blocks for people, and the fields `kind`, `value` and more for --json.

   The text of the helpers here lives as long as the document. They shorten what is long unless --full is
   given, and the report then ends with a note that names the flag. JSON fields are never shortened. */
#ifndef ORMSC_RUNTIME_REPORT_REPORT_H
#define ORMSC_RUNTIME_REPORT_REPORT_H

#include "runtime/engine/subject.h"
#include "runtime/report/picture.h"

typedef struct ReportOptions {
  bool full;     /* --full */
  bool explain;  /* --explain: show the work too */
  bool tableaux; /* --tableaux: of the simplex method, for a matrix game */
  bool json;     /* only the fields will be written; without it, only the blocks, so either may be skipped,
                    apart from the fields `kind` and `value` */
} ReportOptions;

typedef struct Report {
  Session *session;
  Machine *machine;
  Span span; /* of the expression after `solve` */
  ReportOptions options;
  Document *document;
  NumberStyle style;
  BoardSize board;
  bool rounds_alike; /* some number of a model's tables is rounded, so all are: see totals_fit_style() */
  bool shortened;    /* set it when you leave out something that --full would show */
} Report;

Report report_start(Session *session, Span span, ReportOptions options, Document *document);

/* False on an error, which is left in the machine. */
bool report_solve(Session *session, Span span, Value subject, ReportOptions options, Document *document);
/* The report on each kind of subject, in the folder of its name. A model's sum is reported part by part. */
bool report_model(Report *report, Value subject);
bool report_minimax(Report *report, const Solution *solution);
bool report_hidden(Report *report, Value position);
bool report_games(Report *report, const Solution *solution);
bool report_matrix(Report *report, const Solution *solution);
/* Adds the fields `labels` and `strategy`. */
void report_matrix_player(Json *player, Value game, MatrixSide side, const MatrixSolution *solution);
/* Adds to an array an object for each, with the `strategy` and `payoff` of `left` and `right`. */
void report_equilibria(Json *list, const Equilibria *equilibria);

/* Adds the note on what was shortened. report_solve() does this itself. */
void report_finish(Report *report);

/* "16/7"; on decimal data "22.01"; for a long fraction "≈ 19.371"; with --digits 3 "2.286". A long integer
   loses its middle digits. */
const char *report_fraction(Report *report, Number number);
/* The same for a term in a calculation, which has no "≈" of its own: "19.371". */
const char *report_term(Report *report, Number number);
/* And for its result: "= 16/7", "≈ 19.371". */
const char *report_equals(Report *report, Number number);
/* For an answer, a fraction with its decimal: "16/7 ≈ 2.2857", "1/4 = 0.25", "22.01", "≈ 19.371", "6". */
const char *report_number(Report *report, Number number);
/* Only the decimal: "2.2857", "0.25", "6", "1.2346e-9". */
const char *report_decimal(Report *report, Number number);
/* Whether report_fraction() shows it without rounding. */
bool report_is_exact(Report *report, Number number);
/* Whether it shows it as a fraction, so that a column of decimals would add something. */
bool report_shows_bar(Report *report, Number number);
/* As `print` writes it, but with its numbers as report_fraction() does; a long one ends in "…". */
const char *report_value(Report *report, Value value);
/* After a name: "= [1, 2]", "≈ 0.9698". */
const char *report_is(Report *report, Value value);
/* "1 step", "1,003 steps": the noun is one whose plural ends in "s". */
const char *report_counted(Report *report, uint64_t count, const char *noun);
/* "breadth-first search, 14 states". */
const char *report_method(Report *report, const Result *result);
/* What a `chance` or `adversary` line calls the thing that it draws. */
const char *report_drawn_name(Report *report, const IrStep *line);
/* The expression after `solve`, on one line. */
const char *report_title(Report *report);
/* Sets `*picture` to the position's picture, or to NULL if it has none. False if its `view` fails. */
bool report_picture(Report *report, Value position, Picture **picture);

/* Which rows of a long table to show: those before `head`, and those from `tail` on. */
typedef struct Excerpt {
  size_t head, tail;
} Excerpt;

/* At most `most` of `count` rows. */
Excerpt report_excerpt(Report *report, size_t count, size_t most);

static inline bool excerpt_shows(Excerpt excerpt, size_t row) {
  return row < excerpt.head || row >= excerpt.tail;
}

/* The same, and adds the gap to the table when its turn comes: "… 12 more steps". */
static inline bool excerpt_row(Excerpt excerpt, Table *table, size_t row, const char *things) {
  if (row == excerpt.head && row < excerpt.tail) table_gap(table, excerpt.tail - row, things);
  return excerpt_shows(excerpt, row);
}

/* ---- `print`, `table`, `grid` and pictures (queries.c) ---- */

/* Neither shortens anything. `cells` are the values of the query's expressions, row after row. Each fails if
   one is too long to print. This gives one line, or with `as_row` a table of one row. */
bool report_print(Machine *machine, const IrQuery *query, const Values *cells, bool as_row,
                  Document *document);
/* For a reader who does not have the program: rewrites that line as "value(Pub) = 6", unless it has words of
   its own. On a worksheet, what was computed is blank. */
void report_name_printed(Machine *machine, const IrQuery *query, const Values *cells, Document *document);
/* Before a grid: what its cells hold. */
void report_name_grid(Machine *machine, const IrQuery *query, Document *document);
/* A table, or with `json` only its fields. */
bool report_table(Machine *machine, const IrQuery *query, const Values *cells, bool json, Document *document);
bool report_grid(Machine *machine, const IrQuery *query, const Values *cells, bool json, Document *document);
/* What `solve` makes of a `plot`, or of another picture. */
void report_drawing(Report *report, Value picture);

/* ---- The working of single questions ---- */

/* A trace of alpha-beta (minimax/trace.c). The second chooses a depth that suits the game. */
bool report_alphabeta(Report *report, AlphaBetaQuestion question);
bool report_minimax_search(Report *report, Value position);
/* Who wins the difference of two games, and how (game/sums.c). */
bool report_comparison(Report *report, const char *const names[2], const Value games[2]);
bool report_thermograph(Report *report, const char *title, const Game *game);

/* Listens to the questions that a machine asks, and notes those that have a working (question_log.c). */
typedef struct QuestionLog {
  Report *report;
  MachineQuestions own; /* the machine's */
  Pool arguments;       /* the distinct tuples of them */
  ARRAY(Call) calls;    /* with the same numbers */
} QuestionLog;

/* The report's span is the query's. */
void question_log_start(QuestionLog *log, Report *report);
/* Stops listening, adds the working of each question if the query was answered, and frees the log. */
bool question_log_finish(QuestionLog *log, bool was_answered);

#endif

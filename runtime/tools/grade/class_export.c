/* Each importer reads no more than it needs, and so can change no more.

   Canvas wants the columns Student, ID and Section, and finds an assignment by the number in its heading.
   Moodle's gradebook gets the one id that every student has: where the id that it is told to match is blank,
   it gives the mark to the student of the row above. Its worksheet goes back with the grades filled in. */
#include "runtime/tools/grade/class.h"

#include <string.h>
#include <strings.h>

#include "runtime/data/reading.h"
#include "runtime/render/render.h"

/* NUMBER_NONE unless it is a positive number. */
static Number read_maximum(const char *text) {
  Number number = numeral_read(text, strlen(text), strchr(text, '.') ? DECIMAL_POINT : DECIMAL_COMMA);
  if (number_is_none(number) || (number_sign(number) > 0 && !number_is_infinite(number))) return number;
  number_release(number);
  return NUMBER_NONE;
}

/* ---- The column ---- */

/* The length of "Stairs" in "Stairs (123)"; 0 if it is not an assignment's heading. */
static size_t title_length(const char *heading) {
  const char *open = strrchr(heading, '(');
  size_t digits = open && open > heading ? strspn(open + 1, "0123456789") : 0;
  return digits && !strcmp(open + 1 + digits, ")") ? (size_t)(open - heading) - 1 : 0;
}

/* Gives the number of those that fit. */
static size_t find_assignment(const Roster *roster, const char *name, size_t *column) {
  size_t found = 0;
  for (size_t i = 0; i < roster->width; i++) {
    size_t length = title_length(roster->header[i]);
    if (!length || (strlen(name) == length ? strncasecmp(roster->header[i], name, length)
                                           : strcasecmp(roster->header[i], name)) != 0)
      continue;
    *column = i;
    found++;
  }
  return found;
}

static bool holds_maximum(const Roster *roster, size_t column) {
  const char *first = roster->students[0].cells[column];
  for (size_t i = 1; i < roster->count; i++)
    if (strcmp(roster->students[i].cells[column], first) != 0) return false;
  Number number = read_maximum(first);
  number_release(number);
  return !number_is_none(number);
}

/* In any language the grade stands before its maximum, which is the same in every row. 0 if there is none. */
static size_t find_worksheet_grade(const Roster *roster) {
  size_t grade = roster_column(roster, "Grade");
  if (grade < roster->width) return grade + 1 < roster->width && holds_maximum(roster, grade + 1) ? grade : 0;
  for (size_t column = roster->width; --column > 2;)
    if (holds_maximum(roster, column)) return column - 1;
  return 0;
}

static Diagnostic *refuse_assignment(const Roster *roster, const char *name, size_t found) {
  Diagnostic *error = diagnostic_new(SEVERITY_ERROR, (Span){0}, "the roster has %s called \"%s\"",
                                     found ? "several assignments" : "no assignment", name);
  Buffer list = {0};
  for (size_t i = 0; i < roster->width; i++)
    if (title_length(roster->header[i]))
      buffer_format(&list, "%s\"%s\"", list.length ? ", " : "", roster->header[i]);
  diagnostic_help(error, "it has %s",
                  list.length ? list.bytes : "none; publish it, and export the gradebook again");
  buffer_free(&list);
  return error;
}

Diagnostic *export_check(const Roster *roster, OrmscMarks format, const char *column) {
  bool is_moodle = roster->kind == ROSTER_MOODLE || roster->kind == ROSTER_WORKSHEET;
  if (format == ORMSC_MARKS_CANVAS ? roster->kind != ROSTER_CANVAS : !is_moodle)
    return diagnostic_new(SEVERITY_ERROR, (Span){0},
                          "marks for %s need its own export as the roster, and this is %s",
                          format == ORMSC_MARKS_CANVAS ? "Canvas" : "Moodle",
                          is_moodle                       ? "Moodle's"
                          : roster->kind == ROSTER_CANVAS ? "Canvas's"
                                                          : "a plain table");
  if (roster->kind == ROSTER_WORKSHEET && !find_worksheet_grade(roster)) {
    Diagnostic *error = diagnostic_new(SEVERITY_ERROR, (Span){0}, "the worksheet has no maximum grade");
    diagnostic_help(error, "set the assignment to be graded in points, and download the worksheet again");
    return error;
  }
  size_t index, found = roster->kind == ROSTER_CANVAS && column ? find_assignment(roster, column, &index) : 1;
  return found == 1 ? NULL : refuse_assignment(roster, column, found);
}

/* ---- The rows. The first submissions are the roster's students, in its order. ---- */

typedef struct Export {
  Buffer *out;
  const Gradebook *book;
  const Roster *roster;
  Number maximum; /* the course system's; NUMBER_NONE if it is not known */
} Export;

static void write_cell(const Export *export, const char *text, const char *after) {
  csv_write_cell(export->out, text);
  buffer_add(export->out, after);
}

static bool is_scaled(const Export *export) {
  return !number_is_none(export->maximum) && number_sign(export->book->max_score) &&
         !number_equal(export->maximum, export->book->max_score);
}

static void write_mark(const Export *export, const Submission *row) {
  Number mark = number_retain(row->score);
  if (is_scaled(export)) {
    number_replace(&mark, number_multiply(mark, export->maximum));
    number_replace(&mark, number_divide(mark, export->book->max_score));
  }
  marks_write_score(export->out, "", mark);
  number_release(mark);
}

/* The first after `row`, or after NULL, that has a mark; NULL at the end. The others are left out, rather
   than blank, so that a mark which was entered by hand stays. */
static const Submission *next_row(const Export *export, const Submission *row) {
  const Submission *first = export->book->submissions.items, *end = first + export->roster->count;
  row = row ? row + 1 : first;
  while (row < end && row->standing == STANDING_OPEN) row++;
  return row < end ? row : NULL;
}

static void write_canvas(Export *export, const char *name, const char *title) {
  const Roster *roster = export->roster;
  size_t column = 0, section = roster_column(roster, "Section");
  if (name) find_assignment(roster, name, &column);
  if (name && roster->possible) export->maximum = read_maximum(roster->possible[column]);
  buffer_add(export->out, "Student,ID,Section,");
  write_cell(export, name ? roster->header[column] : title, "\n");
  if (!name) { /* this row would change an existing assignment */
    marks_write_score(export->out, "Points Possible,,,", export->book->max_score);
    buffer_add(export->out, "\n");
  }
  for (const Submission *row = NULL; (row = next_row(export, row));) {
    write_cell(export, row->student->name, ",");
    write_cell(export, row->student->id, ",");
    write_cell(export, row->student->cells[section], ",");
    if (name && !strcasecmp(row->student->cells[column], "EX"))
      buffer_add(export->out, "EX"); /* excused */
    else
      write_mark(export, row);
    buffer_add(export->out, "\n");
  }
}

static void write_moodle(const Export *export, const char *title) {
  write_cell(export, export->roster->header[export->roster->id_column], ",Full name,");
  write_cell(export, title, "\n");
  for (const Submission *row = NULL; (row = next_row(export, row));) {
    write_cell(export, row->student->id, ",");
    write_cell(export, row->student->name, ",");
    write_mark(export, row);
    buffer_add(export->out, "\n");
  }
}

/* Without the comments, which would replace those in Moodle. A date that is not set is "-". */
static void write_worksheet_row(const Export *export, const char *const *cells, const Submission *row) {
  const Roster *roster = export->roster;
  size_t grade = find_worksheet_grade(roster), comments = roster_column(roster, "Feedback comments");
  for (size_t i = 0; i < roster->width; i++) {
    if (i == comments) continue;
    if (i) buffer_add(export->out, ",");
    if (row && i == grade)
      write_mark(export, row);
    else if (strcmp(cells[i], "-") != 0)
      write_cell(export, cells[i], "");
  }
  buffer_add(export->out, "\n");
}

static void write_worksheet(Export *export) {
  export->maximum = read_maximum(export->roster->students[0].cells[find_worksheet_grade(export->roster) + 1]);
  write_worksheet_row(export, export->roster->header, NULL);
  for (const Submission *row = NULL; (row = next_row(export, row));)
    write_worksheet_row(export, row->student->cells, row);
}

Diagnostic *export_write(Buffer *out, const Gradebook *book, const char *column, const char *title) {
  Export export = {out, book, book->class->roster, NUMBER_NONE};
  if (export.roster->kind == ROSTER_CANVAS)
    write_canvas(&export, column, title);
  else if (export.roster->kind == ROSTER_WORKSHEET)
    write_worksheet(&export);
  else
    write_moodle(&export, column ? column : title);
  Diagnostic *warning = NULL;
  if (is_scaled(&export)) {
    Buffer text = {0};
    marks_write_score(&text, "the marks are scaled from the exercise's ", book->max_score);
    marks_write_score(&text, " points to the assignment's ", export.maximum);
    warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s", text.bytes);
    buffer_free(&text);
  }
  number_release(export.maximum);
  return warning;
}

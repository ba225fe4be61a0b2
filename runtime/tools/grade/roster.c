#include "runtime/tools/grade/roster.h"

#include <ctype.h>
#include <string.h>

#include "lang/dictionary.h"
#include "runtime/data/table.h"
#include "support/encoding.h"

enum { LARGEST_ROSTER = 1 << 25, WIDEST_ROSTER = 2000, MOST_TITLE_ROWS = 20 };

static const char DIGITS[] = "0123456789";
static const char EXPORT_AGAIN[] = "export the roster again, and use it as it comes";

typedef struct RosterReader {
  Arena *arena;
  CellGrid grid;
  Roster *roster;
  size_t header_row;
  size_t name_columns[2]; /* the first name and the last; the same if one column has both */
} RosterReader;

/* ---- Cells ---- */

static const char *text_at(RosterReader *reader, size_t row, size_t column) {
  Buffer raw = {0}, clean = {0};
  cells_write(&raw, &reader->grid, cells_at(&reader->grid, row, column));
  encoding_write_showable(&clean, buffer_string(&raw), false);
  const char *text = arena_string(reader->arena, buffer_string(&clean), clean.length);
  buffer_free(&raw);
  buffer_free(&clean);
  return text;
}

static const char **row_at(RosterReader *reader, size_t row) {
  const char **cells = arena_new(reader->arena, reader->roster->width, sizeof *cells);
  for (size_t i = 0; i < reader->roster->width; i++) cells[i] = text_at(reader, row, i);
  return cells;
}

static bool is_heading(const char *text, const char *heading) {
  for (;; text++, heading++) {
    text += strspn(text, " _");
    heading += strspn(heading, " _");
    if (tolower((unsigned char)*text) != tolower((unsigned char)*heading)) return false;
    if (!*text) return true;
  }
}

size_t roster_column(const Roster *roster, const char *heading) {
  size_t column = 0;
  while (column < roster->width && !is_heading(roster->header[column], heading)) column++;
  return column;
}

/* ---- Which export it is. Moodle translates its headings, so its rows are looked at too. ---- */

static size_t column_among(const Roster *roster, const char *const *headings) {
  size_t column = roster->width;
  for (; *headings && column == roster->width; headings++) column = roster_column(roster, *headings);
  return column;
}

#define COLUMN_AMONG(roster, ...) column_among(roster, (const char *const[]){__VA_ARGS__, NULL})

/* The "12" of "Participant 12"; else NULL. */
static const char *participant_number(const char *text) {
  const char *number = text + strcspn(text, DIGITS);
  return number > text && *number && !number[strspn(number, DIGITS)] ? number : NULL;
}

static size_t find_moodle_id(const Roster *roster, const char **first) {
  size_t column = COLUMN_AMONG(roster, "Email address", "Email");
  for (size_t i = roster->width; column == roster->width && i-- > 2;) /* a user name comes before it */
    if (strchr(first[i], '@') && !strchr(first[i], ' ')) column = i;
  return column < roster->width ? column : COLUMN_AMONG(roster, "Username", "ID number");
}

static bool settle(RosterReader *reader, RosterKind kind, size_t id, size_t first_name, size_t last_name) {
  Roster *roster = reader->roster;
  roster->kind = kind;
  roster->id_column = id;
  reader->name_columns[0] = first_name;
  reader->name_columns[1] = last_name;
  return id < roster->width && first_name < roster->width && last_name < roster->width;
}

static bool recognize(RosterReader *reader, size_t row) {
  Roster *roster = reader->roster;
  reader->header_row = row;
  roster->width = reader->grid.rows.items[row].width;
  if (roster->width < 2 || roster->width > WIDEST_ROSTER) return false;
  roster->header = row_at(reader, row);
  const char **first = row_at(reader, row + 1);
  size_t none = roster->width, id = roster_column(roster, "ID"), moodle_id = find_moodle_id(roster, first);
  size_t name = COLUMN_AMONG(roster, "Student", "Full name", "Name");
  size_t first_name = roster_column(roster, "First name");
  size_t last_name = COLUMN_AMONG(roster, "Last name", "Surname");
  if (roster_column(roster, "Section") < none && id < none)
    return name < none ? settle(reader, ROSTER_CANVAS, id, name, name)
                       : settle(reader, ROSTER_CANVAS, id, first_name, last_name);
  bool is_english = roster_column(roster, "Identifier") == 0;
  if ((is_english || roster->width > 6) && participant_number(first[0]) && first_name == none) {
    if (name == none) name = !is_english; /* under blind marking there are no names */
    return settle(reader, ROSTER_WORKSHEET, moodle_id < none ? moodle_id : 0, name, name);
  }
  if (name < none && id < none) return settle(reader, ROSTER_PLAIN, id, name, name);
  if (first_name < none) return settle(reader, ROSTER_MOODLE, moodle_id, first_name, last_name);
  if (moodle_id == none || strchr(roster->header[moodle_id], '@') || !*roster->header[moodle_id])
    return false;
  if (name < none && (name > 1 || roster->width < 4))
    return settle(reader, ROSTER_MOODLE, moodle_id, name, name);
  return moodle_id > 1 && settle(reader, ROSTER_MOODLE, moodle_id, 0, 1);
}

/* ---- The students ---- */

static const char *joined(Arena *arena, const char *first, const char *separator, const char *second) {
  Buffer text = {0};
  buffer_format(&text, "%s%s%s", first, *first && *second ? separator : "", second);
  return arena_take(arena, &text);
}

/* A column of numbers with a gap in it comes back from some tools as 1001.0. */
static const char *without_point(Arena *arena, const char *id) {
  size_t digits = strspn(id, DIGITS);
  return digits && !strcmp(id + digits, ".0") ? arena_string(arena, id, digits) : id;
}

static Student student_of(const RosterReader *reader, const char **cells) {
  const Roster *roster = reader->roster;
  const char *first = cells[reader->name_columns[0]], *last = cells[reader->name_columns[1]];
  Student student = {first, cells[roster->id_column], first, "", cells};
  if (reader->name_columns[0] != reader->name_columns[1]) {
    student.name = joined(reader->arena, first, " ", last);
    student.other_name = joined(reader->arena, last, " ", first);
  }
  if (roster->kind == ROSTER_CANVAS) student.number = student.id = without_point(reader->arena, student.id);
  if (roster->kind == ROSTER_WORKSHEET) student.number = participant_number(cells[0]);
  return student;
}

/* Whether it is the first with that key. */
static bool is_new(Dictionary *seen, Arena *arena, const char *key) {
  char *lower = arena_string(arena, key, strlen(key));
  for (char *at = lower; *at; at++) *at = (char)tolower((unsigned char)*at);
  if (dictionary_get(seen, lower)) return false;
  dictionary_put(seen, arena, lower, lower);
  return true;
}

static bool check_student(RosterReader *reader, size_t row, const Student *student, Dictionary seen[2]) {
  const Roster *roster = reader->roster;
  DataFile *file = reader->grid.file;
  const char *heading = roster->header[roster->id_column];
  ByteRange all = cells_row_extent(&reader->grid, row);
  ByteRange id = cells_at(&reader->grid, row, roster->id_column).text;
  if (reader->grid.rows.items[row].width > roster->width)
    return data_fail(file, all, "put quotes around a name that has a comma",
                     "this row has more cells than the header");
  if (!*student->id)
    return data_fail(file, all, "fill it in, or delete the row", "this row has no \"%s\"", heading);
  if (!student->number)
    return data_fail(file, all, EXPORT_AGAIN, "this row does not start with a participant's number");
  if (student->number[strspn(student->number, DIGITS)])
    return data_fail(file, id, EXPORT_AGAIN, "Canvas's IDs have only digits, but this is `%s`", student->id);
  if (!is_new(&seen[0], reader->arena, student->id))
    return data_fail(file, id, "keep one row for each student", "an earlier row has the same \"%s\"",
                     heading);
  if (*student->number && !is_new(&seen[1], reader->arena, student->number))
    return data_fail(file, all, EXPORT_AGAIN, "an earlier row has the same participant's number");
  return true;
}

static bool read_students(RosterReader *reader) {
  Roster *roster = reader->roster;
  Dictionary seen[2] = {{0}};
  roster->students = arena_new(reader->arena, reader->grid.rows.count, sizeof(Student));
  for (size_t row = reader->header_row + 1; row < reader->grid.rows.count; row++) {
    const char **cells = row_at(reader, row);
    Student student = student_of(reader, cells);
    if (roster->kind == ROSTER_CANVAS && !*student.id) {
      bool is_possible = is_heading(student.name, "Points Possible");
      if (is_possible) roster->possible = cells;
      if (is_possible || !*student.name) continue; /* or the row that says "Manual Posting" */
    }
    if (!check_student(reader, row, &student, seen)) return false;
    roster->students[roster->count++] = student;
  }
  return roster->count || data_fail(reader->grid.file, (ByteRange){0}, NULL, "this roster has no students");
}

static bool read_grid(RosterReader *reader) {
  for (size_t row = 0; row + 1 < reader->grid.rows.count && row < MOST_TITLE_ROWS; row++)
    if (recognize(reader, row)) return read_students(reader);
  return data_fail(
      reader->grid.file, cells_row_extent(&reader->grid, 0),
      "give the gradebook as Canvas or Moodle exports it, Moodle's grading worksheet, or a table "
      "with the columns \"name\" and \"id\"",
      "this is not a roster: it needs a header, and under it each student's name and id");
}

const Roster *roster_read(Arena *arena, const OrmscFiles *files, const char *path, Diagnostic **error) {
  Buffer bytes = {0}, text = {0};
  const char *failure = files_read(files, path, LARGEST_ROSTER, &bytes);
  if (!failure) failure = encoding_decode(buffer_string(&bytes), bytes.length, &text);
  const Source *source = failure ? NULL : source_new(arena, path, ".", buffer_string(&text), text.length);
  buffer_free(&bytes);
  buffer_free(&text);
  if (failure) {
    *error = diagnostic_new(SEVERITY_ERROR, (Span){0}, "cannot read %s: %s", path, failure);
    diagnostic_help(*error, "a roster is a CSV file, as Canvas or Moodle exports it");
    return NULL;
  }
  Budget budget = {0};
  DataFile file = {.source = source, .budget = &budget};
  RosterReader reader = {.arena = arena, .roster = arena_new(arena, 1, sizeof(Roster))};
  bool is_read = cells_read(&file, &reader.grid) && read_grid(&reader);
  cells_free(&reader.grid);
  *error = file.error;
  return is_read ? reader.roster : NULL;
}

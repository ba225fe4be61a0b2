/* Grading, before and after the jobs: which files are whose answers, and what is written of the marks. */
#include "runtime/library/context.h"

#include "lang/dictionary.h"
#include "runtime/tools/grade/class.h"
#include "support/encoding.h"
#include "support/utf8.h"

enum { LARGEST_SOURCE = 1 << 20, LONGEST_FILE_NAME = 180 };

static bool is_for_course_system(const OrmscOptions *options) {
  return options->marks == ORMSC_MARKS_CANVAS || options->marks == ORMSC_MARKS_MOODLE;
}

/* ---- The answers ---- */

void ormsc_grade_offer(Ormsc *ormsc, const char *path, size_t top, const char *refusal) {
  Gradebook *book = grader_book(ormsc->grader);
  Class *class = class_of(book);
  INVARIANT(top < strlen(path) || top == ORMSC_NAMED);
  ARRAY_PUSH(&class->files, {arena_string(&book->arena, path, strlen(path)), top,
                             .refusal = refusal ? gradebook_keep(book, refusal, false) : NULL});
}

static Diagnostic *read_roster(Ormsc *ormsc, Gradebook *book) {
  const OrmscOptions *options = ormsc->options;
  Diagnostic *error = NULL;
  if (!options->roster) return NULL;
  const Roster *roster = class_of(book)->roster =
      roster_read(&book->arena, &ormsc->host->files, options->roster, &error);
  return roster && is_for_course_system(options) ? export_check(roster, options->marks, options->column)
                                                 : error;
}

/* A class of zeros is never what was meant. */
static Diagnostic *refuse_strangers(const Class *class) {
  Diagnostic *error = PLACELESS_ERROR("none of the files can be matched to a student in the roster");
  diagnostic_help(error, "%s",
                  class->roster->kind == ROSTER_PLAIN
                      ? "name each student's file ID.orms, or their folder ID"
                      : "download both from the same course and assignment, and keep the files' names");
  return error;
}

/* In the arena. NULL if it cannot be read, and then `failure` says why. */
static const char *read_source(Ormsc *ormsc, Arena *arena, const char *path, const char **failure) {
  Buffer bytes = {0}, text = {0};
  *failure = files_read(&ormsc->host->files, path, LARGEST_SOURCE, &bytes);
  if (!*failure) *failure = encoding_decode(buffer_string(&bytes), bytes.length, &text);
  const char *source = *failure ? NULL : arena_string(arena, buffer_string(&text), text.length);
  buffer_free(&bytes);
  buffer_free(&text);
  return source;
}

static Diagnostic *read_starter(Ormsc *ormsc, Gradebook *book) {
  const char *named = ormsc->options->starter, *failure;
  if (!ormsc->options->summary) return NULL;
  char *folder = file_folder(grader_exercise(ormsc->grader)), *usual = file_join(folder, "starter.orms");
  class_of(book)->starter = read_source(ormsc, &book->arena, named ? named : usual, &failure);
  free(folder);
  free(usual);
  return named && failure ? PLACELESS_ERROR("cannot read %s: %s", named, failure) : NULL;
}

OrmscStatus ormsc_grade_collect(Ormsc *ormsc, size_t *answer_count) {
  Gradebook *book = grader_book(ormsc->grader);
  Class *class = class_of(book);
  *answer_count = 0;
  Diagnostic *error = read_roster(ormsc, book);
  if (!error) error = read_starter(ormsc, book);
  if (error) return output_message(ormsc, error);
  if (!class_find_owners(book) && class->roster && class->files.count)
    return output_message(ormsc, refuse_strangers(class));
  output_messages(ormsc, &class->warnings);
  ARRAY_EACH (file, &class->files) {
    if (!file->is_answer) continue;
    ormsc_grade_add(ormsc, file->path, file->refusal);
    ARRAY_LAST(&book->submissions).student = class->owners.items[file->owner].student;
  }
  *answer_count = book->submissions.count;
  return ORMSC_DONE;
}

/* ---- The results ---- */

static OrmscStatus send_text(Ormsc *ormsc, const char *kind, const char *value, Buffer *text) {
  OrmscStatus status =
      output_send(ormsc, (OrmscOutput){.kind = kind, .value = value, .text = buffer_string(text)});
  buffer_free(text);
  return status;
}

/* The exercise's file without its ending, or its folder if that says more. */
static const char *title_of(Ormsc *ormsc, Gradebook *book) {
  const char *exercise = grader_exercise(ormsc->grader);
  char *real = files_resolve(&ormsc->host->files, exercise);
  char *path = arena_string(&book->arena, real ? real : exercise, strlen(real ? real : exercise));
  free(real);
  char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
  if (dot) *dot = '\0';
  if (slash && slash > path && !strcmp(slash, "/exercise")) *slash = '\0';
  slash = strrchr(path, '/');
  return gradebook_keep(book, slash ? slash + 1 : path, false);
}

/* One part of a path, on any system, whatever a student called themselves or their file. */
static void write_plain_name(Buffer *out, const char *text) {
  encoding_write_showable(out, text, false);
  size_t length = out->length < LONGEST_FILE_NAME ? out->length : LONGEST_FILE_NAME;
  while (length && utf8_continues(out->bytes[length])) length--;
  buffer_truncate(out, length);
  for (size_t i = 0; i < length; i++)
    if (strchr("/\\:*?\"<>|", out->bytes[i]) || (!i && strchr(".-~ ", out->bytes[i]))) out->bytes[i] = '_';
}

/* No two are the same, even where case does not count. */
static const char *name_feedback(Arena *arena, Dictionary *taken, const Submission *row) {
  Buffer name = {0};
  const char *stem = row->prefix ? row->prefix : row->name;
  write_plain_name(&name, stem);
  if (name.length > strlen(".orms") && !strcmp(name.bytes + name.length - strlen(".orms"), ".orms"))
    buffer_truncate(&name, name.length - strlen(".orms"));
  const char *key = name_key(arena, buffer_string(&name));
  if (!dictionary_get(taken, key)) dictionary_put(taken, arena, key, arena_new(arena, 1, sizeof(size_t)));
  size_t *uses = dictionary_get(taken, key);
  buffer_add(&name, "_feedback");
  if (++*uses > 1) buffer_format(&name, "-%zu", *uses);
  buffer_add(&name, ".txt");
  const char *kept = arena_string(arena, name.bytes, name.length);
  buffer_free(&name);
  return kept;
}

static OrmscStatus send_feedback(Ormsc *ormsc, Gradebook *book) {
  Dictionary taken = {0};
  ARRAY_EACH (row, &book->submissions) {
    if (row->standing == STANDING_OPEN) continue;
    Buffer text = {0};
    marks_write_feedback(&text, book, row, ormsc->options->reveal);
    OrmscStatus status = send_text(ormsc, "feedback", name_feedback(&book->arena, &taken, row), &text);
    if (status) return status;
  }
  return ORMSC_DONE;
}

static bool is_refused(const Class *class, const char *path) {
  ARRAY_EACH (file, &class->files)
    if (file->refusal && !strcmp(file->path, path)) return true;
  return false;
}

static OrmscStatus send_summary(Ormsc *ormsc, Gradebook *book) {
  const Class *class = class_of(book);
  const char **texts = arena_new(&book->arena, book->submissions.count, sizeof *texts), *failure;
  for (size_t i = 0; i < book->submissions.count; i++) {
    const Submission *row = &book->submissions.items[i];
    if (!row->standing && !is_refused(class, row->path))
      texts[i] = read_source(ormsc, &book->arena, row->path, &failure);
  }
  Buffer page = {0};
  summary_write(&page, book, ormsc->options->column ? ormsc->options->column : title_of(ormsc, book), texts,
                class->starter);
  return send_text(ormsc, "summary", NULL, &page);
}

/* These forms have no place for remarks, so the instructor gets them as warnings. */
static OrmscStatus send_export(Ormsc *ormsc, Gradebook *book) {
  if (!class_of(book)->roster)
    return output_message(ormsc, PLACELESS_ERROR("marks for a course system need its roster"));
  Diagnostics warnings = {0};
  ARRAY_EACH (row, &book->submissions)
    for (const char *line = row->notes; *line && row->student; line = line_after(line))
      ARRAY_PUSH(&warnings, diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s: %.*s", row->name,
                                           (int)line_length(line), line));
  Buffer text = {0};
  Diagnostic *scaling = export_write(&text, book, ormsc->options->column, title_of(ormsc, book));
  if (scaling) ARRAY_PUSH(&warnings, scaling);
  output_messages(ormsc, &warnings);
  return send_text(ormsc, "marks", NULL, &text);
}

OrmscStatus class_send_marks(Ormsc *ormsc) {
  const OrmscOptions *options = ormsc->options;
  Gradebook *book = grader_book(ormsc->grader);
  class_settle(book);
  OrmscStatus status = options->feedback ? send_feedback(ormsc, book) : ORMSC_DONE;
  if (!status && options->summary) status = send_summary(ormsc, book);
  if (status) return status;
  if (options->json) {
    Document *document = output_new_document();
    marks_add_fields(document->fields, book);
    return output_document(ormsc, (OrmscOutput){0}, document);
  }
  if (is_for_course_system(options)) return send_export(ormsc, book);
  Buffer text = {0};
  marks_write(&text, book, options);
  return send_text(ormsc, "marks", NULL, &text);
}

#include "runtime/tools/grade/class.h"

#include <string.h>
#include <strings.h>

#include "lang/dictionary.h"
#include "support/encoding.h"
#include "support/utf8.h"

enum { MOST_ANSWERS_EACH = 10 };
static const size_t NOBODY = SIZE_MAX;
static const char SHARED_FOLDER[] =
    "its folder has one student's id, but an answer in it names another student";

Class *class_of(Gradebook *book) {
  if (!book->class) book->class = memory_zeroed(1, sizeof *book->class);
  return book->class;
}

void class_free(Class *class) {
  if (!class) return;
  ARRAY_EACH (owner, &class->owners) buffer_free(&owner->notes);
  ARRAY_FREE(&class->owners);
  ARRAY_FREE(&class->files);
  diagnostics_free(&class->warnings);
  free(class);
}

/* ---- Remarks and warnings. Students chose some of their words, so each is made one line that is safe to
 * show. ---- */

static void write_line(Buffer *out, const char *format, va_list arguments) {
  Buffer line = {0};
  buffer_vformat(&line, format, arguments);
  encoding_write_showable(out, line.bytes, false);
  buffer_free(&line);
}

PRINTF_LIKE(2) static void note(Owner *owner, const char *format, ...) {
  Buffer line = {0};
  va_list arguments;
  va_start(arguments, format);
  write_line(&line, format, arguments);
  va_end(arguments);
  buffer_add(&line, "\n");
  if (!strstr(buffer_string(&owner->notes), line.bytes)) buffer_add(&owner->notes, line.bytes);
  buffer_free(&line);
}

PRINTF_LIKE(3) static void warn(Class *class, const char *help, const char *format, ...) {
  Buffer line = {0};
  va_list arguments;
  va_start(arguments, format);
  write_line(&line, format, arguments);
  va_end(arguments);
  Diagnostic *warning = diagnostic_new(SEVERITY_WARNING, (Span){0}, "%s", line.bytes);
  if (help) diagnostic_help(warning, "%s", help);
  ARRAY_PUSH(&class->warnings, warning);
  buffer_free(&line);
}

/* ---- Whose file it is ---- */

/* Moodle's gradebook has no participants' numbers, so there the names must do. */
typedef struct Namesakes {
  size_t students, last_student;
  const char *number; /* of the first folder with this name */
  bool has_several_folders;
} Namesakes;

typedef struct OwnerSearch {
  Class *class;
  Arena arena;
  Dictionary by_number, by_id; /* each to a Student */
  Dictionary by_name;          /* to Namesakes */
  Dictionary name_words;       /* each word of a name, and the whole of it */
  Dictionary strangers;        /* the first HandIn of each who is not in the roster */
} OwnerSearch;

static Namesakes *namesakes_of(OwnerSearch *search, const char *name) {
  const char *key = name_key(&search->arena, name);
  if (!dictionary_get(&search->by_name, key))
    dictionary_put(&search->by_name, &search->arena, key, arena_new(&search->arena, 1, sizeof(Namesakes)));
  return dictionary_get(&search->by_name, key);
}

static void index_words(OwnerSearch *search, Student *student) {
  Arena *arena = &search->arena;
  dictionary_put(&search->name_words, arena, name_key(arena, student->name), student);
  for (const char *word = student->name; *word; word += strspn(word, " ,")) {
    size_t length = strcspn(word, " ,");
    dictionary_put(&search->name_words, arena, name_key(arena, arena_string(arena, word, length)), student);
    word += length;
  }
}

static void index_students(OwnerSearch *search) {
  const Roster *roster = search->class->roster;
  for (size_t i = 0; i < roster->count; i++) {
    Student *student = &roster->students[i];
    ARRAY_PUSH(&search->class->owners, {.student = student});
    dictionary_put(&search->by_id, &search->arena, student->id, student);
    index_words(search, student);
    if (*student->number) dictionary_put(&search->by_number, &search->arena, student->number, student);
    /* A site may put either name first. */
    Namesakes *orders[] = {namesakes_of(search, student->name), namesakes_of(search, student->other_name)};
    for (size_t j = 0; j < 1U + (orders[0] != orders[1]); j++) {
      orders[j]->students++;
      orders[j]->last_student = i;
    }
  }
  ARRAY_EACH (file, &search->class->files) {
    if (file->label.download != DOWNLOAD_MOODLE) continue;
    Namesakes *namesakes = namesakes_of(search, file->label.name);
    if (!namesakes->number) namesakes->number = file->label.number;
    namesakes->has_several_folders |= strcmp(namesakes->number, file->label.number) != 0;
  }
}

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

static const char *last_part(const char *path) {
  return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *inner_path(const HandIn *file) {
  return file->top == ORMSC_NAMED ? last_part(file->path) : file->path + file->top;
}

/* The next part of a path, without an answer's endings. */
static const char *take_stem(OwnerSearch *search, const char **path) {
  size_t length = strcspn(*path, "/");
  char *stem = arena_string(&search->arena, *path, length);
  if (ends_with(stem, ".txt")) stem[strlen(stem) - strlen(".txt")] = '\0';
  if (ends_with(stem, ".orms")) stem[strlen(stem) - strlen(".orms")] = '\0';
  *path += length + !!(*path)[length];
  return stem;
}

/* The outermost folder or file that is named by an id: `ID/answer.orms` or `ID.orms`. `rest` is left after
 * it. */
static const Student *find_by_id(OwnerSearch *search, const char **rest) {
  const Student *student = NULL;
  while (!student && **rest) student = dictionary_get(&search->by_id, take_stem(search, rest));
  return student;
}

static Owner *owner_of(const OwnerSearch *search, const Student *student) {
  return &search->class->owners.items[student - search->class->roster->students];
}

static bool names_another(OwnerSearch *search, const char *stem, const Student *student) {
  const Student *by_id = dictionary_get(&search->by_id, stem);
  if (by_id) return by_id != student;
  const char *word = name_key(&search->arena, stem);
  return dictionary_get(&search->name_words, word) && !strstr(name_key(&search->arena, student->name), word);
}

/* With short ids, the folder `1` may be a week's or a section's. An answer in it that names another shows
 * that. */
static void check_folder(OwnerSearch *search, const HandIn *file) {
  const char *rest = inner_path(file);
  const Student *student = find_by_id(search, &rest);
  if (!student || !strstr(rest, ".orms") || file->label.download == DOWNLOAD_MOODLE) return;
  bool *is_shared = &owner_of(search, student)->has_shared_folder;
  if (file->label.download) *is_shared |= names_another(search, file->label.number, student);
  while (*rest) *is_shared |= names_another(search, take_stem(search, &rest), student);
}

static void doubt_everyone(Class *class) {
  for (size_t i = 0; i < class->roster->count; i++) class->owners.items[i].is_in_doubt = true;
}

static const Student *find_by_name(OwnerSearch *search, const HandIn *file, const char **why) {
  const Roster *roster = search->class->roster;
  const Namesakes *namesakes = namesakes_of(search, file->label.name);
  const Student *student = &roster->students[namesakes->last_student];
  const Namesakes *forward = namesakes_of(search, student->name),
                  *backward = namesakes_of(search, student->other_name);
  bool has_both_orders = forward != backward && forward->number && backward->number;
  if (namesakes->students == 1 && !namesakes->has_several_folders && !has_both_orders) return student;
  if (!namesakes->students) {
    doubt_everyone(search->class);
    return NULL;
  }
  *why = "several students have this name";
  for (size_t i = 0; i < roster->count; i++)
    search->class->owners.items[i].is_in_doubt |=
        namesakes_of(search, roster->students[i].name) == namesakes ||
        namesakes_of(search, roster->students[i].other_name) == namesakes;
  return NULL;
}

static const Student *find_by_number(OwnerSearch *search, const HandIn *file, const char **why) {
  const Student *student = dictionary_get(&search->by_number, file->label.number);
  if (!student || label_has_name(&file->label, student->name)) return student;
  /* Under blind marking, Moodle's folders have the word "Participant" of the first column. */
  if (file->label.download == DOWNLOAD_MOODLE && label_has_name(&file->label, student->cells[0]))
    return student;
  Owner *owner = owner_of(search, student);
  if (file->label.download == DOWNLOAD_MOODLE) { /* it may be the number of a group */
    *why = "the roster has another name with this number";
    owner->is_in_doubt = true;
    return NULL;
  }
  if (!owner->files)
    warn(search->class, "check that it is theirs; a group's mark goes to this one member",
         "%s has the ID of %s, but another name", file->path, student->name);
  note(owner, "the file has this student's ID, but the name %s", file->label.name);
  return student;
}

static const Student *find_student(OwnerSearch *search, const HandIn *file, const char **why) {
  RosterKind kind = search->class->roster->kind;
  /* Under a course system's label, the student chose the names. */
  bool is_labelled =
      file->label.download == DOWNLOAD_MOODLE || (file->label.download && kind == ROSTER_CANVAS);
  const char *rest = inner_path(file);
  const Student *student = is_labelled ? NULL : find_by_id(search, &rest);
  if (student && !(*rest && owner_of(search, student)->has_shared_folder)) return student;
  if (student) {
    *why = SHARED_FOLDER;
    doubt_everyone(search->class);
    return NULL;
  }
  if (file->label.download == DOWNLOAD_CANVAS && (kind == ROSTER_CANVAS || kind == ROSTER_PLAIN)) {
    if (kind == ROSTER_CANVAS) return find_by_number(search, file, why);
    student = dictionary_get(&search->by_id, file->label.number);
    if (student && label_has_name(&file->label, student->name)) return student;
  } else if (file->label.download == DOWNLOAD_MOODLE && kind != ROSTER_CANVAS) {
    return kind == ROSTER_WORKSHEET ? find_by_number(search, file, why) : find_by_name(search, file, why);
  }
  if (kind == ROSTER_PLAIN && ends_with(file->path, ".orms")) doubt_everyone(search->class);
  return NULL;
}

static size_t add_owner(Class *class) {
  ARRAY_PUSH(&class->owners, {0});
  return class->owners.count - 1;
}

static size_t add_stranger(OwnerSearch *search, HandIn *file, const char *why) {
  Class *class = search->class;
  if (!file->label.download && file->top != ORMSC_NAMED && !ends_with(file->path, ".orms")) return NOBODY;
  const char *key = file->label.download ? file->label.number : file->path;
  const HandIn *first = dictionary_get(&search->strangers, key);
  if (first && (!file->label.download || !strcmp(first->label.name, file->label.name))) return first->owner;
  dictionary_put(&search->strangers, &search->arena, key, file);
  bool lacks_numbers = class->roster->kind == ROSTER_MOODLE && file->label.download == DOWNLOAD_MOODLE;
  warn(class,
       why == SHARED_FOLDER ? "rename the folder if it is not that student's, and otherwise the answer"
       : lacks_numbers
           ? "use the assignment's grading worksheet as the roster, or name the folder by the student's id"
           : "if it is a student's, name the file by their id, as ID.orms",
       "no student gets the mark for %s: %s", file->path, why);
  size_t owner = add_owner(class);
  note(&class->owners.items[owner], "this mark goes to no student: %s", why);
  return owner;
}

static size_t find_owner(OwnerSearch *search, HandIn *file) {
  Class *class = search->class;
  if (!class->roster)
    return file->top == ORMSC_NAMED || ends_with(file->path, ".orms") ? add_owner(class) : NOBODY;
  const char *why = "it is from nobody in the roster";
  const Student *student = find_student(search, file, &why);
  return student ? (size_t)(student - class->roster->students) : add_stranger(search, file, why);
}

/* ---- Which files are answers ---- */

typedef enum Likelihood { LIKELY_NOT, LIKELY_TEXT, LIKELY_ANSWER } Likelihood;

/* Editors add ".txt", and Canvas puts a "-1" before that when a file is handed in again. */
static Likelihood likelihood_of(const HandIn *file) {
  if (file->top == ORMSC_NAMED || ends_with(file->path, ".orms")) return LIKELY_ANSWER;
  if (!ends_with(file->path, ".txt")) return LIKELY_NOT;
  return strstr(last_part(file->path), ".orms") ? LIKELY_ANSWER : LIKELY_TEXT;
}

static void choose_answers(Class *class) {
  Likelihood *best = memory_zeroed(class->owners.count + 1, sizeof *best);
  ARRAY_EACH (file, &class->files)
    if (file->owner != NOBODY && likelihood_of(file) > best[file->owner])
      best[file->owner] = likelihood_of(file);
  ARRAY_EACH (file, &class->files) {
    if (file->owner == NOBODY) continue;
    Owner *owner = &class->owners.items[file->owner];
    bool is_likely = best[file->owner] && likelihood_of(file) == best[file->owner];
    file->is_answer = is_likely && owner->answers < MOST_ANSWERS_EACH;
    owner->answers += file->is_answer;
    if (!owner->prefix) owner->prefix = file->label.prefix;
    if (!class->roster) continue;
    if (file->label.is_late) note(owner, "handed in late");
    if (!is_likely)
      note(owner, "%s is not marked, as it is not a .orms file", file->label.file);
    else if (!file->is_answer)
      note(owner, "only the first %d answers are marked", MOST_ANSWERS_EACH);
    else if (file->refusal)
      note(owner, "%s is not read: %s", file->label.file, file->refusal);
    else if (!ends_with(file->path, ".orms"))
      note(owner, "%s is marked, though its name does not end in .orms", file->label.file);
  }
  free(best);
}

size_t class_find_owners(Gradebook *book) {
  Class *class = class_of(book);
  OwnerSearch search = {.class = class};
  size_t matched = 0;
  ARRAY_EACH (file, &class->files) {
    file->label = path_label(&book->arena, file->path);
    if (!file->label.download) file->label.file = inner_path(file);
  }
  if (class->roster) index_students(&search);
  ARRAY_EACH (file, &class->files)
    if (class->roster && class->roster->kind == ROSTER_PLAIN) check_folder(&search, file);
  ARRAY_EACH (file, &class->files) {
    file->owner = find_owner(&search, file);
    if (file->owner == NOBODY) {
      warn(class, NULL, "%s is not marked, as it is not a .orms file", file->path);
      continue;
    }
    class->owners.items[file->owner].files++;
    matched += !!class->owners.items[file->owner].student;
  }
  choose_answers(class);
  arena_free(&search.arena);
  return matched;
}

/* ---- One row for each owner ---- */

static Submission without_answer(Gradebook *book, Owner *owner) {
  bool is_open = owner->is_in_doubt && !owner->files;
  if (is_open)
    note(owner, "no mark is given, as an answer that has no owner may be this student's");
  else
    note(owner, owner->files ? "there is no answer to mark" : "nothing was handed in");
  gradebook_add_submission(book, "");
  for (size_t i = 0; i < book->criteria.count; i++)
    gradebook_mark(book, &ARRAY_LAST(&book->submissions), i, (TestMark){.feedback = "", .hint = ""});
  Submission row = ARRAY_POP(&book->submissions);
  row.standing = is_open ? STANDING_OPEN : STANDING_MISSING;
  row.name = gradebook_keep(book, owner->prefix ? owner->prefix : "", false);
  return row;
}

/* `files` has the HandIn of each submission. */
static Submission best_answer(Gradebook *book, size_t index, const HandIn *const *files) {
  Owner *owner = &book->class->owners.items[index];
  size_t best = NOBODY;
  Buffer list = {0};
  for (size_t i = 0; i < book->submissions.count; i++) {
    if (files[i]->owner != index) continue;
    const Submission *answer = &book->submissions.items[i];
    buffer_format(&list, "%s%s", list.length ? ", " : "", files[i]->label.file);
    marks_write_score(&list, " scores ", answer->score);
    if (best == NOBODY || number_less(book->submissions.items[best].score, answer->score)) best = i;
  }
  if (owner->answers > 1) note(owner, "of %zu answers, the best counts: %s", owner->answers, list.bytes);
  buffer_free(&list);
  Submission row = book->submissions.items[best];
  row.score = number_retain(row.score);
  return row;
}

static void complete_row(Gradebook *book, Submission *row, const Owner *owner) {
  Buffer text = {0};
  row->student = owner->student;
  row->prefix = owner->prefix;
  row->notes = gradebook_keep(book, buffer_string(&owner->notes), true);
  for (const char *line = row->notes; *line; line = line_after(line))
    buffer_format(&text, "note: %.*s\n", (int)line_length(line), line);
  buffer_add(&text, row->remarks);
  row->remarks = gradebook_keep(book, buffer_string(&text), true);
  if (owner->student) {
    buffer_truncate(&text, 0);
    buffer_format(&text, "%s (%s)", owner->student->name, owner->student->id);
    row->name = gradebook_keep(book, buffer_string(&text), false);
  }
  buffer_free(&text);
}

void class_settle(Gradebook *book) {
  Class *class = class_of(book);
  if (!class->owners.count) return; /* the answers were added one by one */
  ARRAY(const HandIn *) files = {0};
  ARRAY_EACH (file, &class->files)
    if (file->is_answer) ARRAY_PUSH(&files, file);
  INVARIANT(files.count == book->submissions.count);
  __typeof__(book->submissions) rows = {0};
  for (size_t i = 0; i < class->owners.count; i++) {
    Owner *owner = &class->owners.items[i];
    ARRAY_PUSH(&rows, owner->answers ? best_answer(book, i, files.items) : without_answer(book, owner));
    complete_row(book, &ARRAY_LAST(&rows), owner);
  }
  ARRAY_EACH (submission, &book->submissions) number_release(submission->score);
  ARRAY_FREE(&book->submissions);
  ARRAY_FREE(&files);
  book->submissions = rows;
  book->failures = 0;
  ARRAY_EACH (row, &rows) book->failures += row->failures;
}

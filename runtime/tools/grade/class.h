/* A class: from the files that were handed in to one row for each student.

   Every file gets an owner. That is a student of the roster if the file's path settles which, and otherwise
   whoever the path names: such an answer is marked, but goes into no course system's gradebook. A student to
   whom it might belong gets no mark at all, rather than a 0. Each of an owner's answers is marked, and the
   best is kept. */
#ifndef ORMSC_RUNTIME_TOOLS_GRADE_CLASS_H
#define ORMSC_RUNTIME_TOOLS_GRADE_CLASS_H

#include "runtime/tools/grade/grade.h"

/* ---- class_paths.c: what a course system wrote into a path ---- */

typedef enum Download { DOWNLOAD_NONE, DOWNLOAD_CANVAS, DOWNLOAD_MOODLE } Download;

typedef struct PathLabel {
  Download download;
  const char *name, *number; /* of the student. Moodle's number is the participant's, in this assignment */
  const char *prefix;        /* a file of feedback that begins so goes back to that student */
  const char *file;          /* the student's own name for the file */
  bool is_late;
} PathLabel;

/* The texts are in the arena. */
PathLabel path_label(Arena *arena, const char *path);
/* A name without what either system drops from it, and in lower case. */
const char *name_key(Arena *arena, const char *name);
/* Whether the label has the letters of that name, in any order. Of Canvas's only a to z count, since it
   changes the case of others or drops them. */
bool label_has_name(const PathLabel *label, const char *name);

/* ---- class.c ---- */

typedef struct HandIn {
  const char *path;
  size_t top;          /* see ormsc_grade_offer() */
  const char *refusal; /* why it may not be read; most are NULL */
  PathLabel label;
  size_t owner;
  bool is_answer;
} HandIn;

typedef struct Owner {
  const Student *student; /* may be NULL */
  const char *prefix;     /* of the file of feedback; may be NULL */
  Buffer notes;           /* whole lines, for the remarks */
  size_t files, answers;
  bool is_in_doubt;       /* another owner's answer may be this student's */
  bool has_shared_folder; /* one with this student's id has others' answers too */
} Owner;

typedef struct Class {
  const Roster *roster; /* may be NULL */
  ARRAY(HandIn) files;
  ARRAY(Owner) owners; /* first the roster's students, in its order */
  const char *starter; /* its text; may be NULL */
  Diagnostics warnings;
} Class;

/* The gradebook's own, made at the first call. */
Class *class_of(Gradebook *book);
void class_free(Class *class);
/* Finds each file's owner, and whether it is an answer. Gives the number of files that belong to students. */
size_t class_find_owners(Gradebook *book);
/* Once the answers have been added, in their order, and marked: leaves one submission for each owner. */
void class_settle(Gradebook *book);

/* ---- class_export.c: what the course systems import ---- */

/* NULL, or why the roster cannot give that form. `column` is the one that was asked for, and may be NULL. */
Diagnostic *export_check(const Roster *roster, OrmscMarks format, const char *column);
/* `title` heads a new column. Gives NULL or a warning. */
Diagnostic *export_write(Buffer *out, const Gradebook *book, const char *column, const char *title);

/* ---- similar.c ---- */

typedef struct SimilarAnswer {
  size_t index;
  unsigned percent; /* that it shares with the first of its group */
} SimilarAnswer;

typedef ARRAY(SimilarAnswer) SimilarGroup;
typedef ARRAY(SimilarGroup) SimilarGroups;

enum { SIMILAR_PERCENT = 85 };

/* Groups of two or more, the smallest first. Any text may be NULL. The caller frees them all. */
SimilarGroups similar_find(const char *const *texts, size_t count, const char *starter);

/* ---- summary.c ---- */

/* A page of HTML without scripts. `texts` has each submission's source, or NULL. */
void summary_write(Buffer *out, const Gradebook *book, const char *title, const char *const *texts,
                   const char *starter);

#endif

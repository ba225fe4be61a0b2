/* The students of a class, from a course system's own export: Canvas's gradebook, Moodle's gradebook, or the
   grading worksheet of an assignment in Moodle. A table with the columns "name" and "id" will do too.

   Marks go back by the id, so a roster in which one is missing, repeated or mangled is refused. */
#ifndef ORMSC_RUNTIME_TOOLS_GRADE_ROSTER_H
#define ORMSC_RUNTIME_TOOLS_GRADE_ROSTER_H

#include "lang/diagnostic.h"
#include "support/file.h"

typedef enum RosterKind { ROSTER_PLAIN, ROSTER_CANVAS, ROSTER_MOODLE, ROSTER_WORKSHEET } RosterKind;

typedef struct Student {
  const char *name;
  /* It is the same in every export of a course: Canvas's ID, or in Moodle the email address if that is there.
   */
  const char *id;
  const char *other_name; /* the last name first, where the two have a column each; else `name` */
  const char *number;     /* what a download calls the student; empty if the roster does not say */
  const char **cells;     /* the whole row */
} Student;

typedef struct Roster {
  RosterKind kind;
  Student *students;
  size_t count;
  const char **header;
  const char **possible; /* Canvas's row of "Points Possible"; may be NULL */
  size_t width;          /* of every row */
  size_t id_column;
} Roster;

/* It lives in the arena, as does the source of an error. NULL on an error, which the caller frees. */
const Roster *roster_read(Arena *arena, const OrmscFiles *files, const char *path, Diagnostic **error);
/* The first column with that heading, but for case and blanks; `width` if there is none. */
size_t roster_column(const Roster *roster, const char *heading);

#endif

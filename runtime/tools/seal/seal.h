/* Sealing an exercise, in the form of lang/sealed.h; and each student's own values.

   What does not depend on the answer is worked out now, and only the results are handed out. A position among
   them becomes a model whose states are numbers and whose moves come from a table. So the file has what the
   reference does in the cases that the visible tests try, and not how it does it. */
#ifndef ORMSC_RUNTIME_TOOLS_SEAL_SEAL_H
#define ORMSC_RUNTIME_TOOLS_SEAL_SEAL_H

#include "lang/analysis.h"
#include "lang/sealed.h"
#include "runtime/engine/session.h"

/* ---- seal.c ---- */

/* The program must have been compiled with `sealing`, `no_optimize` and this analysis. False on an error,
   which is left in the machine. */
bool seal_write(Buffer *out, Machine *machine, const Analysis *analysis, const char *comment);

/* ---- records.c: values as source. What gives false has left an error in the machine ---- */

enum { LIMIT_SEALED_POSITIONS = 50000 };

/* Set the first two members. */
typedef struct Records {
  Machine *machine;
  const Analysis *analysis;
  Span span;            /* where the values come from, for errors */
  size_t position_uses; /* it rises with each position that is written */

  Buffer declarations;
  ARRAY(struct RecordedModel *) models;
  size_t position_count;
  ARRAY(uint32_t) enums;
  Values decisions; /* one of each name that is written as a value */
} Records;

bool records_write(Records *records, Buffer *out, Value value);
/* Records all that can be reached from the positions written so far. */
bool records_explore(Records *records);
/* Completes `declarations`, with all that the written values need. */
void records_finish(Records *records);
void records_free(Records *records);
/* Fails if so many bytes cannot be sealed. */
bool records_allow(Records *records, size_t bytes);

/* ---- uses.c: what the visible tests use ---- */

typedef struct Hole {
  Span span;
  bool is_read; /* else it is the value of a `let`, whose uses are holes themselves */
  /* The names of the loops and arguments on which it depends; their values are the keys of its table. */
  ARRAY(const IrExpr *) variables;
  Pool keys;
  Buffer table; /* "key: value, …", or without variables the value */
} Hole;

typedef struct Uses {
  ARRAY(Hole) holes;
  ARRAY(Span) kept; /* the names of the exercise's declarations that stay */
} Uses;

/* Free it whatever it gives. */
bool uses_find(Uses *uses, Records *records);
void uses_free(Uses *uses);

/* ---- personal.c: each student's own values ---- */

/* What opens the comment that tells them. */
#define PERSONAL_COMMENT "# Your own values: "

typedef struct OwnValues {
  const char *id;
  OrmscTexts defines; /* each as "name = value" */
  const char *line;   /* all of them, with commas */
} OwnValues;

typedef struct Personal {
  OwnValues *students;
  size_t count;
} Personal;

/* The exercise's `let personal`, or NULL. */
const IrVariable *personal_declaration(const IrProgram *program);
/* For the student `values->id`. False on an error, which is left in the machine. */
bool personal_derive(Machine *machine, Arena *arena, const char *secret, OwnValues *values);
/* The starter's text, with those values for its params. */
void personal_write_starter(Buffer *out, const IrProgram *starter, const OwnValues *values);
/* A warning if the answer was made for other values, or if there are none, as its owner is not known. */
void personal_write_remark(Buffer *out, const Source *answer, const OwnValues *values);

#endif

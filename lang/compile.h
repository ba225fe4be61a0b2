/* The front end's entry point: it compiles a file and its imports to IR, or reports their errors. */
#ifndef ORMSC_LANG_COMPILE_H
#define ORMSC_LANG_COMPILE_H

#include "lang/diagnostic.h"
#include "lang/ir.h"
#include "support/arena.h"
#include "support/file.h"
#include "support/words.h"

/* A file that is built into the binary. */
typedef struct EmbeddedFile {
  const char *name;
  const char *text;
  size_t length;
} EmbeddedFile;

typedef struct CompileOptions {
  const OrmscHost
      *host;        /* for files and words; may be NULL. `read` uses it too, so it must outlive the program */
  const char *path; /* "-" is standard input */
  const char *text; /* if not NULL, the main file's bytes; `path` then only names it */
  size_t length;
  const char *const *defines; /* values for params, each as "name=EXPR" */
  size_t define_count;
  const char *const *expressions; /* they replace the file's queries */
  size_t expression_count;
  const EmbeddedFile *modules; /* the standard modules, by the name that `import` takes */
  size_t module_count;
  struct Analysis *analysis; /* if not NULL, it is filled in, also after errors: see analysis.h */
  bool check_only;  /* nothing will run, so a `param` need not have a value, nor the file anything to do */
  bool no_optimize; /* every expression stays where it is written */

  const char *answer;         /* if not NULL, the file whose declarations `student` stands for */
  const char *const *allowed; /* the canonical paths of the files that the answer may import or read */
  size_t allowed_count;
  bool partial;        /* the answer's declarations that have errors are left out, and the rest is compiled */
  OrmscTexts personal; /* as `defines`, but for the params of the exercise and its own files only */
  bool sealing;        /* without an answer, a use of `student` keeps its arguments: see sealed.h */
  const struct Salvage *salvage; /* for compile() itself: see salvage.h */
} CompileOptions;

/* Adds every error and warning to `diagnostics`, in source order, and gives NULL if there was an error. The
   program, and the sources that the diagnostics point to, live in `arena`.

   An answer is first checked alone, so that its errors and warnings can give nothing of the exercise away.
   If the exercise uses something that the answer lacks, that is an error only when that use runs. */
const IrProgram *compile(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics);

#endif

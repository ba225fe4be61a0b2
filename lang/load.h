/* Reads and parses a file and all that it imports. A file is loaded once, however often it is imported. */
#ifndef ORMSC_LANG_LOAD_H
#define ORMSC_LANG_LOAD_H

#include "lang/compile.h"
#include "lang/syntax/tree.h"

typedef struct Import {
  const Node *statement;
  struct Module *module; /* NULL if it could not be loaded */
} Import;

typedef struct Module {
  const Source *source;
  Nodes statements;
  Import *imports;
  size_t import_count;
  size_t index;            /* in the list of modules */
  struct Module *importer; /* the first module to import it */
  Span imported_at;
  bool loading, is_answer, is_standard;
} Module;

/* Each comes after those that it imports, so the main file is the last. */
typedef ARRAY(Module *) Modules;

/* Empty if the main file cannot be read. Without a `path`, the answer is the main file.
   The caller frees the array. */
Modules load_modules(Syntax *syntax, const CompileOptions *options);

/* A source for text from the command line; NULL, and reported, if it is not text. */
const Source *load_argument(Syntax *syntax, const char *name, const char *text);

#endif

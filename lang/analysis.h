/* What compile() learnt about the names and comments of the main file, for editors and formatters. It is
   there also if the file has errors: the names of a statement that does not parse are recovered from its
   tokens.

   Offsets count bytes of source->text, which is decoded and has plain "\n" line ends. Names and sources live
   in the arena that was given to compile(). */
#ifndef ORMSC_LANG_ANALYSIS_H
#define ORMSC_LANG_ANALYSIS_H

#include "lang/dictionary.h"
#include "lang/source.h"
#include "support/array.h"

typedef enum SymbolKind {
  SYMBOL_PARAM,
  SYMBOL_STATE,
  SYMBOL_LET,   /* of a file or a model */
  SYMBOL_LOCAL, /* an argument of a `def` or a decision, or a name bound by a clause or inside a block */
  SYMBOL_ENUM,
  SYMBOL_MEMBER,
  SYMBOL_POLICY,
  SYMBOL_ALIAS, /* of an import */
  SYMBOL_FUNCTION,
  SYMBOL_MODEL,
  SYMBOL_DECISION,
} SymbolKind;

typedef struct Declaration {
  const char *name;
  SymbolKind kind;
  Span span;  /* of the name; it may be in an imported file */
  Span scope; /* where it is visible, the end included. For a name bound by a clause, all of the expression or
                 line that has the clause */
  bool is_recovered;                  /* from a broken statement */
  const struct Declaration *namesake; /* the one of this name that was recorded before it */
} Declaration;

typedef ARRAY(const Declaration *) Declarations;

/* A name where it is written, also in its own declaration. */
typedef struct NameUse {
  const char *name;
  Span span;
  const Declaration *declaration; /* NULL if it is built in or unknown */
  bool is_builtin;

  bool is_called;
  bool is_member;   /* `x.name` or `f(name = …)`, which is not looked for in the scope */
  bool is_resolved; /* the checker looked it up, and found the name at `target` if anything */
  Span target;
} NameUse;

/* The names of `scope` are also visible in `where`: an import's in the file, a model's in a policy. */
typedef struct ScopeImport {
  Span scope, where;
} ScopeImport;

/* What an `import` line names, in the main file or in another. */
typedef struct ImportedFile {
  Span name;
  const Source *source;
} ImportedFile;

/* It starts zeroed. */
typedef struct Analysis {
  const Source *source; /* NULL if the file could not be read */
  ARRAY(Span) comments; /* in order, each from its `#` to the end of its line */
  ARRAY(NameUse) uses;  /* in order */
  Declarations declarations;
  ARRAY(ImportedFile) files; /* each after those that it imports */

  ARRAY(ScopeImport) imports;
  ARRAY(Span) gaps;   /* the blanks after each unfinished statement or block, where its author is typing */
  Dictionary by_name; /* the last declaration of each name */
  Arena arena;
} Analysis;

/* The declarations that a name typed at the offset could mean, without those that are hidden by inner ones.
 * The built-in names are not among them: see builtin.h. The caller frees the array. */
Declarations analysis_visible_at(const Analysis *analysis, uint32_t offset);
/* The name that is written there, or NULL. */
const NameUse *analysis_use_at(const Analysis *analysis, Span span);
void analysis_free(Analysis *analysis);

/* ---- For the front end. Each does nothing if `analysis` is NULL. ---- */

void analysis_declare(Analysis *analysis, Declaration declaration);
/* The name at `use` means the one declared at `target`, or none if that has no source. */
void analysis_resolve(Analysis *analysis, Span use, Span target);
/* Gives each use its declaration. `functions` has the names of those that are built in. */
void analysis_finish(Analysis *analysis, const Dictionary *functions);

#endif

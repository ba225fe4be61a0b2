/* A source to its syntax tree. A statement with an error is reported, and stays as a NODE_BROKEN. */
#ifndef ORMSC_LANG_SYNTAX_PARSE_H
#define ORMSC_LANG_SYNTAX_PARSE_H

#include "lang/analysis.h"
#include "lang/problems.h"
#include "lang/syntax/tree.h"
#include "support/file.h"

/* What the parsers of all files share. */
typedef struct Syntax {
  Arena *texts, *trees;
  Problems *problems;
  const OrmscFiles *files;
  Analysis *analysis;       /* NULL unless it was asked for */
  Dictionary skipped_names; /* the names in broken statements, which may declare them: they are never reported
                               as unknown */
} Syntax;

Nodes parse_file(Syntax *syntax, const Source *source);
/* The statement that the source would make after `keyword`, for expressions from the command line. */
const Node *parse_after(Syntax *syntax, const char *keyword, const Source *source);

#endif

/* The steps of a pass: see format.h. */
#ifndef ORMSC_RUNTIME_TOOLS_FORMAT_PIECES_H
#define ORMSC_RUNTIME_TOOLS_FORMAT_PIECES_H

#include "lang/parser.h"

enum { FORMAT_INDENT = 2 };

/* A token or a comment. Columns count from 0, as a terminal shows them. */
typedef struct FormatPiece {
  Span span;
  int kind;             /* of the token as the parser takes it, or `;`; a comment has `#` */
  int line, start, end; /* where it was */
  bool starts_line, starts_statement;
  bool is_heading; /* it goes on with the expression at the head of a `table`'s column */
  int space;       /* before it; at the start of a line, beyond the indentation */
  int column;      /* where it will be */
} FormatPiece;

typedef ARRAY(FormatPiece) FormatPieces;

/* What comes after the last piece is an end of file, on a line of its own. */
typedef struct FormatLayout {
  FormatPieces code, comments;
} FormatLayout;

static inline bool format_opens(int kind) {
  return kind == '(' || kind == '[' || kind == '{';
}

static inline bool format_closes(int kind) {
  return kind == ')' || kind == ']' || kind == '}';
}

static inline int format_end(const FormatPiece *piece) {
  return piece->column + piece->end - piece->start;
}

void format_space(FormatPieces *code);
void format_align(FormatPieces *code);
void format_indent(FormatPieces *code);
void format_place_comments(FormatLayout *layout);

#endif

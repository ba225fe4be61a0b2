/* Text becomes the parser's tokens in two steps. The scanner cuts it into words and symbols (lexer.l). The
   layout then settles what depends on context, which keeps the grammar LALR(1): where a statement ends,
   which names are keywords, whether `*` is a star and whether `{` opens a block. */
#ifndef ORMSC_LANG_SYNTAX_TOKEN_H
#define ORMSC_LANG_SYNTAX_TOKEN_H

#include "lang/syntax/tree.h"

/* The kinds of block. PLACE_NONE is a block after a keyword that takes none. */
typedef enum StatementPlace {
  PLACE_NONE = 0,
  PLACE_FILE = 1 << 0,
  PLACE_MODEL = 1 << 1,
  PLACE_IMPARTIAL = 1 << 2,
  PLACE_PARTIZAN = 1 << 3,
  PLACE_MINIMAX = 1 << 4,
  PLACE_DECISION = 1 << 5,
  PLACE_TERMINAL = 1 << 6,
  PLACE_DEF = 1 << 7,
  PLACE_TEST = 1 << 8,
} StatementPlace;

enum { PLACES_OF_RULES = PLACE_MODEL | PLACE_IMPARTIAL | PLACE_PARTIZAN | PLACE_MINIMAX };

/* A word that starts a statement: where it may stand, and an example of its form. */
typedef struct Keyword {
  const char *word;
  int token;
  NodeKind node;
  unsigned places;
  StatementPlace opens;
  const char *example;
} Keyword;

/* NULL if the word is not a keyword. */
const Keyword *keyword_find(const char *word);
/* The keyword that a misspelt word meant, or NULL. */
const char *keyword_nearest(const char *word, StatementPlace place);
/* "`when`, `let` or `next`": all that may start a line in a place. */
void keyword_write_choices(Buffer *out, StatementPlace place);

/* "in a decision". */
const char *place_phrase(StatementPlace place);
/* "in a decision or in a `terminal` block". */
void place_write_all(Buffer *out, unsigned places);

/* What lexer.l matches besides the parser's tokens. */
enum {
  LEXEME_BLANK = -1,
  LEXEME_NEWLINE = -2,
  LEXEME_FOREIGN = -3, /* a symbol that the language does not have */
  LEXEME_FOREIGN_COMMENT = -4,
  LEXEME_FOREIGN_TEXT = -5,
  LEXEME_OPEN_TEXT = -6,
  LEXEME_BARE_POINT = -7,
};

/* Kept small, since a large file has millions. */
typedef struct Token {
  Span span;
  const char *text;       /* of a name, a number or a text */
  const Keyword *keyword; /* only at the start of a statement */
  uint32_t statement;     /* the index of its statement's first token */
  uint32_t end;           /* in a statement's first token, the index of its TOKEN_END */
  int16_t kind;
  uint16_t place;
  uint16_t indent; /* of its line */
  char bracket;    /* the innermost that is open in an expression, or 0 */
  bool starts_line : 1, follows_space : 1;
  bool faulty : 1; /* its error has been reported; in a first token, any error in the statement */
} Token;

typedef ARRAY(Token) Tokens;

/* Appends the source's tokens, and an end of file. Their texts live in `arena`. The comments go to
 * `analysis`, unless it is NULL. */
void scanner_read(const Source *source, Arena *arena, Problems *problems, Analysis *analysis, Tokens *tokens);

/* Gives the tokens as the parser takes them: each statement ends in TOKEN_END, and the braces of blocks
   match. The caller frees them. */
Tokens layout_arrange(const Tokens *scanned, Problems *problems);

/* Takes the arranged tokens, once the parser has marked the statements that it skipped. */
void names_record(Analysis *analysis, const Token *tokens);

/* The keyword that it spells, wherever it stands, or NULL. */
const Keyword *token_keyword(const Token *token);
bool token_ends_value(int kind);
bool token_compares(int kind);
void token_report_nesting(Problems *problems, Span span);

#endif

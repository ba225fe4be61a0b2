/* Data files, as people really save them. The rule is that a file gives the same result as its clean form, or
   a message that names the line and the cause: where two readings are plausible, the message asks which is
   meant.

   A table goes through three stages: cells.c cuts the text into cells, numeral.c reads the numbers, and
   layout.c finds the header and the labels. json.c, nfg.c and efg.c read the other formats, and lines.c any
   file at all. */
#ifndef ORMSC_RUNTIME_DATA_DATA_H
#define ORMSC_RUNTIME_DATA_DATA_H

#include "lang/diagnostic.h"
#include "runtime/host/budget.h"
#include "runtime/value/value.h"

enum { DATA_LARGEST_FILE = 1 << 28, DATA_DEEPEST_JSON = 200 };

typedef struct DataFile {
  const Source *source; /* its name's extension is a hint at the format */
  Budget *budget;
  Diagnostic *error; /* for the caller to free; it points into `source` */
  size_t doubts;     /* lines that were skipped as remarks, but would fit the table */
  Span first_doubt;
  bool has_pairs;  /* the table is being read as one with two payoffs in a cell */
  Span maybe_pair; /* the first payoff of a game in which all are like `3,5`, and were read as decimals */
  Span rounded;    /* the first chance node whose probabilities were taken to be rounded */
} DataFile;

typedef enum Presence { PRESENCE_GUESS, PRESENCE_NO, PRESENCE_YES } Presence;

typedef struct TableOptions {
  Presence header, labels;
} TableOptions;

/* Whether it is one of Gambit's extensive games, of which data_read() gives the nodes. */
bool data_is_game_tree(const DataFile *file);

/* These give VALUE_NONE on failure, and then an `error` unless the budget ran out. */
Value data_read(DataFile *file, TableOptions options);
/* A list of texts; or, `in_words`, a list of numbers and texts for each line that is not blank. */
Value data_read_lines(DataFile *file, bool in_words);
/* A matrix game. JSON gives its lists and maps as they are, for the caller to make the game of. */
Value data_read_game(DataFile *file);

#endif

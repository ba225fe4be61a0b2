/* The command line's flags. One table, in options.c, gives each its name, range, default, help and commands;
   parsing, --help, shell completion and the man page all read it. To add a flag, add a member here and a row
   there. */
#ifndef ORMSC_RUNTIME_CLI_OPTIONS_H
#define ORMSC_RUNTIME_CLI_OPTIONS_H

#include <stdint.h>

#include "lang/diagnostic.h"

typedef ARRAY(const char *) Words;

/* A choice is stored as its position among its row's choices, so these keep the order of those. */
enum { FORMAT_TEXT, FORMAT_LATEX, FORMAT_CSV };
enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Its text is borrowed from the command line. */
typedef struct Options {
  Words operands; /* the words after the command that are not flags */
  Words expressions, defines;
  bool json, explain, full, stats, verify, no_optimize, help, version;
  unsigned format, native, color, search;
  const char *method;
  double time_limit;     /* 0 for none */
  uint64_t memory_limit; /* 0 for the default */
  uint64_t seed;
  bool seed_given;

  /* play and simulate; a player is NULL if it is not given */
  const char *policy, *left, *right, *first;
  uint64_t runs, steps; /* `steps` is 0 if it is not given */
  double think;

  /* grade */
  unsigned marks; /* its --format: a MarksFormat */
  uint64_t jobs;  /* 0 for one on each core */
  Words allowed;

  /* graph and page */
  uint64_t depth; /* 0 if it is not given */
  bool optimal;
  const char *output; /* NULL for standard output */
  uint64_t positions; /* of a page */
} Options;

typedef enum OptionKind {
  OPTION_SWITCH,  /* bool */
  OPTION_TEXT,    /* const char * */
  OPTION_PATH,    /* the same, completed as a file's name */
  OPTION_TEXTS,   /* Words: it may be given many times */
  OPTION_CHOICE,  /* unsigned: the position among `choices` */
  OPTION_SUBSET,  /* unsigned: a bit for each of `choices` that is listed, with commas; or "none" */
  OPTION_COUNT,   /* uint64_t, in least .. most */
  OPTION_SECONDS, /* double */
  OPTION_SIZE,    /* uint64_t: bytes */
} OptionKind;

/* Two rows may have one name if they share no command. */
typedef struct Option {
  const char *name; /* with its dashes */
  OptionKind kind;
  size_t offset;        /* in Options */
  const char *commands; /* parted by spaces; NULL for all */
  const char *help;
  const char *argument; /* what help calls the value; NULL for a switch */
  const char *choices;  /* parted by spaces */
  const char *initial;  /* the default, as it would be typed; NULL leaves the member zero */
  const char *implied;  /* if not NULL, the value may be left out, and is then this */
  uint64_t least, most;
  const char *alias; /* another name; may be NULL */
} Option;

/* Ends with a row without a name. */
extern const Option OPTIONS[];

bool option_applies(const Option *option, const char *command);
/* Reads a value into the option's member. Gives NULL, or an error that the caller frees. */
Diagnostic *option_set(const Option *option, const char *value, Options *options);
/* The position of `length` bytes among words parted by spaces, or -1. */
int word_position(const char *words, const char *word, size_t length);
/* Words parted by spaces, written with `separator` instead, and with `last` before the last one. */
void words_write(Buffer *out, const char *words, const char *separator, const char *last);

void options_free(Options *options);

#endif

/* The command line's flags. One table, in options.c, gives each its name, range, default, help and commands;
   parsing, --help, shell completion and the man page all read it. To add a flag, add a member here or in
   OrmscOptions, and a row there. */
#ifndef ORMSC_RUNTIME_CLI_OPTIONS_H
#define ORMSC_RUNTIME_CLI_OPTIONS_H

#include "include/ormsc.h"
#include "support/array.h"
#include "support/buffer.h"

/* A mistake on the command line. `help` may be left empty. */
typedef struct UsageError {
  Buffer message, help;
} UsageError;

UsageError *usage_error_new(const char *format, ...) PRINTF_LIKE(1);
void usage_error_free(UsageError *error);

/* A choice is stored as its position among its row's choices, so the enums keep the order of those. */
enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Its text is borrowed from the command line. */
typedef struct Options {
  OrmscOptions library;
  OrmscTexts operands; /* the words after the command that are not flags */
  bool help, version, seed_given;
  bool only_checks; /* of fmt */
  bool uses_stdio;  /* of lsp, which always does */
  unsigned color;
  uint64_t jobs;                  /* of grade; 0 for one on each core */
  const char *feedback, *summary; /* of grade: a folder and a file, or NULL */
  const char *output;             /* NULL for standard output */
} Options;

typedef enum OptionKind {
  OPTION_SWITCH,   /* bool */
  OPTION_TEXT,     /* const char * */
  OPTION_PATH,     /* the same, completed as a file's name */
  OPTION_TEXTS,    /* OrmscTexts: it may be given many times */
  OPTION_CHOICE,   /* unsigned: the position among `choices` */
  OPTION_SUBSET,   /* unsigned: a bit for each of `choices` that is left out of a list with commas */
  OPTION_COUNT,    /* uint64_t, in least .. most */
  OPTION_POSITIVE, /* double */
  OPTION_SECONDS,  /* double */
  OPTION_SIZE,     /* uint64_t: bytes */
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
/* The flags as the library's messages name them. */
extern const char *const FLAG_WORDS[ORMSC_WORD_COUNT];

bool option_applies(const Option *option, const char *command);
/* Reads a value into the option's member. Gives NULL, or an error that the caller frees. */
UsageError *option_set(const Option *option, const char *value, Options *options);
/* The position of `length` bytes among words parted by spaces, or -1. */
int word_position(const char *words, const char *word, size_t length);
/* Words parted by spaces, written with `separator` instead, and with `last` before the last one. */
void words_write(Buffer *out, const char *words, const char *separator, const char *last);

void texts_add(OrmscTexts *texts, const char *text);
void options_free(Options *options);

#endif

#include "runtime/cli/command.h"

#include <stdio.h>
#include <string.h>

#include "support/spelling.h"

/* A flag as it was typed. */
typedef struct Flag {
  char *name;
  const char *value; /* NULL if there is none */
} Flag;

typedef ARRAY(Flag) Flags;

static bool is_called(const Option *option, const char *name) {
  return strcmp(option->name, name) == 0 || (option->alias && strcmp(option->alias, name) == 0);
}

/* The command's own row, else any of that name, else NULL. */
static const Option *option_named(const char *name, const char *command) {
  const Option *found = NULL;
  for (const Option *option = OPTIONS; option->name; option++)
    if (is_called(option, name) && (!found || option_applies(option, command))) found = option;
  return found;
}

static bool takes_next_word(const Option *option, const char *next) {
  if (!option || option->kind == OPTION_SWITCH || !next) return false;
  return !option->implied || word_position(option->choices, next, strlen(next)) >= 0;
}

static Flag split_flag(const char *word) {
  size_t length = strcspn(word, "=");
  char letter[] = {'-', word[1], '\0'};
  char doubled[32];
  snprintf(doubled, sizeof doubled, "-%s", word);
  /* "-explain" is a slip for "--explain", not "-e xplain". */
  if (word[2] && !option_named(doubled, NULL) && takes_next_word(option_named(letter, NULL), word + 2))
    return (Flag){memory_string(word, 2), word + 2};
  return (Flag){memory_string(word, length), word[length] ? word + length + 1 : NULL};
}

static void sort_words(char *const *words, Flags *flags, OrmscTexts *others) {
  bool flags_ended = false;
  for (; *words; words++) {
    if (flags_ended || **words != '-' || strcmp(*words, "-") == 0) {
      texts_add(others, *words);
    } else if (strcmp(*words, "--") == 0) {
      flags_ended = true;
    } else {
      Flag flag = split_flag(*words);
      if (!flag.value && takes_next_word(option_named(flag.name, NULL), words[1])) flag.value = *++words;
      ARRAY_PUSH(flags, flag);
    }
  }
}

static UsageError *unknown_flag(const char *name, const char *command) {
  Spelling spelling = {.word = name};
  const char *begun = NULL;
  for (const Option *option = OPTIONS; option->name; option++) {
    if (command && !option_applies(option, command)) continue;
    spelling_offer(&spelling, option->name);
    if (!begun && strlen(name) > 3 && strstr(option->name, name) == option->name) begun = option->name;
  }
  UsageError *error = usage_error_new("there is no flag `%s`", name);
  if (begun || (spelling.best && strlen(name) > 2))
    buffer_format(&error->help, "did you mean `%s`?", begun ? begun : spelling.best);
  else
    buffer_format(&error->help, "`ormsc %s --help` lists the flags", command ? command : "run");
  return error;
}

static UsageError *misplaced_flag(const Option *option, const char *command) {
  Buffer all = {0}, commands = {0};
  for (const Option *row = OPTIONS; row->name; row++) /* a flag may have several rows */
    if (strcmp(row->name, option->name) == 0)
      buffer_format(&all, "%s%s", all.length ? " " : "", row->commands);
  words_write(&commands, all.bytes, "`, `", "` and `");
  buffer_free(&all);
  UsageError *error = usage_error_new("`%s` does not take `%s`", command, option->name);
  buffer_format(&error->help, "that flag is for `%s`", commands.bytes);
  buffer_free(&commands);
  return error;
}

static UsageError *apply_flag(Flag flag, const char *command, Options *options) {
  const Option *option = option_named(flag.name, command);
  if (!option) return unknown_flag(flag.name, command);
  if (command && !option_applies(option, command)) return misplaced_flag(option, command);
  const char *value = flag.value ? flag.value : option->implied;
  if (option->kind == OPTION_SWITCH && value) return usage_error_new("`%s` takes no value", flag.name);
  if (option->kind != OPTION_SWITCH && !value)
    return usage_error_new("`%s` needs a value after it: %s %s", flag.name, flag.name, option->argument);
  return option_set(option, value, options);
}

static UsageError *check_operands(const Command *command, const OrmscTexts *operands) {
  if (operands->count >= command->least && operands->count <= command->most) return NULL;
  bool too_few = operands->count < command->least;
  const char *extra = too_few ? "" : operands->items[command->most];
  UsageError *error = too_few ? usage_error_new("`%s` needs %s after it", command->name, command->operands)
                              : usage_error_new("`%s` is one word too many for `ormsc %s%s%s`", extra,
                                                command->name, command->most ? " " : "", command->operands);
  if (strchr(extra, '=') && extra[0] != '=')
    buffer_format(&error->help, "to set a param, write `-D %s`", extra);
  else if (!too_few && command->least)
    buffer_format(&error->help, "put quotes round a name or an expression that has spaces in it");
  else
    buffer_format(&error->help, "for instance, `ormsc %s`", command->example);
  return error;
}

static void keep_first(UsageError **first, UsageError *error) {
  if (*first)
    usage_error_free(error);
  else
    *first = error;
}

UsageError *arguments_read(char *const *words, const Command **command, Options *options) {
  Flags flags = {0};
  OrmscTexts others = {0};
  sort_words(words, &flags, &others);
  *command = others.count ? command_named(others.items[0]) : NULL;
  UsageError *error = others.count && !*command ? command_unknown(others.items[0]) : NULL;
  for (size_t i = 1; i < others.count; i++) texts_add(&options->operands, others.items[i]);

  const char *name = *command ? (*command)->name : NULL;
  for (const Option *option = OPTIONS; option->name; option++)
    if (option->initial && option_applies(option, name))
      keep_first(&error, option_set(option, option->initial, options));
  ARRAY_EACH (flag, &flags) {
    keep_first(&error, apply_flag(*flag, name, options));
    free(flag->name);
  }
  /* An expression that uses only built-in names needs no file. */
  bool needs_no_file =
      *command && (*command)->most == 1 && options->library.expressions.count && !options->operands.count;
  if (*command && !options->help && !options->version && !needs_no_file)
    keep_first(&error, check_operands(*command, &options->operands));
  ARRAY_FREE(&flags);
  free((void *)others.items);
  return error;
}

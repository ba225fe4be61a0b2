/* `ormsc completion`: scripts for bash and zsh, made from the tables of commands and options. */
#include <string.h>

#include "runtime/cli/command.h"

/* The words that may be a command's operand, parted by spaces. Gives false if it takes files instead. */
static bool write_operand_words(Buffer *out, const Command *command) {
  if (command->run == command_examples) {
    for (size_t i = 0; ormsc_example_name(i); i++) buffer_format(out, " %s", ormsc_example_name(i));
  } else if (command->run == command_help) {
    for (const Command *other = COMMANDS; other->name; other++) buffer_format(out, " %s", other->name);
  } else if (command->run == command_completion) {
    buffer_add(out, "bash zsh");
  } else {
    return !command->most;
  }
  return true;
}

/* ---- bash. An empty list of words leaves it to complete the names of files. ---- */

static void write_bash_values(Buffer *out, const Command *command) {
  for (const Option *option = OPTIONS; option->name; option++)
    if (option_applies(option, command->name) && option->choices)
      buffer_format(out, "    %s:%s:*) words='%s%s' ;;\n", command->name, option->name, option->choices,
                    option->kind == OPTION_SUBSET ? " all none" : "");
}

static void write_bash_command(Buffer *out, const Command *command) {
  write_bash_values(out, command);
  buffer_format(out, "    %s:*:-*) words='", command->name);
  for (const Option *option = OPTIONS; option->name; option++)
    if (option_applies(option, command->name)) buffer_format(out, " %s", option->name);
  buffer_format(out, "' ;;\n    %s:*) words='", command->name);
  write_operand_words(out, command);
  buffer_add(out, "' ;;\n");
}

static void write_bash(Buffer *out) {
  buffer_add(out, "# bash completion for ormsc\n_ormsc() {\n  local word command='' words='' commands='");
  write_operand_words(out, command_named("help"));
  buffer_add(out, " '\n"
                  "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                  "    [[ -z $command && $commands == *\" $word \"* ]] && command=$word\n"
                  "  done\n"
                  "  case $command:$3:$2 in\n"
                  "    :*:-*) words='--help --version' ;;\n"
                  "    :*) words=$commands ;;\n");
  for (const Command *command = COMMANDS; command->name; command++) write_bash_command(out, command);
  buffer_add(out, "  esac\n"
                  "  COMPREPLY=()\n"
                  "  for word in $words; do\n"
                  "    [[ $word == \"$2\"* ]] && COMPREPLY+=(\"$word\")\n"
                  "  done\n"
                  "  return 0\n"
                  "}\n"
                  "complete -o default -F _ormsc ormsc\n");
}

/* ---- zsh ---- */

/* For a description inside single quotes. */
static void write_zsh_text(Buffer *out, const char *text) {
  for (; *text; text++) {
    if (*text == '\'') buffer_add(out, "'\\'"); /* the quote itself then opens the next part */
    if (strchr("[]:\\", *text)) buffer_add_char(out, '\\');
    buffer_add_char(out, *text);
  }
}

static void write_zsh_option(Buffer *out, const Option *option) {
  const char *joining = !option->argument ? "" : option->implied ? "=-" : option->name[1] == '-' ? "=" : "+";
  buffer_format(out, " \\\n        '%s%s%s[", option->kind == OPTION_TEXTS ? "*" : "", option->name, joining);
  write_zsh_text(out, option->help);
  buffer_add_char(out, ']');
  if (option->argument) buffer_format(out, "%s:%s:", option->implied ? ":" : "", option->argument);
  if (option->kind == OPTION_CHOICE) buffer_format(out, "(%s)", option->choices);
  if (option->kind == OPTION_SUBSET) buffer_format(out, "_values -s , choice %s all none", option->choices);
  if (option->kind == OPTION_PATH) buffer_add(out, "_files");
  buffer_add_char(out, '\'');
}

static void write_zsh_command(Buffer *out, const Command *command) {
  buffer_format(out, "    %s)\n      _arguments -S", command->name);
  for (const Option *option = OPTIONS; option->name; option++)
    if (option_applies(option, command->name)) write_zsh_option(out, option);
  Buffer words = {0};
  if (write_operand_words(&words, command))
    buffer_format(out, " \\\n        '1:name:(%s)' ;;\n", buffer_string(&words));
  else
    buffer_add(out, " \\\n        '*:file:_files' ;;\n");
  buffer_free(&words);
}

static void write_zsh(Buffer *out) {
  buffer_add(out, "#compdef ormsc\n_ormsc() {\n  local -a known=(\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    buffer_format(out, "    '%s:", command->name);
    write_zsh_text(out, command->summary);
    buffer_add(out, "'\n");
  }
  buffer_add(out, "  )\n"
                  "  if (( CURRENT == 2 )); then\n"
                  "    _describe command known\n"
                  "    return\n"
                  "  fi\n"
                  "  shift words\n"
                  "  (( CURRENT-- ))\n"
                  "  case $words[1] in\n");
  for (const Command *command = COMMANDS; command->name; command++) write_zsh_command(out, command);
  buffer_add(out, "  esac\n}\n"
                  "# Loaded from $fpath, this file is itself the function; sourced, it registers it.\n"
                  "if [[ $funcstack[1] == _ormsc ]]; then _ormsc \"$@\"; else compdef _ormsc ormsc; fi\n");
}

OrmscStatus command_completion(Console *console) {
  const char *shell = console->options.operands.items[0];
  Buffer script = {0};
  if (strcmp(shell, "bash") == 0) write_bash(&script);
  if (strcmp(shell, "zsh") == 0) write_zsh(&script);
  if (script.length) return console_write_buffer(console, &script);
  return console_fail(console, NULL, "there is completion for bash and zsh, but not for `%s`", shell);
}

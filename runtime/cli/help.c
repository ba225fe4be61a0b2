#include "runtime/cli/command.h"

#include <string.h>

enum { SYNOPSIS_WIDTH = 26, LINE_WIDTH = 80 };

void help_write_synopsis(Buffer *out, const Option *option) {
  buffer_add(out, option->name);
  if (option->alias) buffer_format(out, ", %s", option->alias);
  if (option->argument) buffer_format(out, option->implied ? " [%s]" : " %s", option->argument);
}

void help_write_description(Buffer *out, const Option *option) {
  buffer_add(out, option->help);
  if (option->choices) {
    bool is_subset = option->kind == OPTION_SUBSET;
    buffer_add(out, is_subset ? ": all, none, or some of " : ": ");
    words_write(out, option->choices, is_subset ? "," : ", ", is_subset ? "," : " or ");
  }
  if (option->initial) buffer_format(out, " (default: %s)", option->initial);
}

/* The description is wrapped in a column of its own. */
static void write_entry(Buffer *out, const char *synopsis, const char *description) {
  buffer_format(out, "  %-*s", SYNOPSIS_WIDTH - 2, synopsis);
  size_t column = strlen(synopsis) + 2 > SYNOPSIS_WIDTH ? LINE_WIDTH : SYNOPSIS_WIDTH;
  while (*description) {
    size_t word = strcspn(description, " ");
    if (column + 1 + word > LINE_WIDTH) {
      buffer_format(out, "\n%*s", SYNOPSIS_WIDTH, "");
      column = SYNOPSIS_WIDTH;
    }
    buffer_format(out, " %.*s", (int)word, description);
    column += 1 + word;
    description += word + (description[word] == ' ');
  }
  buffer_add_char(out, '\n');
}

static void write_command_help(Buffer *out, const Command *command) {
  buffer_format(out, "Usage: ormsc %s %s%s[FLAGS]\n\n%s\n\nFlags:\n", command->name, command->operands,
                command->most ? " " : "", command->details);
  for (const Option *option = OPTIONS; option->name; option++) {
    if (!option_applies(option, command->name)) continue;
    Buffer synopsis = {0}, description = {0};
    help_write_synopsis(&synopsis, option);
    help_write_description(&description, option);
    write_entry(out, synopsis.bytes, description.bytes);
    buffer_free(&synopsis);
    buffer_free(&description);
  }
  buffer_format(out, "\nExample:\n  ormsc %s\n", command->example);
}

static void write_overview(Buffer *out) {
  buffer_add(out, "ormsc: " HELP_TAGLINE "\n\nUsage: ormsc COMMAND [FILE] [FLAGS]\n\nCommands:\n");
  for (const Command *command = COMMANDS; command->name; command++) {
    Buffer synopsis = {0};
    buffer_format(&synopsis, "%s %s", command->name, command->operands);
    write_entry(out, synopsis.bytes, command->summary);
    buffer_free(&synopsis);
  }
  buffer_add(out, "\n`ormsc COMMAND --help` lists a command's flags. To begin:\n"
                  "  ormsc examples princes_pub > pub.orms\n"
                  "  ormsc run pub.orms\n");
}

OrmscStatus help_show(Console *console, const Command *command) {
  Buffer text = {0};
  if (command)
    write_command_help(&text, command);
  else
    write_overview(&text);
  return console_write_buffer(console, &text);
}

OrmscStatus command_help(Console *console) {
  const OrmscTexts *operands = &console->options.operands;
  const Command *command = operands->count ? command_named(operands->items[0]) : NULL;
  if (operands->count && !command) return console_refuse(console, command_unknown(operands->items[0]));
  return help_show(console, command);
}

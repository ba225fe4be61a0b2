/* `ormsc manual`: the man page, made from the tables of commands and options. */
#include <string.h>

#include "runtime/cli/command.h"

static const char HEAD[] =
    ".TH ORMSC 1 \"\" \"ormsc " ORMSC_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "ormsc \\- " HELP_TAGLINE "\n"
    ".SH SYNOPSIS\n"
    ".B ormsc\n"
    ".I command\n"
    ".RI [ file ]\n"
    ".RI [ flags ]\n"
    ".SH DESCRIPTION\n"
    "ormsc runs models written in the .orms language. A model gives states, decisions\n"
    "and an objective; ormsc picks a method and solves it in exact numbers.\n"
    ".PP\n"
    "Results go to standard output. Messages, statistics and progress go to standard\n"
    "error. Flags may come before or after the file.\n";

static const char TAIL[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone. An infeasible model is an answer, not an error.\n"
    ".TP\n1\nAn assert or a test failed.\n"
    ".TP\n2\nAn error in the command line, the model or its data.\n"
    ".TP\n3\nA limit on time or memory was reached.\n"
    ".TP\n70\nA fault of ormsc itself. The model is not to blame; please report it.\n"
    ".TP\n130\nInterrupted.\n"
    ".TP\n141\nThe program that read the results closed the pipe.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless it is empty, there is no colour by default.\n"
    ".TP\n.B CC\nThe C compiler that builds native kernels; cc by default.\n"
    ".TP\n.B TMPDIR\nWhere kernels are built; /tmp by default.\n"
    ".TP\n.B XDG_CACHE_HOME\nKernels are kept in its folder ormsc; ~/.cache by default.\n"
    ".TP\n.B ORMSC_NO_CACHE\nUnless it is empty, kernels are not kept.\n"
    ".SH EXAMPLES\n.nf\n"
    "ormsc examples princes_pub > pub.orms\normsc run pub.orms \\-\\-explain\normsc play pub.orms\n.fi\n"
    ".SH SEE ALSO\n"
    "docs/tutorial.md, the other pages in docs/, and SPEC.md, the language's reference. All are installed "
    "in\n"
    ".IR share/doc/ormsc .\n";

/* Ends the line. */
static void write_escaped(Buffer *out, const char *text) {
  for (const char *at = text; *at; at++) {
    if ((at == text || at[-1] == '\n') && strchr(".'", *at)) buffer_add(out, "\\&");
    if (*at == '-' || *at == '\\')
      buffer_add(out, *at == '-' ? "\\-" : "\\e");
    else
      buffer_add_char(out, *at);
  }
  buffer_add_char(out, '\n');
}

/* Frees both buffers. */
static void write_entry(Buffer *out, Buffer *term, Buffer *description) {
  buffer_add(out, ".TP\n.B ");
  write_escaped(out, term->bytes);
  write_escaped(out, description->bytes);
  buffer_free(term);
  buffer_free(description);
}

OrmscStatus command_manual(Console *console) {
  Buffer out = {0}, term = {0}, description = {0};
  buffer_format(&out, "%s.SH COMMANDS\n", HEAD);
  for (const Command *command = COMMANDS; command->name; command++) {
    buffer_format(&term, "%s%s%s", command->name, command->most ? " " : "", command->operands);
    buffer_format(&description, "%s\nFor instance: ormsc %s", command->details, command->example);
    write_entry(&out, &term, &description);
  }
  buffer_add(&out, ".SH OPTIONS\n");
  for (const Option *option = OPTIONS; option->name; option++) {
    help_write_synopsis(&term, option);
    if (option->commands) {
      buffer_add(&description, "For ");
      words_write(&description, option->commands, ", ", " and ");
      buffer_add(&description, ": ");
    }
    help_write_description(&description, option);
    write_entry(&out, &term, &description);
  }
  buffer_add(&out, TAIL);
  return console_write_buffer(console, &out);
}

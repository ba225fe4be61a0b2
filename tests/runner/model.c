/* A .orms file as a test. It runs in its own folder, and says what it expects in comments:

     # => text            the next line of standard output
     # error: word; word  status 2, and a message that names this line and holds each of the words
     # warning: word      the same, but the run goes on
     # shows: word; word  standard output holds each of the words
     # never: word; word  it holds none of them
     # status: 1          another exit status
     # flags: --explain   more of the command line, for the shell
     # import only        the file is no test

   A NAME.out beside it holds its whole standard output instead. A file that expects nothing fails. Under
   tests/, the output must be no more than is expected, unless there is a "# shows:" or "# never:"; elsewhere
   a file with no "# =>", or with a `solve`, may write more too. */
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "tests/runner/runner.h"

typedef struct Expectation {
  Lines source, output;
  const char *flags;
  int status;
  bool has_whole_output, has_words, solves;
  bool checks_something, is_import_only;
} Expectation;

/* What follows the mark, without spaces round it; NULL if the line does not have it. */
static const char *marked(Job *job, const char *line, const char *mark) {
  const char *text = strstr(line, mark);
  if (!text) return NULL;
  text += strlen(mark);
  text += *text == ' ';
  size_t length = strlen(text);
  while (length && strchr(" \r\t", text[length - 1])) length--;
  return arena_string(&job->arena, text, length);
}

static void read_marks(Job *job, const char *line, Expectation *expected) {
  const char *output = marked(job, line, "# =>"), *status = marked(job, line, "# status:");
  const char *flags = marked(job, line, "# flags:"), *error = marked(job, line, "# error:");
  if (output) expected->output.items[expected->output.count++] = output;
  if (flags) expected->flags = job_format(job, "%s %s", expected->flags, flags);
  if (error && !expected->status) expected->status = 2;
  if (status) expected->status = (int)strtol(status, NULL, 10);
  expected->solves |= starts_with(line, "solve ");
  expected->has_words |= strstr(line, "# shows:") || strstr(line, "# never:");
  expected->is_import_only |= starts_with(line, "# import only");
  expected->checks_something |= output || expected->has_words || error || status ||
                                strstr(line, "# warning:") || starts_with(line, "assert ");
}

static Expectation expectation_of(Job *job, const char *path) {
  const char *source = job_read(job, path);
  Expectation expected = {.source = job_split(job, source ? source : "", '\n'), .flags = ""};
  expected.output.items = arena_new(&job->arena, expected.source.count + 1, sizeof *expected.output.items);
  for (size_t i = 0; i < expected.source.count; i++) read_marks(job, expected.source.items[i], &expected);
  const char *whole = job_read(job, job_format(job, "%.*s.out", (int)(strlen(path) - strlen(".orms")), path));
  if (whole) expected.output = job_split(job, whole, '\n');
  expected.has_whole_output = whole;
  expected.checks_something |= whole || !source;
  return expected;
}

/* The quoted source would hold the mark itself, and the file's name might hold a word; neither counts. */
static bool message_holds(Lines message, const char *name, const char *word) {
  for (size_t i = 0; i < message.count; i++) {
    const char *line = message.items[i], *text = after_spaces(line);
    size_t digits = strspn(text, "0123456789");
    if (digits && starts_with(text + digits, " |")) continue;
    if (strstr(starts_with(line, name) ? line + strlen(name) : line, word)) return true;
  }
  return false;
}

static const char *message_fault(Job *job, Lines source, const char *name, const char *said) {
  Lines message = job_split(job, said, '\n');
  for (size_t i = 0; i < source.count; i++) {
    const char *mark = marked(job, source.items[i], "# error:");
    if (!mark) mark = marked(job, source.items[i], "# warning:");
    if (!mark) continue;
    if (!strstr(said, job_format(job, "%s:%zu:", name, i + 1)))
      return job_format(job, "no message names line %zu", i + 1);
    Lines words = job_split(job, mark, ';');
    for (size_t j = 0; j < words.count; j++)
      if (!message_holds(message, name, after_spaces(words.items[j])))
        return job_format(job, "the message for line %zu lacks: %s", i + 1, after_spaces(words.items[j]));
  }
  return NULL;
}

static const char *words_fault(Job *job, Lines source, const char *mark, const char *output, bool wanted) {
  for (size_t i = 0; i < source.count; i++) {
    const char *text = marked(job, source.items[i], mark);
    Lines words = job_split(job, text ? text : "", ';');
    for (size_t j = 0; j < words.count; j++) {
      const char *word = after_spaces(words.items[j]);
      if ((strstr(output, word) != NULL) != wanted)
        return job_format(job, "the output %s: %s", wanted ? "lacks" : "should not have", word);
    }
  }
  return NULL;
}

static const char *output_fault(Job *job, const Expectation *expected, const char *output, bool is_case) {
  const char *fault = words_fault(job, expected->source, "# shows:", output, true);
  if (!fault) fault = words_fault(job, expected->source, "# never:", output, false);
  if (fault) return fault;
  Lines got = job_split(job, output, '\n');
  if (expected->has_words && !expected->has_whole_output) return compare_in_order(job, expected->output, got);
  bool may_write_more =
      !is_case && !expected->has_whole_output && (expected->solves || !expected->output.count);
  return (may_write_more ? compare_in_order : compare_exactly)(job, expected->output, got);
}

const char *model_fault(Job *job, const char *path, bool is_case) {
  Expectation expected = expectation_of(job, path);
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  char *folder = file_folder(path);
  Process run = process_run(
      folder, job_format(job, "exec ormsc run %s $TEST_FLAGS%s", job_quote(job, name), expected.flags));
  const char *said = buffer_string(&run.err), *fault = NULL;
  if (run.status != expected.status)
    fault = job_format(job, "status %d, not %d", run.status, expected.status);
  if (!fault) fault = output_fault(job, &expected, buffer_string(&run.out), is_case);
  if (!fault) fault = message_fault(job, expected.source, name, said);
  if (fault && *said) fault = job_format(job, "%s\n%.2000s", fault, said);
  process_release(&run);
  free(folder);
  return fault;
}

/* An exercise and its answers are checked by grading them, which tests/cli/exercises.md does. */
static bool is_in_exercise(Job *job) {
  char *folder = file_folder(job->path);
  bool found = job_read(job, job_format(job, "%s/exercise.orms", *folder ? folder : "."));
  free(folder);
  return found;
}

void model_test(Job *job) {
  bool is_case = strstr(job->path, "tests/");
  Expectation expected = expectation_of(job, job->path);
  if (expected.checks_something || is_in_exercise(job))
    job_record(job, 0, model_fault(job, job->path, is_case));
  else if (!expected.is_import_only)
    job_record(job, 0, "it checks nothing: add a mark, an `assert`, or the line `# import only`");
}

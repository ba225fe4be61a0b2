#include "runtime/cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define IN(member) offsetof(Options, library.member)
#define OWN(member) offsetof(Options, member)
#define SPELLED(number) #number
#define DEFAULT(number) SPELLED(number)

/* The commands that work on one position, and all that solve a model in their own process. */
#define POSITIONAL "play simulate graph page"
#define SOLVING "run " POSITIONAL

const Option OPTIONS[] = {
    {"-e", OPTION_TEXTS, IN(expressions), "check run", .argument = "EXPR", .alias = "--expression",
     .help = "use this expression instead of the file's queries; may be repeated"},
    {"-e", OPTION_TEXTS, IN(expressions), POSITIONAL, .argument = "POSITION", .alias = "--expression",
     .help = "start here, instead of at the file's first solve or its last model"},
    {"-D", OPTION_TEXTS, IN(defines), "check grade " SOLVING, .argument = "NAME=EXPR", .alias = "--define",
     .help = "set a param, as in -D n=10; may be repeated"},
    {"--policy", OPTION_TEXT, IN(policy), "play simulate", .argument = "PLAYER",
     .help = "who decides in a model: optimal, random, a policy's name, …"},
    {"--left", OPTION_TEXT, IN(players[0]), "play simulate", .argument = "PLAYER",
     .help = "who plays Left in a game"},
    {"--right", OPTION_TEXT, IN(players[1]), "play simulate", .argument = "PLAYER",
     .help = "who plays Right in a game"},
    {"--first", OPTION_TEXT, IN(first), "play simulate", .argument = "left|right",
     .help = "who starts an impartial or partizan game; Left by default"},
    {"--steps", OPTION_COUNT, IN(most_steps), "play simulate", .argument = "N", .least = 1,
     .most = 1000000000, .help = "stop after so many steps, if no human plays"},
    {"--think", OPTION_SECONDS, IN(patience), "play simulate", .argument = "SECONDS",
     .initial = DEFAULT(ORMSC_DEFAULT_PATIENCE),
     .help = "how long to try for a hint or an exact value that play can do without"},
    {"--runs", OPTION_COUNT, IN(runs), "simulate", .argument = "N", .least = 1, .most = 100000000,
     .initial = DEFAULT(ORMSC_DEFAULT_RUNS), .help = "how many times to play"},
    {"--format", OPTION_CHOICE, IN(marks), "grade", .argument = "FORM",
     .choices = "text csv gradescope junit canvas moodle", .initial = "text",
     .help = "the form of the marks"},
    {"--roster", OPTION_PATH, IN(roster), "grade seal handout", .argument = "FILE",
     .help = "the students, as Canvas or Moodle exports them"},
    {"--secret", OPTION_PATH, IN(secret), "grade seal handout", .argument = "FILE",
     .help = "the course's secret, from which each student gets their own values"},
    {"--student", OPTION_TEXT, IN(student), "grade seal handout", .argument = "ID",
     .help = "use this one student's values, in place of a roster"},
    {"--column", OPTION_TEXT, IN(column), "grade", .argument = "NAME",
     .help = "the assignment's name in that gradebook"},
    {"--feedback", OPTION_PATH, OWN(feedback), "grade", .argument = "FOLDER",
     .help = "write a file of feedback there for each student"},
    {"--summary", OPTION_PATH, OWN(summary), "grade", .argument = "FILE",
     .help = "write a web page about the whole class"},
    {"--starter", OPTION_PATH, IN(starter), "grade handout", .argument = "FILE",
     .help = "the file that students start from; by default, starter.orms beside the exercise"},
    {"--partial", OPTION_SWITCH, IN(partial), "grade",
     .help = "let a mistake in one declaration fail only the tests that need it"},
    {"--reveal", OPTION_SWITCH, IN(reveal), "grade", .help = "show the names and feedback of hidden tests"},
    {"--show-hidden", OPTION_CHOICE, IN(show_hidden), "grade", .argument = "WHEN",
     .choices = "now due published never", .initial = "now",
     .help = "when Gradescope shows students the scores of hidden tests"},
    {"--jobs", OPTION_COUNT, OWN(jobs), "grade", .argument = "N", .least = 1, .most = 1024, .alias = "-j",
     .help = "run so many tests at once; by default, one on each core"},
    {"--allow", OPTION_TEXTS, IN(allowed), "grade handout", .argument = "FILE",
     .help = "a file that answers may read or import; may be repeated"},
    {"--depth", OPTION_COUNT, IN(depth), "graph", .argument = "N", .least = 1, .most = 1000000000,
     .help = "draw only what is within so many moves of the start"},
    {"--optimal", OPTION_SWITCH, IN(optimal_only), "graph", .help = "draw only the optimal moves"},
    {"--positions", OPTION_COUNT, IN(positions), "page", .argument = "N",
     .initial = DEFAULT(ORMSC_DEFAULT_POSITIONS), .least = 1, .most = 1000000000,
     .help = "embed at most so many positions"},
    {"--live", OPTION_SWITCH, IN(live), "page",
     .help = "put the solver in the page, so that its reader can change the parameters"},
    {"-o", OPTION_PATH, OWN(output), "grade graph page", .argument = "FILE", .alias = "--output",
     .help = "write to this file instead of standard output"},
    {"-o", OPTION_PATH, OWN(output), "seal handout", .argument = "FILE", .alias = "--output",
     .help = "write to this file instead of standard output; with a roster, to this folder"},
    {"--explain", OPTION_SWITCH, IN(explain), "run", .help = "show the work, as a textbook does"},
    {"--worksheet", OPTION_SWITCH, IN(worksheet), "run", .help = "show the work with the answers left blank"},
    {"--tableaux", OPTION_SWITCH, IN(tableaux), "run", .help = "show the simplex tableaux of a matrix game"},
    {"--start", OPTION_TEXT, IN(start_policy), "run", .argument = "POLICY",
     .help = "show the work of policy iteration, starting from this policy"},
    {"--full", OPTION_SWITCH, IN(full), "run simulate",
     .help = "do not shorten long plans, tables and fractions"},
    {"--full", OPTION_SWITCH, IN(full), "graph", .help = "do not cut a large diagram short"},
    {"--format", OPTION_CHOICE, IN(format), "run simulate", .argument = "FORM",
     .choices = "text latex csv html", .initial = "text", .help = "the form of reports and tables"},
    {"--standalone", OPTION_SWITCH, IN(standalone), "run simulate",
     .help = "write a whole LaTeX document, not a fragment"},
    {"--digits", OPTION_COUNT, IN(digits), "run play simulate graph grade page", .argument = "N",
     .most = 1000, .help = "show each fraction as a decimal, rounded to so many places"},
    {"--width", OPTION_COUNT, IN(width), "run play simulate", .argument = "N", .least = 30, .most = 1000000,
     .help = "fit text into so many columns; by default, the terminal's"},
    {"--json", OPTION_SWITCH, IN(json), "check examples run simulate grade",
     .help = "write a line of JSON for each result, warning and error"},
    {"--stats", OPTION_SWITCH, IN(statistics), SOLVING,
     .help = "show the methods, states, time and memory used"},
    {"--method", OPTION_TEXT, IN(method), SOLVING, .argument = "NAME",
     .help = "solve by this method, such as dijkstra; if it does not fit the model, list those that do"},
    {"--within", OPTION_POSITIVE, IN(within), "run", .argument = "ERROR",
     .help = "solve models with chance in floating point, with a proven error of at most so much"},
    {"--verify", OPTION_SWITCH, IN(verify), SOLVING,
     .help = "also solve without bound, prefer, symmetry and known, and compare"},
    {"--search", OPTION_SUBSET, IN(search_without), SOLVING, .argument = "LIST",
     .choices = "deepening history aspiration minimal", .initial = "all",
     .help = "the heuristics that search() may use"},
    {"--native", OPTION_CHOICE, IN(native), "grade " SOLVING, .argument = "WHEN",
     .choices = "auto always never check", .initial = "auto", .help = "compile the model to machine code"},
    {"--jobs", OPTION_COUNT, IN(jobs), SOLVING, .argument = "N", .least = 1, .most = 1024, .alias = "-j",
     .help = "use at most so many cores in a large search; by default, all"},
    {"--no-optimize", OPTION_SWITCH, IN(no_optimize), SOLVING,
     .help = "evaluate each expression where it is written, to check the optimizer"},
    {"--eager", OPTION_SWITCH, IN(eager), SOLVING,
     .help = "use on small models what is meant for large ones, to check it"},
    {"--seed", OPTION_COUNT, IN(seed), "grade " SOLVING, .argument = "N", .most = UINT64_MAX,
     .help = "where random numbers start"},
    {"--time-limit", OPTION_SECONDS, IN(time_limit), "seal handout " SOLVING, .argument = "SECONDS",
     .help = "stop after so long, and say how far the solver came"},
    {"--time-limit", OPTION_SECONDS, IN(time_limit), "grade", .argument = "SECONDS", .initial = "10",
     .help = "the time that each test of each answer may take"},
    {"--memory-limit", OPTION_SIZE, IN(memory_limit), "grade", .argument = "SIZE", .initial = "1G",
     .help = "the memory that each test of each answer may take, such as 500M or 4G"},
    {"--memory-limit", OPTION_SIZE, IN(memory_limit), "seal handout " SOLVING, .argument = "SIZE",
     .help = "stop at so much memory, such as 500M or 4G; by default, 80% of what there is"},
    {"--check", OPTION_SWITCH, OWN(only_checks), "fmt",
     .help = "change nothing, but list the files that would change, and fail if there are any"},
    {"--stdio", OPTION_SWITCH, OWN(uses_stdio), "lsp", .help = "makes no difference; some editors pass it"},
    {"--color", OPTION_CHOICE, OWN(color), .argument = "WHEN", .choices = "auto always never",
     .initial = "auto", .implied = "always", .alias = "--colour", .help = "use colour"},
    {"--help", OPTION_SWITCH, OWN(help), .alias = "-h", .help = "show how to use the command"},
    {"--version", OPTION_SWITCH, OWN(version), .help = "show the version"},
    {0},
};

const char *const FLAG_WORDS[ORMSC_WORD_COUNT] = {
    [ORMSC_WORD_DEFINE] = "-D",
    [ORMSC_WORD_EXPRESSION] = "-e",
    [ORMSC_WORD_TIME_LIMIT] = "--time-limit",
    [ORMSC_WORD_MEMORY_LIMIT] = "--memory-limit",
    [ORMSC_WORD_METHOD] = "--method",
    [ORMSC_WORD_VERIFY] = "--verify",
    [ORMSC_WORD_NATIVE] = "--native",
    [ORMSC_WORD_FULL] = "--full",
    [ORMSC_WORD_DIGITS] = "--digits",
    [ORMSC_WORD_WITHIN] = "--within",
    [ORMSC_WORD_EXPLAIN] = "--explain",
    [ORMSC_WORD_TABLEAUX] = "--tableaux",
    [ORMSC_WORD_START] = "--start",
    [ORMSC_WORD_POLICY] = "--policy",
    [ORMSC_WORD_LEFT] = "--left",
    [ORMSC_WORD_RIGHT] = "--right",
    [ORMSC_WORD_FIRST] = "--first",
    [ORMSC_WORD_SEED] = "--seed",
    [ORMSC_WORD_STEPS] = "--steps",
    [ORMSC_WORD_PATIENCE] = "--think",
    [ORMSC_WORD_DEPTH] = "--depth",
    [ORMSC_WORD_OPTIMAL] = "--optimal",
    [ORMSC_WORD_ALLOW] = "--allow",
    [ORMSC_WORD_PAGE] = "ormsc page",
    [ORMSC_WORD_EXAMPLES] = "ormsc examples",
    [ORMSC_WORD_EXAMPLES_NOTE] =
        "To keep one: ormsc examples NAME > NAME.orms   To solve one: ormsc examples NAME | ormsc run -",
};

UsageError *usage_error_new(const char *format, ...) {
  UsageError *error = memory_zeroed(1, sizeof *error);
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&error->message, format, arguments);
  va_end(arguments);
  return error;
}

void usage_error_free(UsageError *error) {
  if (!error) return;
  buffer_free(&error->message);
  buffer_free(&error->help);
  free(error);
}

int word_position(const char *words, const char *word, size_t length) {
  for (int position = 0; *words; position++) {
    size_t size = strcspn(words, " ");
    if (size == length && memcmp(words, word, length) == 0) return position;
    words += size + (words[size] == ' ');
  }
  return -1;
}

void words_write(Buffer *out, const char *words, const char *separator, const char *last) {
  for (; *words; words++) {
    if (*words == ' ')
      buffer_add(out, strchr(words + 1, ' ') ? separator : last);
    else
      buffer_add_char(out, *words);
  }
}

bool option_applies(const Option *option, const char *command) {
  return !option->commands || (command && word_position(option->commands, command, strlen(command)) >= 0);
}

void texts_add(OrmscTexts *texts, const char *text) {
  const char **items = memory_resize((void *)texts->items, texts->count + 1, sizeof *items);
  items[texts->count++] = text;
  texts->items = items;
}

void options_free(Options *options) {
  const OrmscOptions *library = &options->library;
  const OrmscTexts lists[] = {options->operands, library->defines, library->expressions, library->allowed};
  for (size_t i = 0; i < COUNT_OF(lists); i++) free((void *)lists[i].items);
}

/* ---- Values ---- */

static bool read_choice(const Option *option, const char *value, unsigned *choice) {
  int position = word_position(option->choices, value, strlen(value));
  if (position >= 0) *choice = (unsigned)position;
  return position >= 0;
}

static bool read_subset(const Option *option, const char *value, unsigned *left_out) {
  *left_out = strcmp(value, "all") == 0 ? 0 : ~0U;
  if (!*left_out || strcmp(value, "none") == 0) return true;
  for (;; value++) {
    size_t length = strcspn(value, ",");
    int position = word_position(option->choices, value, length);
    if (position < 0) return false;
    *left_out &= ~(1U << position);
    value += length;
    if (!*value) return true;
  }
}

static bool read_count(const Option *option, const char *value, uint64_t *count) {
  char *end;
  errno = 0;
  *count = strtoull(value, &end, 10);
  return isdigit((unsigned char)*value) && !*end && !errno && *count >= option->least &&
         *count <= option->most;
}

/* Gives what follows the number, or NULL unless that is positive. */
static const char *read_positive(const char *value, double *number) {
  char *end;
  *number = strtod(value, &end);
  return (isdigit((unsigned char)*value) || *value == '.') && *number > 0 ? end : NULL;
}

static bool read_seconds(const char *value, double *seconds) {
  const char *unit = read_positive(value, seconds);
  return unit && (!*unit || strcmp(unit, "s") == 0);
}

static bool read_number(const char *value, double *number) {
  const char *rest = read_positive(value, number);
  return rest && !*rest && isfinite(*number);
}

/* Bytes, or K, M, G or T with an optional "B" or "iB". Less than a megabyte is surely a forgotten unit. */
static bool read_size(const char *value, uint64_t *bytes) {
  static const char UNITS[] = "KMGT";
  double size;
  const char *unit = read_positive(value, &size);
  if (!unit) return false;
  unit += *unit == ' ';
  const char *prefix = *unit ? strchr(UNITS, toupper((unsigned char)*unit)) : NULL;
  if (prefix) {
    size *= (double)((uint64_t)1 << 10 * (prefix - UNITS + 1));
    unit += 1 + (strcasecmp(unit + 1, "iB") == 0);
  }
  *bytes = size < 0x1p62 ? (uint64_t)size : (uint64_t)1 << 62;
  return (!*unit || strcasecmp(unit, "B") == 0) && size >= 0x1p20;
}

static bool read_value(const Option *option, const char *value, void *member) {
  switch (option->kind) {
  case OPTION_SWITCH: *(bool *)member = true; break;
  case OPTION_TEXT:
  case OPTION_PATH: *(const char **)member = value; break;
  case OPTION_TEXTS: texts_add(member, value); break;
  case OPTION_CHOICE: return read_choice(option, value, member);
  case OPTION_SUBSET: return read_subset(option, value, member);
  case OPTION_COUNT: return read_count(option, value, member);
  case OPTION_POSITIVE: return read_number(value, member);
  case OPTION_SECONDS: return read_seconds(value, member);
  case OPTION_SIZE: return read_size(value, member);
  }
  return true;
}

static void write_range(Buffer *out, const Option *option) {
  if (option->kind == OPTION_CHOICE) {
    words_write(out, option->choices, ", ", " or ");
  } else if (option->kind == OPTION_SUBSET) {
    buffer_add(out, "all, none, or some of ");
    words_write(out, option->choices, ",", ",");
  } else if (option->kind == OPTION_COUNT) {
    buffer_format(out, "a whole number from %" PRIu64 " to %" PRIu64, option->least, option->most);
  } else if (option->kind == OPTION_POSITIVE) {
    buffer_add(out, "a positive number, such as 0.001 or 1e-6");
  } else {
    buffer_add(out, option->kind == OPTION_SECONDS ? "a positive number of seconds, such as 10 or 0.5"
                                                   : "a size of at least 1M, such as 500M or 4G");
  }
}

UsageError *option_set(const Option *option, const char *value, Options *options) {
  options->seed_given |= option->offset == IN(seed);
  options->library.rounds |= option->offset == IN(digits);
  if (read_value(option, value, (char *)options + option->offset)) return NULL;
  Buffer range = {0};
  write_range(&range, option);
  UsageError *error = usage_error_new("`%s` needs %s, but this is `%s`", option->name, range.bytes, value);
  buffer_free(&range);
  return error;
}

#include "runtime/cli/command.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/cli/watch.h"
#include "support/hash.h"
#include "support/spelling.h"

static OrmscStatus work_on_file(Console *console, OrmscStatus (*work)(Ormsc *, const char *, const char *)) {
  Watchdog *watchdog = watchdog_start(console->ormsc);
  const OrmscTexts *files = &console->options.operands;
  OrmscStatus status =
      files->count ? work(console->ormsc, files->items[0], NULL) : work(console->ormsc, "command line", "");
  watchdog_stop(watchdog);
  return status;
}

static OrmscStatus command_run(Console *console) {
  return work_on_file(console, ormsc_run);
}

static OrmscStatus command_check(Console *console) {
  const OrmscTexts *paths = &console->options.operands;
  OrmscStatus worst = ORMSC_DONE;
  for (size_t i = 0; i < paths->count && worst <= ORMSC_ERROR; i++) {
    OrmscStatus status = ormsc_check(console->ormsc, paths->items[i], NULL);
    if (status) worst = status;
  }
  return worst;
}

static OrmscStatus command_play(Console *console) {
  enum { FRESH_SEEDS = 1000000 };
  /* With a fixed seed, a person at a terminal would meet the same luck in every game. */
  if (!console->options.seed_given && isatty(STDIN_FILENO))
    console->options.library.seed = hash_join((uint64_t)time(NULL), (uint64_t)getpid()) % FRESH_SEEDS;
  prompt_open(console);
  OrmscStatus status = work_on_file(console, ormsc_play);
  prompt_close(console);
  return status;
}

static OrmscStatus command_simulate(Console *console) {
  return work_on_file(console, ormsc_simulate);
}

static OrmscStatus publish(Console *console, OrmscStatus (*make)(Ormsc *, const char *, const char *)) {
  Options *options = &console->options;
  if (options->output && strcmp(options->output, "-") == 0) options->output = NULL;
  console->model = options->operands.count ? options->operands.items[0] : NULL;
  return work_on_file(console, make);
}

static OrmscStatus command_graph(Console *console) {
  return publish(console, ormsc_graph);
}

static OrmscStatus publish_page(Console *console) {
  return publish(console, ormsc_page);
}

static OrmscStatus command_page(Console *console) {
  return console->options.library.live ? live_page_make(console, publish_page) : publish_page(console);
}

OrmscStatus command_examples(Console *console) {
  const OrmscTexts *names = &console->options.operands;
  return ormsc_examples(console->ormsc, names->count ? names->items[0] : NULL);
}

const Command COMMANDS[] = {
    {"run", command_run, "FILE", 1, 1, "answer a file's queries",
     "Runs the file's solve, print, table, grid and assert lines in order. A file\n"
     "without any solves its last model. A .csv, .tsv or .nfg file is solved as a\n"
     "matrix game, and an .efg file as a game tree; -e knows either as `game`. The\n"
     "file - is standard input.",
     "run hanoi.orms -D n=4"},
    {"check", command_check, "FILE...", 1, SIZE_MAX, "find mistakes without solving",
     "Reports every mistake that can be found without solving, not only the first.", "check hanoi.orms"},
    {"play", command_play, "FILE", 1, 1, "play in the terminal, with hints and undo",
     "Plays a model alone, or a game against the solver, and says at the end how far\n"
     "from optimal the play was. A player is human, optimal, random, a policy's name,\n"
     "search:DEPTH, search:DEPTH:random, mcts:PLAYOUTS or q-learning:EPISODES.",
     "play kayles.orms --right random"},
    {"simulate", command_simulate, "FILE", 1, 1, "play many times, and compare with the exact value",
     "Runs a policy in a model, or a match between two players of a game. A player is\n"
     "optimal, random, a policy's name, search:DEPTH, search:DEPTH:random,\n"
     "mcts:PLAYOUTS, or q-learning:EPISODES, whose learning curve is shown.",
     "simulate gambler.orms --policy random --runs 10000"},
    {"grade", command_grade, "EXERCISE ANSWER...", 2, SIZE_MAX, "mark answers to an exercise",
     "Runs the exercise's tests on each answer, given as a file, a folder or a zip.\n"
     "Each test runs in a process of its own, under limits on time and memory.",
     "grade exercise.orms answers --format csv"},
    {"seal", command_seal, "EXERCISE", 1, 1, "make a file with which students check their answers",
     "Writes the exercise's visible tests as one file, which `grade` and the\n"
     "playground take. It has neither the reference's source nor hidden tests.",
     "seal exercise.orms -o check.sealed"},
    {"handout", command_handout, "EXERCISE", 1, 1, "make a web page in which students do an exercise",
     "Writes the statement, the starter file and the sealed tests as one page of the\n"
     "playground. With a roster and a secret, each student gets their own.",
     "handout exercise.orms -o week1.html"},
    {"graph", command_graph, "FILE", 1, 1, "draw the states and moves, as Graphviz DOT",
     "Writes the state graph, decision tree or game tree, with values and optimal\n"
     "moves marked.",
     "graph hanoi.orms | dot -Tsvg > hanoi.svg"},
    {"page", command_page, "FILE", 1, 1, "make an interactive web page",
     "Writes one HTML file that needs no network, in which a student can play, ask\n"
     "for hints and watch the optimal plan.",
     "page hanoi.orms -o hanoi.html"},
    {"fmt", command_format, "FILE...", 1, SIZE_MAX, "tidy the layout of files",
     "Rewrites the spaces and the indentation of each file, and keeps its line breaks,\n"
     "comments and meaning. A file with a mistake of syntax is left alone. The file -\n"
     "is read from standard input and written to standard output.",
     "fmt hanoi.orms"},
    {"lsp", command_lsp, "", 0, 0, "serve an editor, as a language server",
     "Speaks the Language Server Protocol on standard input and output. An editor\n"
     "starts it, and gets errors, completion, help, declarations and formatting.",
     "lsp"},
    {"examples", command_examples, "[NAME]", 0, 1, "list the built-in examples, or print one",
     "Without a name, lists the examples. With one, prints that example's source.",
     "examples hanoi > hanoi.orms"},
    {"help", command_help, "[COMMAND]", 0, 1, "show how to use a command",
     "Without a name, lists the commands. With one, shows its flags.", "help run"},
    {"completion", command_completion, "bash|zsh", 1, 1, "print a script for completion in a shell",
     "Prints the script with which the shell completes commands, flags and files.",
     "completion bash >> ~/.bashrc"},
    {"manual", command_manual, "", 0, 0, "print the man page", "Prints the man page's source.",
     "manual | man -l -"},
    {0},
};

const Command *command_named(const char *name) {
  for (const Command *command = COMMANDS; command->name; command++)
    if (strcmp(command->name, name) == 0) return command;
  return NULL;
}

UsageError *command_unknown(const char *word) {
  Spelling spelling = {.word = word};
  for (const Command *command = COMMANDS; command->name; command++) spelling_offer(&spelling, command->name);
  UsageError *error = usage_error_new("there is no command `%s`", word);
  if (strpbrk(word, "./") || strcmp(word, "-") == 0)
    buffer_format(&error->help, "to run this file, write `ormsc run %s`", word);
  else if (spelling.best || strcmp(word, "solve") == 0)
    buffer_format(&error->help, "did you mean `%s`?", spelling.best ? spelling.best : "run");
  else
    buffer_format(&error->help, "`ormsc --help` lists the commands");
  return error;
}

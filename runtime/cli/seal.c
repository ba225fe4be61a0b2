/* `ormsc seal` and `ormsc handout`. A handout is the playground, with the library's result put into it. */
#include "runtime/cli/command.h"

#include <string.h>

#include "runtime/cli/watch.h"
#include "support/file.h"

/* As playground/index.html has it. The version must be this one, whose engine can read what is sealed here.
 */
#define HANDOUT_OPENING "<script id=\"handout\" type=\"application/json\" data-ormsc=\"" ORMSC_VERSION "\">"

#define EXAMPLES_OPENING "<script id=\"examples\" type=\"application/json\">"

enum { LARGEST_PLAYGROUND = 50 << 20 };

typedef struct HandedOut {
  char *name; /* NULL without a roster */
  char *text;
} HandedOut;

/* Nothing is written until every student's file has been made. */
typedef struct Batch {
  Console *console;
  OrmscStatus (*listen)(void *user, const OrmscOutput *output); /* the console's */
  ARRAY(HandedOut) results;
  Buffer playground; /* empty for `seal` */
} Batch;

static OrmscStatus read_playground(Batch *batch) {
  static const char HELP[] =
      "run `make playground` in the source of ormsc " ORMSC_VERSION
      ", and then `make install` if you use that; or use the npm package, which has it";
  Console *console = batch->console;
  Buffer path = {0};
  companion_find(&console->host.files, "ORMSC_PLAYGROUND", "playground.html", &path);
  const char *reason =
      path.length ? files_read(&console->host.files, path.bytes, LARGEST_PLAYGROUND, &batch->playground)
                  : NULL;
  OrmscStatus status = ORMSC_DONE;
  if (!path.length)
    status = console_fail(console, HELP, "a handout needs the playground, which is not here");
  else if (reason)
    status = console_fail(console, HELP, "cannot read %s: %s", path.bytes, reason);
  else if (!strstr(buffer_string(&batch->playground), HANDOUT_OPENING "</script>"))
    status = console_fail(console, HELP, "%s is not the playground of this version of ormsc", path.bytes);
  buffer_free(&path);
  return status;
}

static char *copy_of(const char *text) {
  return text ? memory_string(text, strlen(text)) : NULL;
}

static OrmscStatus keep_result(void *user, const OrmscOutput *output) {
  Batch *batch = user;
  if (output->role != ORMSC_IS_RESULT) return batch->listen(batch->console, output);
  ARRAY_PUSH(&batch->results, {copy_of(output->value), copy_of(output->text)});
  return ORMSC_DONE;
}

/* Many of them solve an exercise. */
static void add_without_examples(Buffer *page, const char *html) {
  const char *start = strstr(html, EXAMPLES_OPENING), *end = start ? strstr(start, "</script>") : NULL;
  if (end) buffer_add_bytes(page, html, (size_t)(start - html) + strlen(EXAMPLES_OPENING));
  buffer_add(page, end ? end : html);
}

/* Without a "<", the JSON cannot end its <script>. */
static void write_page(Buffer *page, const char *playground, const char *json) {
  const char *rest = strstr(playground, HANDOUT_OPENING "</script>") + strlen(HANDOUT_OPENING);
  buffer_add_bytes(page, playground, (size_t)(rest - playground));
  for (; *json; json++) {
    if (*json == '<')
      buffer_add(page, "\\u003c");
    else
      buffer_add_char(page, *json);
  }
  add_without_examples(page, rest);
}

static OrmscStatus write_result(const Batch *batch, const HandedOut *result) {
  Options *options = &batch->console->options;
  const char *output = options->output, *playground = batch->playground.bytes;
  Buffer path = {0}, page = {0};
  if (result->name) buffer_format(&path, "%s/%s.%s", output, result->name, playground ? "html" : "sealed");
  if (result->name) options->output = path.bytes;
  if (playground) write_page(&page, playground, result->text);
  OrmscStatus status =
      batch->listen(batch->console, &(OrmscOutput){.text = playground ? page.bytes : result->text});
  options->output = output;
  buffer_free(&path);
  buffer_free(&page);
  return status;
}

static OrmscStatus hand_out(Batch *batch, OrmscStatus (*make)(Ormsc *ormsc, const char *exercise)) {
  Console *console = batch->console;
  Options *options = &console->options;
  if (options->output && strcmp(options->output, "-") == 0) options->output = NULL;
  console->model = options->operands.items[0];
  if (strcmp(console->model, "-") == 0)
    return console_fail(console, "save it, and give the file's name",
                        "an exercise cannot come from standard input");
  if (options->library.roster && !options->output)
    return console_fail(console, "name a folder for them with `-o`",
                        "with a roster, each student gets a file");
  batch->listen = options->library.listen;
  options->library.listen = keep_result;
  options->library.user = batch;
  Watchdog *watchdog = watchdog_start(console->ormsc);
  OrmscStatus status = make(console->ormsc, console->model);
  watchdog_stop(watchdog);
  options->library.listen = batch->listen;
  options->library.user = console;
  if (!status && options->library.roster) status = console_make_folder(console, options->output);
  ARRAY_EACH (result, &batch->results) {
    if (!status) status = write_result(batch, result);
    free(result->name);
    free(result->text);
  }
  ARRAY_FREE(&batch->results);
  return status;
}

OrmscStatus command_seal(Console *console) {
  return hand_out(&(Batch){.console = console}, ormsc_seal);
}

OrmscStatus command_handout(Console *console) {
  Batch batch = {.console = console};
  OrmscStatus status = read_playground(&batch);
  if (!status) status = hand_out(&batch, ormsc_handout);
  buffer_free(&batch.playground);
  return status;
}

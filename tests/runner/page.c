/* A Markdown page as tests. Its code blocks run in order, in a scratch folder that has `examples` and
   `build/ormsc`:

     ```orms            runs as a whole file, with the marks of model.c
     ```csv prices.csv  a second word saves a block under that name, for those that follow; an `orms` block
                        with a name runs only if it has a query
     ```console         each "$ command" must write the lines below it, with the gaps of compare_with_gaps();
                        one that shows no lines must succeed

   Outside tests/, only commands that start with ormsc, cat, echo, printf, cc or ./ are run. */
#include <stdlib.h>
#include <string.h>

#include "runtime/cli/console.h"
#include "support/file.h"
#include "tests/runner/runner.h"

enum { LAST_OWN_STATUS = 3 };

typedef struct Fence {
  const char *language, *name; /* the name may be NULL */
  Lines lines;
  size_t first_line; /* in the page */
} Fence;

static bool starts_with_any(const char *text, const char *const *starts) {
  for (; *starts; starts++)
    if (starts_with(text, *starts)) return true;
  return false;
}

static const char *command_fault(Job *job, const char *folder, const char *command, Lines wanted) {
  Process run = process_run(folder, job_format(job, "export HOME=\"$PWD\"; exec 2>&1; %s", command));
  const char *output = buffer_string(&run.out), *fault = NULL;
  while (wanted.count && !*wanted.items[wanted.count - 1]) wanted.count--;
  if (wanted.count) fault = compare_with_gaps(job, wanted, job_split(job, output, '\n'));
  if (!fault && run.status > (wanted.count ? LAST_OWN_STATUS : 0))
    fault = job_format(job, "status %d", run.status);
  if (fault) fault = job_format(job, "$ %s\n%s\nthe output:\n%.2000s", command, fault, output);
  process_release(&run);
  return fault;
}

static void run_commands(Job *job, const char *folder, const Fence *fence) {
  static const char *const HARMLESS[] = {"ormsc",   "build/ormsc", "cat ", "echo ",
                                         "printf ", "cc ",         "./",   NULL};
  const char **lines = fence->lines.items;
  for (size_t at = 0, end; at < fence->lines.count; at = end) {
    for (end = at + 1; end < fence->lines.count && !starts_with(lines[end], "$ ");) end++;
    const char *command = lines[at] + strlen("$ ");
    if (strstr(job->path, "tests/") || starts_with_any(command, HARMLESS))
      job_record(job, fence->first_line + at,
                 command_fault(job, folder, command, (Lines){lines + at + 1, end - at - 1}));
  }
}

static bool has_query(Lines lines) {
  static const char *const KEYWORDS[] = {"solve ", "print ", "table ", "assert ", NULL};
  for (size_t i = 0; i < lines.count; i++)
    if (starts_with_any(lines.items[i], KEYWORDS)) return true;
  return false;
}

static void run_file(Job *job, const char *folder, const Fence *fence) {
  const char *path = job_format(job, "%s/%s", folder, fence->name ? fence->name : "model.orms");
  Buffer text = {0};
  for (size_t i = 0; i < fence->lines.count; i++) buffer_format(&text, "%s\n", fence->lines.items[i]);
  const char *reason = file_write(path, buffer_string(&text), text.length);
  buffer_free(&text);
  if (reason)
    job_record(job, fence->first_line, reason);
  else if (strcmp(fence->language, "orms") == 0 && (!fence->name || has_query(fence->lines)))
    job_record(job, fence->first_line, model_fault(job, path, false));
}

static void run_fence(Job *job, const char *folder, const Fence *fence) {
  if (fence->name || strcmp(fence->language, "orms") == 0)
    run_file(job, folder, fence);
  else if (fence->lines.count && starts_with(fence->lines.items[0], "$ "))
    run_commands(job, folder, fence);
}

/* Takes away the indent of a block in a list. */
static Fence fence_at(Job *job, Lines page, size_t opening) {
  size_t indent = strspn(page.items[opening], " ");
  Lines words = job_split(job, page.items[opening] + indent + strlen("```"), ' ');
  Fence fence = {words.count ? words.items[0] : "",
                 words.count > 1 ? words.items[1] : NULL,
                 {page.items + opening + 1, 0},
                 opening + 2};
  for (size_t at = opening + 1; at < page.count && !starts_with(after_spaces(page.items[at]), "```"); at++) {
    page.items[at] += strnlen(page.items[at], indent);
    fence.lines.count++;
  }
  return fence;
}

static const char *make_scratch_folder(Job *job) {
  Process made = process_run(NULL, "folder=$(mktemp -d) && mkdir \"$folder/build\" && "
                                   "ln -s \"$ORMSC\" \"$folder/build/ormsc\" && "
                                   "ln -s \"$PWD/examples\" \"$folder/examples\" && printf %s \"$folder\"");
  const char *folder = made.status ? NULL : job_format(job, "%s", buffer_string(&made.out));
  process_release(&made);
  return folder;
}

void page_test(Job *job) {
  const char *text = job_read(job, job->path), *folder = text ? make_scratch_folder(job) : NULL;
  if (!folder) {
    job_record(job, 0, text ? "cannot make a scratch folder" : "cannot read it");
    return;
  }
  Lines page = job_split(job, text, '\n');
  for (size_t at = 0; at < page.count; at++) {
    if (!starts_with(after_spaces(page.items[at]), "```")) continue;
    Fence fence = fence_at(job, page, at);
    run_fence(job, folder, &fence);
    at += fence.lines.count + 1;
  }
  Process removal = process_run(NULL, job_format(job, "rm -rf %s", job_quote(job, folder)));
  process_release(&removal);
}

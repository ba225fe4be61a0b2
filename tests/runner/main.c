/* Runs tests, on every core, and ends with "N passed, N failed".

     run ORMSC PATH...

   A path is a .orms file (see model.c), a .md page (page.c), a folder of those, or a cmocka program. Tests
   find the binary as `ormsc` on the PATH and as $ORMSC. $TEST_FLAGS is added to the run of each .orms file
   and block, before its own flags. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/array.h"
#include "support/file.h"
#include "tests/runner/runner.h"

typedef ARRAY(char *) Paths;

static void gather(Paths *paths, const char *path, bool was_named) {
  struct dirent **entries;
  int count = scandir(path, &entries, NULL, alphasort);
  if (count < 0) {
    if (was_named || ends_with(path, ".orms") || ends_with(path, ".md"))
      ARRAY_PUSH(paths, memory_string(path, strlen(path)));
    return;
  }
  for (int i = 0; i < count; i++) {
    char *inner = file_join(path, entries[i]->d_name);
    if (entries[i]->d_name[0] != '.') gather(paths, inner, false);
    free(inner);
    free(entries[i]);
  }
  free(entries);
}

static void program_test(Job *job) {
  Process run = process_run(NULL, job_format(job, "CMOCKA_MESSAGE_OUTPUT=TAP %s", job_quote(job, job->path)));
  Lines lines = job_split(job, buffer_string(&run.out), '\n');
  for (size_t i = 0; i < lines.count; i++)
    if (starts_with(lines.items[i], "ok ") || starts_with(lines.items[i], "not ok "))
      job_record(job, 0, lines.items[i][0] == 'o' ? NULL : lines.items[i]);
  if (!job->tally.failed && (run.status || !job->tally.passed))
    job_record(job, 0, job_format(job, "status %d after %zu tests", run.status, job->tally.passed));
  for (size_t i = 0; job->tally.failed && i < lines.count; i++)
    if (!starts_with(lines.items[i], "ok ")) buffer_format(&job->report, "  %s\n", lines.items[i]);
  if (job->tally.failed) buffer_format(&job->report, "%.4000s", buffer_string(&run.err));
  process_release(&run);
}

static _Noreturn void work(const char *path, Tally *tally) {
  Job job = {.path = path};
  if (ends_with(path, ".orms"))
    model_test(&job);
  else if (ends_with(path, ".md"))
    page_test(&job);
  else
    program_test(&job);
  fputs(buffer_string(&job.report), stdout);
  fflush(stdout);
  *tally = job.tally;
  _exit(0);
}

static Tally run_all(const Paths *paths) {
  Tally *tallies =
      mmap(NULL, paths->count * sizeof *tallies, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (tallies == MAP_FAILED) return (Tally){0, 1};
  long idle_cores = sysconf(_SC_NPROCESSORS_ONLN);
  for (size_t i = 0; i < paths->count; i++) {
    if (idle_cores-- <= 0) wait(NULL);
    tallies[i].failed = 1; /* unless the job lives to say otherwise */
    if (fork() == 0) work(paths->items[i], &tallies[i]);
  }
  while (wait(NULL) > 0) continue;
  Tally total = {0};
  for (size_t i = 0; i < paths->count; i++) {
    total.passed += tallies[i].passed;
    total.failed += tallies[i].failed;
  }
  return total;
}

static bool put_on_path(const char *binary) {
  char *whole = realpath(binary, NULL);
  if (!whole) return false;
  char *folder = file_folder(whole);
  const char *others = getenv("PATH");
  Buffer path = {0};
  buffer_format(&path, "%s:%s", folder, others ? others : "/usr/bin:/bin");
  setenv("PATH", path.bytes, true);
  setenv("ORMSC", whole, true);
  buffer_free(&path);
  free(folder);
  free(whole);
  return true;
}

int main(int count, char **words) {
  if (count < 3 || !put_on_path(words[1])) {
    fputs("usage: run ORMSC PATH...\n", stderr);
    return 2;
  }
  setenv("ORMSC_NO_CACHE", "1", true); /* no test may depend on another, or fill the user's cache */
  Paths paths = {0};
  for (int i = 2; i < count; i++) gather(&paths, words[i], true);
  Tally total = paths.count ? run_all(&paths) : (Tally){0};
  printf("%zu passed, %zu failed\n", total.passed, total.failed);
  ARRAY_EACH (path, &paths) free(*path);
  ARRAY_FREE(&paths);
  return total.failed || !total.passed;
}

#include <stdint.h>
#include <string.h>

#include "support/file.h"
#include "tests/runner/runner.h"

static const char *keep(Job *job, Buffer *text) {
  return arena_take(&job->arena, text);
}

const char *job_format(Job *job, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  return keep(job, &text);
}

const char *job_quote(Job *job, const char *word) {
  Buffer quoted = {0};
  process_quote(&quoted, word);
  return keep(job, &quoted);
}

void job_record(Job *job, size_t line, const char *fault) {
  *(fault ? &job->tally.failed : &job->tally.passed) += 1;
  if (fault)
    buffer_format(&job->report, "FAIL %s%s: %s\n", job->path, line ? job_format(job, ":%zu", line) : "",
                  fault);
}

const char *job_read(Job *job, const char *path) {
  Buffer text = {0};
  const char *reason = files_read(&ORMSC_DEFAULT_HOST.files, path, SIZE_MAX, &text), *kept = keep(job, &text);
  return reason ? NULL : kept;
}

Lines job_split(Job *job, const char *text, char separator) {
  size_t most = 1;
  for (const char *at = text; *at; at++) most += *at == separator;
  Lines lines = {arena_new(&job->arena, most, sizeof *lines.items), 0};
  while (*text) {
    size_t length = strcspn(text, (char[]){separator, '\0'});
    lines.items[lines.count++] = arena_string(&job->arena, text, length);
    text += length + (text[length] != '\0');
  }
  return lines;
}

bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

const char *after_spaces(const char *text) {
  return text + strspn(text, " ");
}

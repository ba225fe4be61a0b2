#include <string.h>

#include "tests/runner/runner.h"

#define GAP "…"

static const char *line_at(Lines lines, size_t at) {
  return at < lines.count ? lines.items[at] : "(the end)";
}

static const char *difference(Job *job, Lines wanted, size_t wanted_at, Lines got, size_t got_at) {
  return job_format(job, "at line %zu of the output\n  wanted: %.200s\n  got:    %.200s", got_at + 1,
                    line_at(wanted, wanted_at), line_at(got, got_at));
}

const char *compare_exactly(Job *job, Lines wanted, Lines got) {
  size_t at = 0;
  while (at < wanted.count && at < got.count && strcmp(wanted.items[at], got.items[at]) == 0) at++;
  return at == wanted.count && at == got.count ? NULL : difference(job, wanted, at, got, at);
}

const char *compare_in_order(Job *job, Lines wanted, Lines got) {
  size_t found = 0;
  for (size_t at = 0; at < got.count && found < wanted.count; at++)
    found += strcmp(wanted.items[found], got.items[at]) == 0;
  return found == wanted.count ? NULL : job_format(job, "the output lacks: %.200s", wanted.items[found]);
}

static bool line_matches(const char *pattern, const char *line) {
  for (; !starts_with(pattern, GAP); pattern++, line++)
    if (*pattern != *line || !*line) return *pattern == *line;
  for (; !line_matches(pattern + strlen(GAP), line); line++)
    if (!*line) return false;
  return true;
}

static bool is_gap(const char *line) {
  return strcmp(after_spaces(line), GAP) == 0 || strcmp(after_spaces(line), "...") == 0;
}

const char *compare_with_gaps(Job *job, Lines wanted, Lines got) {
  size_t wanted_at = 0, got_at = 0;
  size_t after_gap = 0, gap_end = 0;     /* where to try again, with one more line in the last gap */
  size_t furthest = 0, furthest_got = 0; /* the mismatch that tells most */
  while (wanted_at < wanted.count || got_at < got.count) {
    bool is_wanted = wanted_at < wanted.count;
    if (is_wanted && is_gap(wanted.items[wanted_at])) {
      after_gap = ++wanted_at;
      gap_end = got_at;
    } else if (is_wanted && got_at < got.count && line_matches(wanted.items[wanted_at], got.items[got_at])) {
      wanted_at++;
      got_at++;
    } else {
      if (wanted_at > furthest) furthest_got = got_at;
      if (wanted_at > furthest) furthest = wanted_at;
      if (!after_gap || gap_end == got.count) return difference(job, wanted, furthest, got, furthest_got);
      wanted_at = after_gap;
      got_at = ++gap_end;
    }
  }
  return NULL;
}

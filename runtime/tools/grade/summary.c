/* The instructor's page about a class. Whatever a student wrote goes through write_text(), and the page's own
   policy forbids scripts and loading. */
#include "runtime/tools/grade/class.h"

#include <math.h>

#include "runtime/host/embedded.h"
#include "runtime/render/html/html.h"
#include "support/encoding.h"
#include "support/utf8.h"

extern const EmbeddedFolder embedded_summary;

enum { MOST_BARS = 21, NAMES_IN_SIGHT = 8, SOURCES_SHOWN = 4, CAUSES_IN_SIGHT = 5 };

typedef ARRAY(const Submission *) Submissions;

typedef struct ClassPage {
  Buffer *out;
  const Gradebook *book;
  Submissions answers; /* those with a file, by their scores */
} ClassPage;

static void write_text(const ClassPage *page, const char *before, const char *text, const char *after) {
  Buffer clean = {0};
  encoding_write_showable(&clean, text, true);
  buffer_add(page->out, before);
  html_escape(page->out, buffer_string(&clean));
  buffer_add(page->out, after);
  buffer_free(&clean);
}

static double percent(size_t part, size_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* A link to the row in the list of everyone. */
static void write_name(const ClassPage *page, const Submission *row) {
  buffer_format(page->out, "<a href=\"#row%td\"", row - page->book->submissions.items);
  write_text(page, " title=\"", row->name, "\">");
  write_text(page, "", row->student ? row->student->name : row->name, "</a>");
}

static void write_names(const ClassPage *page, const Submissions *rows) {
  buffer_add(page->out, "<div class=\"names\">");
  for (size_t i = 0; i < rows->count; i++) {
    if (i == NAMES_IN_SIGHT)
      buffer_format(page->out, "<details><summary>and %zu more</summary>", rows->count - i);
    write_name(page, rows->items[i]);
    buffer_add(page->out, " ");
  }
  buffer_add(page->out, rows->count > NAMES_IN_SIGHT ? "</details></div>\n" : "</div>\n");
}

/* ---- The spread of marks ---- */

static double score_at(const ClassPage *page, size_t rank) {
  return number_to_double(page->answers.items[rank]->score);
}

static void write_figures(const ClassPage *page) {
  size_t count = page->answers.count, perfect = 0, missing = 0;
  double sum = 0, median = count ? (score_at(page, (count - 1) / 2) + score_at(page, count / 2)) / 2 : 0;
  for (size_t i = 0; i < count; i++) {
    sum += score_at(page, i);
    perfect += !page->answers.items[i]->failures;
  }
  ARRAY_EACH (row, &page->book->submissions) missing += row->standing == STANDING_MISSING;
  buffer_format(page->out,
                "<dl class=\"figures\"><div><dt>answers<dd>%zu</div><div><dt>mean<dd>%g</div>"
                "<div><dt>median<dd>%g</div><div><dt>full marks<dd>%zu</div>",
                count, count ? round(10 * sum / (double)count) / 10 : 0, round(100 * median) / 100, perfect);
  if (page->book->class->roster) buffer_format(page->out, "<div><dt>no answer<dd>%zu</div>", missing);
  buffer_add(page->out, "</dl>\n");
}

/* A bar for each whole mark, if there are few; else for each 2, 5, 10, 20 or more of them. */
static double bar_step(double most) {
  static const double FACTORS[] = {2, 2.5, 2};
  double step = 1;
  for (size_t i = 0; most / step >= MOST_BARS; i++) step *= FACTORS[i % COUNT_OF(FACTORS)];
  return step;
}

static void write_spread(const ClassPage *page) {
  double most = fmin(number_to_double(page->book->max_score), 1e100), step = bar_step(most);
  size_t bars = (size_t)(most / step) + 1, counts[MOST_BARS] = {0}, tallest = 0;
  bool is_exact = true;
  for (size_t i = 0; i < page->answers.count; i++) {
    double place = fmin(score_at(page, i), most) / step;
    is_exact &= place == floor(place);
    if (++counts[(size_t)place] > tallest) tallest = counts[(size_t)place];
  }
  buffer_add(page->out, "<section><h2>Marks</h2>\n");
  if (!is_exact) buffer_add(page->out, "<p>Each bar counts from its own mark up to the next bar's.</p>\n");
  buffer_add(page->out, "<ol class=\"spread\">\n");
  for (size_t i = 0; i < bars; i++) {
    buffer_format(page->out, "<li><div><span style=\"height:%.1f%%\">", percent(counts[i], tallest));
    if (counts[i]) buffer_format(page->out, "<b>%zu</b>", counts[i]);
    buffer_format(page->out, "</span></div>%g</li>\n", (double)i * step);
  }
  buffer_add(page->out, "</ol></section>\n");
}

/* ---- The tests ---- */

static void write_pass_rates(const ClassPage *page) {
  buffer_add(page->out, "<section><h2>Tests</h2>\n<table class=\"rates\"><tr><th>test<th class=\"n\">points"
                        "<th colspan=\"3\">passed\n");
  for (size_t i = 0; i < page->book->criteria.count; i++) {
    size_t passed = 0;
    ARRAY_EACH (row, &page->answers) passed += (*row)->marks[i].passed;
    double rate = percent(passed, page->answers.count);
    write_text(page, "<tr><td>", page->book->criteria.items[i].name, "");
    marks_write_score(page->out, "<td class=\"n\">", page->book->criteria.items[i].points);
    buffer_format(page->out,
                  "<td class=\"bar\"><div><span style=\"width:%.1f%%\"></span></div><td class=\"n\">%.0f%%"
                  "<td class=\"n quiet\">%zu of %zu\n",
                  rate, rate, passed, page->answers.count);
  }
  buffer_add(page->out, "</table></section>\n");
}

typedef struct RowGroup {
  const char *cause;
  Submissions rows;
} RowGroup;

static int compare_row_groups(const void *first, const void *second) {
  const RowGroup *a = first, *b = second;
  if (a->rows.count != b->rows.count) return a->rows.count > b->rows.count ? -1 : 1;
  return strcmp(a->cause, b->cause);
}

static void write_mistake(const ClassPage *page, const char *cause, const Submissions *rows) {
  buffer_format(page->out, "<div class=\"group wrong\"><b>%zu</b><div>", rows->count);
  write_text(page, "<pre>", cause, "</pre>");
  write_names(page, rows);
  buffer_add(page->out, "</div></div>\n");
}

static bool was_not_run(const TestMark *mark) {
  return strcmp(mark->cause, GRADE_NOT_RUN) == 0;
}

static void write_not_run(const ClassPage *page) {
  Submissions rows = {0};
  ARRAY_EACH (row, &page->book->submissions)
    if (!row->standing && was_not_run(row->marks)) ARRAY_PUSH(&rows, row);
  if (!rows.count) return;
  buffer_add(page->out, "<h3>every test</h3>\n");
  write_mistake(page, GRADE_NOT_RUN, &rows);
  ARRAY_FREE(&rows);
}

static void write_mistakes_in(const ClassPage *page, size_t test) {
  ARRAY(RowGroup) mistakes = {0};
  ARRAY_EACH (row, &page->book->submissions) {
    const TestMark *mark = &row->marks[test];
    const char *cause = *mark->cause ? mark->cause : mark->feedback; /* a hidden test has neither */
    if (row->standing || mark->passed || !*cause || was_not_run(mark)) continue;
    size_t i = 0;
    while (i < mistakes.count && strcmp(mistakes.items[i].cause, cause) != 0) i++;
    if (i == mistakes.count) ARRAY_PUSH(&mistakes, {.cause = cause});
    ARRAY_PUSH(&mistakes.items[i].rows, row);
  }
  if (!mistakes.count) return;
  qsort(mistakes.items, mistakes.count, sizeof *mistakes.items, compare_row_groups);
  write_text(page, "<h3>", page->book->criteria.items[test].name, "</h3>\n");
  for (size_t i = 0; i < mistakes.count; i++) {
    if (i == CAUSES_IN_SIGHT)
      buffer_format(page->out, "<details><summary>%zu rarer</summary>\n", mistakes.count - i);
    write_mistake(page, mistakes.items[i].cause, &mistakes.items[i].rows);
    ARRAY_FREE(&mistakes.items[i].rows);
  }
  if (mistakes.count > CAUSES_IN_SIGHT) buffer_add(page->out, "</details>\n");
  ARRAY_FREE(&mistakes);
}

static void write_mistakes(const ClassPage *page) {
  buffer_add(page->out, "<section><h2>Mistakes</h2>\n");
  size_t before = page->out->length;
  write_not_run(page);
  for (size_t i = 0; i < page->book->criteria.count; i++) write_mistakes_in(page, i);
  if (page->out->length == before) buffer_add(page->out, "<p>No visible test was failed.</p>\n");
  buffer_add(page->out, "</section>\n");
}

/* ---- Answers that are alike ---- */

static void write_similar_group(const ClassPage *page, const SimilarGroup *group, const char *const *texts) {
  Submissions rows = {0};
  unsigned least = 100;
  bool all_fail = true;
  ARRAY_EACH (member, group) {
    ARRAY_PUSH(&rows, &page->book->submissions.items[member->index]);
    if (member->percent < least) least = member->percent;
    all_fail &= ARRAY_LAST(&rows)->failures > 0;
  }
  buffer_format(page->out, "<div class=\"group\"><b>%zu</b><div><p>%s%u%% alike%s</p>", group->count,
                group->count > 2 && least < 100 ? "at least " : "", least, all_fail ? ", and wrong" : "");
  write_names(page, &rows);
  buffer_format(page->out, "<details><summary>Compare %s</summary><div class=\"sources\">",
                group->count > SOURCES_SHOWN ? "the first few" : "them");
  for (size_t i = 0; i < group->count && i < SOURCES_SHOWN; i++) {
    write_text(page, "<figure><figcaption>", rows.items[i]->name, "</figcaption>");
    write_text(page, "<pre>\n", texts[group->items[i].index], "</pre></figure>");
  }
  buffer_add(page->out, "</div></details></div></div>\n");
  ARRAY_FREE(&rows);
}

static void write_similar(const ClassPage *page, const char *const *texts, const char *starter) {
  SimilarGroups groups = similar_find(texts, page->book->submissions.count, starter);
  buffer_format(page->out,
                "<section><h2>Answers that are alike</h2>\n<p>Names, comments%s are ignored. %s</p>\n",
                starter ? ", layout and the starter file" : " and layout",
                groups.count ? "This is no proof of copying: a short exercise has few natural answers, and a "
                               "large group is likely one of them."
                             : "No two answers are much alike.");
  ARRAY_EACH (group, &groups) {
    write_similar_group(page, group, texts);
    ARRAY_FREE(group);
  }
  buffer_add(page->out, "</section>\n");
  ARRAY_FREE(&groups);
}

/* ---- The students ---- */

static void write_unusual(const ClassPage *page) {
  ARRAY(RowGroup) cases = {0};
  ARRAY_EACH (row, &page->book->submissions) {
    for (const char *line = row->notes; *line; line = line_after(line)) {
      size_t i = 0;
      while (i < cases.count && strncmp(cases.items[i].cause, line, line_length(line) + 1) != 0) i++;
      if (i == cases.count) ARRAY_PUSH(&cases, {.cause = line});
      ARRAY_PUSH(&cases.items[i].rows, row);
    }
  }
  if (!cases.count) return;
  buffer_add(page->out, "<section><h2>Remarks</h2>\n");
  qsort(cases.items, cases.count, sizeof *cases.items, compare_row_groups);
  ARRAY_EACH (each, &cases) {
    char *line = memory_string(each->cause, line_length(each->cause));
    buffer_format(page->out, "<div class=\"group remark\"><b>%zu</b><div>", each->rows.count);
    write_text(page, "<p>", line, "</p>");
    write_names(page, &each->rows);
    buffer_add(page->out, "</div></div>\n");
    free(line);
    ARRAY_FREE(&each->rows);
  }
  buffer_add(page->out, "</section>\n");
  ARRAY_FREE(&cases);
}

static void write_row(const ClassPage *page, const Submission *row) {
  buffer_format(page->out, "<tr id=\"row%td\">", row - page->book->submissions.items);
  write_text(page, "<td>", row->student ? row->student->name : row->name, "");
  if (row->student) write_text(page, " <small>", row->student->id, "</small>");
  buffer_add(page->out, "<td class=\"ticks\">");
  for (size_t i = 0; i < page->book->criteria.count && !row->standing; i++) {
    write_text(page, "<span title=\"", page->book->criteria.items[i].name, "");
    buffer_add(page->out, row->marks[i].passed ? "\">✓</span>" : "\" class=\"no\">✗</span>");
  }
  if (row->standing) buffer_add(page->out, row->standing == STANDING_OPEN ? "not settled" : "no answer");
  buffer_add(page->out, "<td class=\"n\">");
  if (row->standing != STANDING_OPEN) marks_write_score(page->out, "", row->score);
  buffer_add(page->out, "\n");
}

static void write_everyone(const ClassPage *page) {
  buffer_format(page->out, "<section><h2>Everyone</h2>\n<table><tr><th>%s<th>tests<th class=\"n\">mark\n",
                page->book->class->roster ? "student" : "answer");
  ARRAY_EACH (row, &page->book->submissions) write_row(page, row);
  buffer_add(page->out, "</table></section>\n");
}

static int compare_scores(const void *a, const void *b) {
  return number_compare((*(const Submission *const *)a)->score, (*(const Submission *const *)b)->score);
}

void summary_write(Buffer *out, const Gradebook *book, const char *title, const char *const *texts,
                   const char *starter) {
  ClassPage page = {.out = out, .book = book};
  ARRAY_EACH (row, &book->submissions)
    if (row->standing == STANDING_MARKED) ARRAY_PUSH(&page.answers, row);
  if (page.answers.count)
    qsort((void *)page.answers.items, page.answers.count, sizeof(const Submission *), compare_scores);
  buffer_add(out, "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                  "'unsafe-inline'\">\n");
  write_text(&page, "<title>", title, ": the class</title>\n");
  buffer_format(out, "<style>\n%s</style>\n<main>", embedded_summary.files[0].text);
  write_text(&page, "<header><h1>", title, "</h1>");
  marks_write_score(out, "<p>Marked out of ", book->max_score);
  buffer_add(out, ". This page names students, so it is not for handing out.</p></header>\n");
  write_figures(&page);
  write_spread(&page);
  write_pass_rates(&page);
  write_mistakes(&page);
  write_similar(&page, texts, starter);
  write_unusual(&page);
  write_everyone(&page);
  buffer_add(out, "</main></html>\n");
  ARRAY_FREE(&page.answers);
}

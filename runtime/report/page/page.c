#include "runtime/report/page/page.h"

#include "runtime/base/embedded.h"
#include "runtime/render/render.h"
#include "runtime/report/page/figures.h"
#include "runtime/report/page/positions.h"

enum { LONGEST_TITLE = 60 };

/* ---- The data ---- */

/* An opening comment that starts with a short sentence, such as "The Towers of Hanoi.", has its title there.
   Gives the rest of it. */
static const char *add_title(Json *data, Report *report, const char *comment, const char *file_name) {
  size_t length = 0;
  while (comment[length] && comment[length] != '\n' &&
         !(comment[length] == '.' && strchr(" \n", comment[length + 1])))
    length++;
  bool is_title = length && length <= LONGEST_TITLE &&
                  (comment[length] == '.' || !comment[length + 1] || comment[length + 1] == '\n');
  json_text(data, "title",
            is_title ? document_format(report->document, "%.*s", (int)length, comment) : file_name);
  return is_title ? comment + length + 1 : comment;
}

/* Each line ends in "\n". */
static const char *opening_comment(Report *report, const Source *source) {
  Buffer comment = {0};
  const char *line = source ? source->text + strspn(source->text, "\n") : "";
  while (*line == '#') {
    const char *end = line + strcspn(line, "\n"), *text = line + strspn(line, "#");
    if (*text == ' ') text++;
    if (line[1] != '!') buffer_format(&comment, "%.*s\n", (int)(end - text), text);
    line = end + (*end != '\0');
  }
  return document_take(report->document, &comment);
}

static bool add_answer(Json *data, Report *report, Value subject) {
  Document *document = document_new();
  Buffer text = {0};
  bool solved = report_solve(report->session, report->span, subject, (ReportOptions){0}, document);
  if (solved) render_text(&text, document, false);
  json_text(data, "answer", buffer_string(&text));
  buffer_free(&text);
  document_free(document);
  return solved;
}

static bool add_play(Json *data, Report *report, Value subject, PageOptions options, Tour *tour) {
  Playbook playbook;
  bool ok = playbook_start(&playbook, report->session, report->span, subject) &&
            add_answer(data, report, subject) && playbook_judge(&playbook, 0) &&
            figures_add_thermograph(data, &playbook) && tour_near_optimal(&playbook, options.limits, tour) &&
            positions_add(json_object(data, "play"), &playbook, options.graph_bytes, tour);
  playbook_free(&playbook);
  return ok;
}

static bool add_data(Json *data, Report *report, Value subject, PageOptions options, Tour *tour) {
  const char *comment = opening_comment(report, options.source);
  json_text(data, "comment", add_title(data, report, comment, options.file_name));
  json_text(data, "file", options.file_name);
  json_text(data, "source", options.shows_source ? options.source->text : NULL);
  *tour = (Tour){.complete = true};
  if (subject_of(subject) != SUBJECT_MATRIX) return add_play(data, report, subject, options, tour);
  return add_answer(data, report, subject) && figures_add_matrix(data, report, subject);
}

/* ---- The file ---- */

/* All of a model's text is inside the JSON. Without "<", nothing in it can end its <script> element. */
static void write_data(Buffer *out, const Json *data) {
  Buffer text = {0};
  json_write(&text, data);
  for (const char *at = text.bytes; *at;) {
    size_t plain = strcspn(at, "<");
    buffer_add_bytes(out, at, plain);
    at += plain;
    if (*at) buffer_add(out, "\\u003c"), at++;
  }
  buffer_free(&text);
}

static void write_assets(Buffer *out, const char *suffix) {
  for (size_t i = 0; i < embedded_web.count; i++) {
    const EmbeddedFile *file = &embedded_web.files[i];
    const char *dot = strrchr(file->name, '.');
    if (dot && !strcmp(dot, suffix)) buffer_add(out, file->text);
  }
}

/* The frame has the marks {{.css}} and {{.js}}, for all files of that kind, and {{data}}. */
static void fill_frame(Buffer *out, const Json *data) {
  Buffer frame = {0};
  write_assets(&frame, ".html");
  char *rest = frame.bytes;
  for (char *mark; (mark = strstr(rest, "{{"));) {
    buffer_add_bytes(out, rest, (size_t)(mark - rest));
    rest = strstr(mark, "}}");
    *rest = '\0';
    rest += 2;
    if (mark[2] == '.')
      write_assets(out, mark + 2);
    else
      write_data(out, data);
  }
  buffer_add(out, rest);
  buffer_free(&frame);
}

bool page_write(Buffer *out, Report *report, Value subject, PageOptions options, Tour *tour) {
  Json *data = report->document->fields;
  if (!add_data(data, report, subject, options, tour)) return false;
  fill_frame(out, data);
  return true;
}

/* What a page says above the puzzle. The file's opening comment was written for the file's own values, and
   for a reader at a command line; so a page keeps only as much of it as still holds. */
#include "runtime/tools/page/page.h"

#include <ctype.h>

#include "runtime/report/opening.h"
#include "runtime/report/words.h"
#include "support/utf8.h"

/* ---- Advice for a command line ---- */

/* Where the text first has a word such as `--explain` or `-D`, or NULL. */
static const char *find_flag(const char *text, const char *end) {
  for (const char *at = text; at + 2 < end; at++) {
    if (*at != '-' || (at > text && !strchr(" \n`(", at[-1]))) continue;
    if (at[1] == '-' ? islower((unsigned char)at[2]) : strchr("De", at[1]) && at[2] == ' ') return at;
  }
  return NULL;
}

static bool is_command(const char *line) {
  return strncmp(line + strspn(line, " $"), "ormsc ", strlen("ormsc ")) == 0;
}

/* A sentence also ends before a line that is empty or indented, and before a command. */
static const char *sentence_end(const char *text) {
  bool is_one_line = *text == ' ' || is_command(text);
  for (; *text; text++) {
    if (*text == '\n' && (is_one_line || text[1] == '\n' || text[1] == ' ' || is_command(text + 1)))
      return text + 1;
    if (!is_one_line && strchr(".?!", *text) && text[1] && strchr(" \n", text[1])) return text + 2;
  }
  return text;
}

static const char *without_advice(Document *document, const char *comment) {
  Buffer kept = {0};
  for (const char *at = comment + (*comment == ' '), *end; *at; at = end) {
    end = sentence_end(at);
    bool introduces_command = end - at > 1 && end[-2] == ':' && is_command(end + strspn(end, "\n"));
    if (!is_command(at) && !introduces_command && !find_flag(at, end))
      buffer_add_bytes(&kept, at, (size_t)(end - at));
    else if (end[-1] == '\n' && kept.length && kept.bytes[kept.length - 1] == ' ')
      kept.bytes[kept.length - 1] = '\n';
  }
  return document_take(document, &kept);
}

/* Up to the clause that names a flag or offers a line to run. */
static const char *before_advice(Document *document, const char *text) {
  const char *advice = find_flag(text, text + strlen(text)), *ends = advice ? ",:;." : ".";
  if (!advice) advice = strstr(text, "`print ");
  if (!advice) return text;
  while (advice > text && !strchr(ends, *advice)) advice--;
  return advice > text ? document_format(document, "%.*s.", (int)(advice - text), text) : "";
}

void heading_drop_advice(Document *document) {
  size_t kept = 0;
  ARRAY_EACH (block, &document->blocks) {
    bool is_prose = block->kind == BLOCK_NOTE || block->kind == BLOCK_PARAGRAPH;
    if (is_prose) block->text = before_advice(document, block->text);
    if (!is_prose || *block->text) document->blocks.items[kept++] = *block;
  }
  document->blocks.count = kept;
}

/* ---- The heading ---- */

bool heading_is_of_file(const IrProgram *program, Value subject, PageSettings settings) {
  bool is_of_file = !settings.by_expression;
  size_t count = 0;
  const Value *parts = value_has_positions(subject) ? sum_parts(&subject, &count) : NULL;
  for (size_t i = 0; i < count; i++) {
    Value part = sum_unsigned_part(parts[i]);
    is_of_file |= value_has_positions(part) && position_model(part)->span.source == program->source;
  }
  return is_of_file;
}

/* "Hanoi(5), with pegs = 4"; empty if the command line changes nothing. */
static const char *describe_changes(Report *report, PageSettings settings) {
  Buffer text = {0};
  if (settings.by_expression && settings.has_source) buffer_add(&text, report_title(report));
  for (size_t i = 0; i < settings.defines.count; i++) {
    const char *define = settings.defines.items[i], *value = define + strcspn(define, "=");
    value += strspn(value, "= ");
    buffer_format(&text, "%s%.*s = %s",
                  i             ? ", "
                  : text.length ? ", with "
                                : "",
                  (int)strcspn(define, " ="), define, value);
  }
  return document_take(report->document, &text);
}

bool heading_add(Json *data, Report *report, Value subject, PageSettings settings) {
  Document *document = report->document;
  Buffer sentences = {0};
  buffer_add(&sentences, report_goal(report, subject));
  words_end_sentence(&sentences);
  const char *goal = document_take(document, &sentences), *changes = describe_changes(report, settings);
  OpeningComment opening =
      opening_of(document, settings.has_source ? report->machine->program->source->text : "",
                 settings.by_expression ? report_title(report) : settings.file_name);
  const char *comment = without_advice(document, opening.comment);
  /* Without a goal, the comment is all that tells the rules. */
  if (*changes && *goal)
    comment = "";
  else if (*changes)
    comment = document_format(document, "This page has %s%s\n%s", changes,
                              *comment ? ", in place of the values in this description.\n" : ".", comment);
  json_text(data, "title", opening.title);
  json_text(data, "comment", comment);
  if (*goal) json_text(data, "goal", goal);
  json_text(data, "file", settings.file_name);
  return !report->machine->error;
}

/* The examples that are built in: their list, and one by name. */
#include <string.h>

#include "runtime/host/embedded.h"
#include "runtime/library/context.h"
#include "support/spelling.h"

enum { SUMMARY_BYTES = 72, TITLE_BYTES = 20 };

static const char *short_name(const EmbeddedFile *example) {
  const char *slash = strchr(example->name, '/');
  return slash ? slash + 1 : example->name;
}

static const char *topic_of(Document *document, const EmbeddedFile *example) {
  return document_format(document, "%.*s", (int)strcspn(example->name, "/"), example->name);
}

static void write_opening_comment(Buffer *out, const char *source) {
  while (*source == '#') {
    source += strspn(source, "# ");
    size_t length = strcspn(source, "\n");
    if (length) buffer_format(out, "%.*s ", (int)length, source);
    source += length + (source[length] != '\0');
  }
}

/* The opening comment's first sentences, if they fit and are more than a title; else the words that fit. */
static const char *summary_of(Document *document, const EmbeddedFile *example) {
  Buffer comment = {0};
  write_opening_comment(&comment, example->text);
  size_t word_end = 0, sentence_end = 0;
  for (size_t at = 1; at < comment.length && at <= SUMMARY_BYTES; at++) {
    if (comment.bytes[at] != ' ') continue;
    word_end = at;
    if (strchr(".?!", comment.bytes[at - 1]) && at > TITLE_BYTES) sentence_end = at;
  }
  bool is_cut = !sentence_end && word_end + 1 < comment.length;
  buffer_truncate(&comment, sentence_end ? sentence_end : word_end);
  if (is_cut) buffer_add(&comment, " …");
  return document_take(document, &comment);
}

/* An exercise is listed by its starter file; its other files can still be asked for by name. */
static bool is_listed(const EmbeddedFile *example) {
  const char *part = strchr(short_name(example), '/');
  return !part || strcmp(part, "/starter") == 0;
}

static void list_topic(Document *document, Json *objects, const char *topic) {
  document_heading(document, "%s", topic);
  Table *sheet = document_table(document);
  table_column(sheet, ALIGN_LEFT, "");
  table_column(sheet, ALIGN_LEFT, "");
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const EmbeddedFile *example = &embedded_examples.files[i];
    if (!is_listed(example) || strcmp(topic_of(document, example), topic) != 0) continue;
    const char *summary = summary_of(document, example);
    table_row(sheet);
    table_cell(sheet, "%s", short_name(example));
    table_cell(sheet, "%s", summary);
    Json *object = json_object(objects, NULL);
    json_text(object, "name", example->name);
    json_text(object, "summary", summary);
  }
}

static OrmscStatus list_examples(Ormsc *ormsc) {
  /* The folders of examples/, in the order of a course. */
  static const char *const TOPICS[] = {"sequential", "uncertainty", "games", "matrix", "exercises"};
  Document *document = output_new_document();
  json_text(document->fields, "kind", "examples");
  Json *objects = json_array(document->fields, "examples");
  for (size_t i = 0; i < COUNT_OF(TOPICS); i++) list_topic(document, objects, TOPICS[i]);
  document_note(document, "%s", word_for(ormsc->host, ORMSC_WORD_EXAMPLES_NOTE));
  return output_document(ormsc, (OrmscOutput){0}, document);
}

static OrmscStatus send_example(Ormsc *ormsc, const EmbeddedFile *example) {
  if (!ormsc->options->json)
    return output_send(ormsc, (OrmscOutput){.kind = "example", .text = example->text});
  Document *document = output_new_document();
  json_text(document->fields, "kind", "example");
  json_text(document->fields, "name", example->name);
  json_text(document->fields, "source", example->text);
  return output_document(ormsc, (OrmscOutput){0}, document);
}

static OrmscStatus refuse_name(Ormsc *ormsc, const char *name) {
  Spelling spelling = {.word = name};
  const char *containing = NULL;
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const char *candidate = short_name(&embedded_examples.files[i]);
    spelling_offer(&spelling, candidate);
    if (!containing && *name && strstr(candidate, name)) containing = candidate;
  }
  Diagnostic *error = PLACELESS_ERROR("there is no example `%s`", name);
  if (spelling.best || containing)
    diagnostic_help(error, "did you mean `%s`?", spelling.best ? spelling.best : containing);
  diagnostic_help(error, "`%s` lists them", word_for(ormsc->host, ORMSC_WORD_EXAMPLES));
  return output_message(ormsc, error);
}

/* The name may have its topic before it. */
static OrmscStatus send_named(Ormsc *ormsc, const char *name) {
  const EmbeddedFile *found = NULL;
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const EmbeddedFile *example = &embedded_examples.files[i];
    if (strcmp(name, example->name) != 0 && strcmp(name, short_name(example)) != 0) continue;
    if (found)
      return output_message(
          ormsc, PLACELESS_ERROR("`%s` may be `%s` or `%s`: say which", name, found->name, example->name));
    found = example;
  }
  return found ? send_example(ormsc, found) : refuse_name(ormsc, name);
}

OrmscStatus ormsc_examples(Ormsc *ormsc, const char *name) {
  if (!name) return list_examples(ormsc);
  const char *extension = strrchr(name, '.');
  bool has_extension = extension && strcmp(extension, ".orms") == 0;
  char *bare = memory_string(name, has_extension ? (size_t)(extension - name) : strlen(name));
  OrmscStatus status = send_named(ormsc, bare);
  free(bare);
  return status;
}

const char *ormsc_example_name(size_t index) {
  return index < embedded_examples.count ? short_name(&embedded_examples.files[index]) : NULL;
}

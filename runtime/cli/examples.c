/* `ormsc examples`: lists the examples that are built in, or prints one. */
#include <ctype.h>
#include <string.h>

#include "runtime/base/embedded.h"
#include "runtime/cli/command.h"
#include "support/spelling.h"

enum { SUMMARY_BYTES = 72 };

static const char *short_name(const EmbeddedFile *example) {
  const char *slash = strchr(example->name, '/');
  return slash ? slash + 1 : example->name;
}

static const char *topic_of(Document *document, const EmbeddedFile *example) {
  return document_format(document, "%.*s", (int)strcspn(example->name, "/"), example->name);
}

/* The first sentence of the opening comment, or the words of its first line that fit. */
static const char *summary_of(Document *document, const EmbeddedFile *example) {
  if (example->text[0] != '#') return "";
  const char *line = example->text + strspn(example->text, "# ");
  size_t length = 0, last_space = 0;
  for (; line[length] && line[length] != '\n' && length < SUMMARY_BYTES; length++) {
    if (strchr(".?!", line[length]) && isspace((unsigned char)line[length + 1]))
      return document_format(document, "%.*s", (int)length + 1, line);
    if (line[length] == ' ') last_space = length;
  }
  return document_format(document, "%.*s …", (int)(length < SUMMARY_BYTES ? length : last_space), line);
}

static Status list_examples(Console *console) {
  Document *document = console_new_document();
  json_text(document->fields, "kind", "examples");
  Json *objects = json_array(document->fields, "examples");
  Sheet *sheet = NULL;
  const char *last_topic = "";
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const EmbeddedFile *example = &embedded_examples.files[i];
    const char *topic = topic_of(document, example), *summary = summary_of(document, example);
    if (!sheet || strcmp(topic, last_topic) != 0) {
      document_heading(document, "%s", last_topic = topic);
      sheet = document_sheet(document);
      sheet_column(sheet, ALIGN_LEFT, "");
      sheet_column(sheet, ALIGN_LEFT, "");
    }
    sheet_row(sheet);
    sheet_cell(sheet, "%s", short_name(example));
    sheet_cell(sheet, "%s", summary);
    Json *object = json_object(objects, NULL);
    json_text(object, "name", example->name);
    json_text(object, "summary", summary);
  }
  document_note(
      document,
      "To keep one: ormsc examples NAME > NAME.orms   To solve one: ormsc examples NAME | ormsc run -");
  Status status = console_write_document(console, document);
  document_free(document);
  return status;
}

static Status print_example(Console *console, const EmbeddedFile *example) {
  if (!console->json) {
    Buffer text = {0};
    buffer_add_bytes(&text, example->text, example->length);
    return console_write(console, &text);
  }
  Document *document = console_new_document();
  json_text(document->fields, "kind", "example");
  json_text(document->fields, "name", example->name);
  json_text(document->fields, "source", example->text);
  Status status = console_write_document(console, document);
  document_free(document);
  return status;
}

static Status refuse_name(Console *console, const char *name) {
  Spelling spelling = {.word = name};
  const char *containing = NULL;
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const char *candidate = short_name(&embedded_examples.files[i]);
    spelling_offer(&spelling, candidate);
    if (!containing && *name && strstr(candidate, name)) containing = candidate;
  }
  Diagnostic *error = diagnostic_new(SEVERITY_ERROR, (Span){0}, "there is no example `%s`", name);
  if (spelling.best || containing)
    diagnostic_help(error, "did you mean `%s`?", spelling.best ? spelling.best : containing);
  diagnostic_help(error, "`ormsc examples` lists them");
  return console_fail(console, error);
}

/* The name may have its topic before it. */
static Status print_named(Console *console, const char *name) {
  const EmbeddedFile *found = NULL;
  for (size_t i = 0; i < embedded_examples.count; i++) {
    const EmbeddedFile *example = &embedded_examples.files[i];
    if (strcmp(name, example->name) != 0 && strcmp(name, short_name(example)) != 0) continue;
    if (found)
      return console_fail(console,
                          diagnostic_new(SEVERITY_ERROR, (Span){0}, "`%s` may be `%s` or `%s`: say which",
                                         name, found->name, example->name));
    found = example;
  }
  return found ? print_example(console, found) : refuse_name(console, name);
}

Status command_examples(Invocation *invocation) {
  const Words *operands = &invocation->options.operands;
  if (!operands->count) return list_examples(&invocation->console);
  const char *word = operands->items[0], *extension = strrchr(word, '.');
  bool has_extension = extension && strcmp(extension, ".orms") == 0;
  char *name = memory_string(word, has_extension ? (size_t)(extension - word) : strlen(word));
  Status status = print_named(&invocation->console, name);
  free(name);
  return status;
}

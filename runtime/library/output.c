/* Documents and diagnostics, as the listener gets them. */
#include "runtime/library/context.h"

#include <string.h>

#include "runtime/render/render.h"

OrmscStatus output_send(Ormsc *ormsc, OrmscOutput output) {
  const OrmscOptions *options = ormsc->options;
  return options->listen ? options->listen(options->user, &output) : ORMSC_DONE;
}

OrmscPlace place_of(Span span) {
  if (!span.source) return (OrmscPlace){0};
  return (OrmscPlace){span.source->name, span_line(span), span_column(span), span.start, span.end};
}

/* ---- Documents ---- */

Document *output_new_document(void) {
  Document *document = document_new();
  json_count(document->fields, "format", ORMSC_JSON_FORMAT);
  return document;
}

/* NULL if there is no such field, or it is not a text. */
static const char *field_of(const Document *document, const char *key) {
  for (const Json *field = document->fields->first; field; field = field->next)
    if (field->kind == JSON_STRING && strcmp(field->key, key) == 0) return field->text;
  return NULL;
}

/* Once for each program. */
static void warn_of_fractions(Ormsc *ormsc, const Document *document) {
  const char *fraction = ormsc->warned_of_fractions ? NULL : csv_find_fraction(document);
  if (!fraction) return;
  ormsc->warned_of_fractions = true;
  Diagnostic *warning = diagnostic_new(
      SEVERITY_WARNING, ormsc->query ? ormsc->query->span : (Span){0},
      "this CSV holds fractions, such as %.40s, which a spreadsheet may take for dates or text", fraction);
  diagnostic_help(warning, "for decimals, add `%s 4`", word_for(ormsc->host, ORMSC_WORD_DIGITS));
  output_message(ormsc, warning);
}

OrmscStatus output_document(Ormsc *ormsc, OrmscOutput output, Document *document) {
  const OrmscOptions *options = ormsc->options;
  bool is_result = output.role == ORMSC_IS_RESULT;
  if (is_result && !options->json && options->format == ORMSC_CSV) warn_of_fractions(ormsc, document);
  Buffer text = {0};
  document_remove_answers(document);
  if (options->json)
    render_json(&text, document);
  else if (is_result && handout_is_wanted(options))
    handout_write(ormsc, &text, document);
  else if (is_result && options->format == ORMSC_CSV)
    render_csv(&text, document);
  else
    render_text_within(&text, document, is_result ? options->color_results : options->color_messages,
                       is_result ? options->width : 0);
  *(options->json ? &output.json : &output.text) = buffer_string(&text);
  output.kind = field_of(document, "kind");
  output.value = field_of(document, "value");
  /* Unless it was stopped or is an estimate, a `solve` reports only once its bounds have met. */
  if (ormsc->query && ormsc->query->kind == IR_QUERY_SOLVE && !output.lower)
    output.lower = output.upper = output.value;
  if (field_of(document, "within")) {
    output.lower = field_of(document, "lower");
    output.upper = field_of(document, "upper");
  }
  OrmscStatus status = output_send(ormsc, output);
  buffer_free(&text);
  document_free(document);
  return status;
}

/* ---- Messages ---- */

static void add_place(Json *object, Span span) {
  if (!span.source) return;
  json_text(object, "file", span.source->name);
  json_count(object, "line", span_line(span));
  json_count(object, "column", span_column(span));
}

static void write_as_json(Buffer *out, const Diagnostic *diagnostic, const char *severity) {
  static const char *const NOTE_KINDS[] = {
      [NOTE_CONTEXT] = "context", [NOTE_HELP] = "help", [NOTE_PLACE] = "place"};
  Document *document = output_new_document();
  json_text(document->fields, "kind", severity);
  json_text(document->fields, severity, diagnostic->message);
  add_place(document->fields, diagnostic->span);
  Json *notes = json_array(document->fields, "notes");
  ARRAY_EACH (note, &diagnostic->notes) {
    Json *object = json_object(notes, NULL);
    json_text(object, "kind", NOTE_KINDS[note->kind]);
    json_text(object, "text", note->text);
    add_place(object, note->span);
  }
  render_json(out, document);
  document_free(document);
}

OrmscStatus output_message(Ormsc *ormsc, Diagnostic *diagnostic) {
  bool is_error = diagnostic->severity == SEVERITY_ERROR;
  const char *kind = is_error ? "error" : "warning";
  Buffer text = {0}, json = {0};
  diagnostic_write(&text, diagnostic, ormsc->options->color_messages);
  if (ormsc->options->json) write_as_json(&json, diagnostic, kind);
  output_send(ormsc,
              (OrmscOutput){is_error ? ORMSC_IS_ERROR : ORMSC_IS_WARNING, kind, diagnostic->message,
                            .place = place_of(diagnostic->span), .text = text.bytes, .json = json.bytes});
  buffer_free(&text);
  buffer_free(&json);
  diagnostic_free(diagnostic);
  return ORMSC_ERROR;
}

void output_messages(Ormsc *ormsc, Diagnostics *diagnostics) {
  Diagnostics taken = *diagnostics; /* so that a failed allocation meanwhile does not meet the freed ones */
  *diagnostics = (Diagnostics){0};
  ARRAY_EACH (diagnostic, &taken) output_message(ormsc, *diagnostic);
  ARRAY_FREE(&taken);
}

void ormsc_report(Ormsc *ormsc, OrmscRole role, const char *message, const char *help) {
  Diagnostic *diagnostic =
      diagnostic_new(role == ORMSC_IS_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING, (Span){0}, "%s", message);
  if (help) diagnostic_help(diagnostic, "%s", help);
  output_message(ormsc, diagnostic);
}

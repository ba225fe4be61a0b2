/* Errors and warnings, as the client shows them. */
#include "runtime/tools/lsp/server.h"

enum { LSP_ERROR = 1, LSP_WARNING = 2 };

/* The name in the document's `import` line that leads to this source. */
static Span import_of(const Analysis *analysis, const Source *source) {
  Span name = {0};
  /* A file is recorded after those that it imports. */
  ARRAY_EACH (file, &analysis->files) {
    if (file->source != source || source == analysis->source) continue;
    name = file->name;
    source = name.source;
  }
  return source == analysis->source ? name : (Span){0};
}

static void add_related(Json *related, const LspServer *server, const LspDocument *document, Span span,
                        const char *text) {
  Json *information = json_object(related, NULL);
  lsp_add_location(information, "location", server, document, span);
  json_text(information, "message", text);
}

static void add_diagnostic(Json *list, const LspServer *server, const LspDocument *document,
                           const Diagnostic *diagnostic) {
  Span span = diagnostic->span;
  bool is_imported = span.source && span.source != document->analysis.source;
  if (is_imported && diagnostic->severity == SEVERITY_WARNING) return;
  Json *item = json_object(list, NULL), *related = json_array(item, "relatedInformation");
  Buffer message = {0};
  if (is_imported) {
    const char *slash = strrchr(span.source->name, '/');
    buffer_format(&message, "in %s, line %zu: ", slash ? slash + 1 : span.source->name, span_line(span));
    add_related(related, server, document, span, diagnostic->message);
  }
  buffer_add(&message, diagnostic->message);
  ARRAY_EACH (note, &diagnostic->notes) {
    if (note->kind == NOTE_PLACE && note->span.source)
      add_related(related, server, document, note->span, note->text);
    else
      buffer_format(&message, "\n%s%s", note->kind == NOTE_HELP ? "help: " : "", note->text);
  }
  lsp_add_range(item, "range", document, is_imported ? import_of(&document->analysis, span.source) : span);
  json_count(item, "severity", diagnostic->severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING);
  json_text(item, "source", "ormsc");
  json_text(item, "message", message.bytes);
  buffer_free(&message);
}

void lsp_add_diagnostics(Json *params, const LspServer *server, LspDocument *document) {
  Json *list = json_array(params, "diagnostics");
  ARRAY_EACH (diagnostic, &document->diagnostics) add_diagnostic(list, server, document, *diagnostic);
}

/* ormsc_check() and ormsc_analyze(), which run nothing. */
#include "runtime/library/context.h"

#include "lang/analysis.h"

typedef struct CheckCall {
  const char *path, *text;
  Analysis *analysis; /* NULL for a plain check */
  size_t offset;
} CheckCall;

static void send_name(Ormsc *ormsc, OrmscOutput output, const Declaration *declaration) {
  static const char *const KINDS[] = {
      [SYMBOL_PARAM] = "param",   [SYMBOL_STATE] = "state",      [SYMBOL_LET] = "let",
      [SYMBOL_LOCAL] = "local",   [SYMBOL_ENUM] = "enum",        [SYMBOL_MEMBER] = "member",
      [SYMBOL_POLICY] = "policy", [SYMBOL_ALIAS] = "alias",      [SYMBOL_FUNCTION] = "function",
      [SYMBOL_MODEL] = "model",   [SYMBOL_DECISION] = "decision"};
  if (declaration) {
    output.kind = KINDS[declaration->kind];
    output.declared = place_of(declaration->span);
  }
  output_send(ormsc, output);
}

static void send_analysis(Ormsc *ormsc, const Analysis *analysis, size_t offset) {
  ARRAY_EACH (comment, &analysis->comments)
    output_send(ormsc, (OrmscOutput){ORMSC_IS_COMMENT, .place = place_of(*comment)});
  ARRAY_EACH (use, &analysis->uses)
    send_name(ormsc,
              (OrmscOutput){ORMSC_IS_NAME, use->is_builtin ? "builtin" : NULL, use->name,
                            .place = place_of(use->span)},
              use->declaration);
  if (!analysis->source || offset > analysis->source->length) return;
  Declarations visible = analysis_visible_at(analysis, (uint32_t)offset);
  ARRAY_EACH (each, &visible)
    send_name(ormsc, (OrmscOutput){ORMSC_IS_VISIBLE, .value = (*each)->name}, *each);
  ARRAY_FREE(&visible);
}

/* The mistakes in a game's data show when the file is read. */
static OrmscStatus check_data(Ormsc *ormsc) {
  context_start_session(ormsc);
  Span span;
  Value game = subject_find(ormsc, &span);
  if (value_is_none(game)) return context_fail(ormsc);
  value_release(game);
  return ORMSC_DONE;
}

static OrmscStatus approve(Ormsc *ormsc, const char *path) {
  Document *document = output_new_document();
  document_verbatim(document, document_format(document, "%s: no errors found", path));
  json_text(document->fields, "kind", "checked");
  json_text(document->fields, "file", path);
  return output_document(ormsc, (OrmscOutput){0}, document);
}

static OrmscStatus check(Ormsc *ormsc, void *argument) {
  const CheckCall *call = argument;
  CompileOptions options = context_begin(ormsc, call->path, call->text);
  options.check_only = true;
  options.analysis = ormsc->is_data ? NULL : call->analysis;
  Diagnostics problems = {0};
  OrmscStatus status = context_compile(ormsc, &options, &problems) ? ORMSC_DONE : ORMSC_ERROR;
  output_messages(ormsc, &problems);
  if (!status && ormsc->is_data) status = check_data(ormsc);
  if (options.analysis) send_analysis(ormsc, options.analysis, call->offset);
  context_end(ormsc);
  return status ? status : approve(ormsc, call->path);
}

OrmscStatus ormsc_check(Ormsc *ormsc, const char *path, const char *text) {
  return context_call(ormsc, check, &(CheckCall){.path = path, .text = text});
}

OrmscStatus ormsc_analyze(Ormsc *ormsc, const char *path, const char *text, size_t offset) {
  Analysis analysis = {0};
  OrmscStatus status = context_call(ormsc, check, &(CheckCall){path, text, &analysis, offset});
  analysis_free(&analysis);
  return status;
}

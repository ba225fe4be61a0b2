/* ormsc_format() and ormsc_serve(). */
#include "runtime/library/context.h"

#include "lang/problems.h"
#include "runtime/tools/format/format.h"
#include "runtime/tools/lsp/lsp.h"

typedef struct EditingCall {
  const char *path, *text;
} EditingCall;

static OrmscStatus format_bytes(Ormsc *ormsc, const char *path, const Buffer *bytes) {
  Arena arena = {0};
  Buffer text = {0};
  Diagnostics errors = {0};
  OrmscStatus status = format_file(&arena, strcmp(path, "-") == 0 ? "<stdin>" : path, bytes, &text, &errors);
  output_messages(ormsc, &errors);
  if (!status && ormsc_is_cancelled(ormsc)) status = ORMSC_CANCELLED;
  bool is_same = text.length == bytes->length && strcmp(buffer_string(&text), buffer_string(bytes)) == 0;
  if (!status)
    status = output_send(
        ormsc, (OrmscOutput){.kind = is_same ? "unchanged" : "formatted", .text = buffer_string(&text)});
  buffer_free(&text);
  arena_free(&arena);
  return status;
}

static OrmscStatus format(Ormsc *ormsc, void *argument) {
  const EditingCall *call = argument;
  Buffer bytes = {0};
  if (call->text) buffer_add(&bytes, call->text);
  ormsc->is_reading = true;
  const char *failure =
      call->text ? NULL
                 : files_read(&ormsc->host->files, call->path, (size_t)LIMIT_SOURCE_MEGABYTES << 20, &bytes);
  ormsc->is_reading = false;
  OrmscStatus status = failure
                           ? output_message(ormsc, PLACELESS_ERROR("cannot read %s: %s", call->path, failure))
                           : format_bytes(ormsc, call->path, &bytes);
  buffer_free(&bytes);
  return status;
}

OrmscStatus ormsc_format(Ormsc *ormsc, const char *path, const char *text) {
  return context_call(ormsc, format, &(EditingCall){path, text});
}

static OrmscStatus send_message(void *ormsc, const char *message) {
  return output_send(ormsc, (OrmscOutput){.kind = "message", .json = message});
}

static OrmscStatus serve(Ormsc *ormsc, void *argument) {
  const EditingCall *call = argument;
  if (!ormsc->server) ormsc->server = lsp_new((LspSettings){ormsc->host, send_message, ormsc, format_file});
  return lsp_serve(ormsc->server, call->text);
}

OrmscStatus ormsc_serve(Ormsc *ormsc, const char *message) {
  return context_call(ormsc, serve, &(EditingCall){.text = message});
}

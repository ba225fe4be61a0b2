/* The JSON of the protocol's messages. */
#ifndef ORMSC_RUNTIME_TOOLS_LSP_MESSAGE_H
#define ORMSC_RUNTIME_TOOLS_LSP_MESSAGE_H

#include "runtime/report/json.h"

/* NULL if it is not JSON. A number, a bool and null are JSON_VERBATIM. */
const Json *lsp_parse(Arena *arena, const char *message);
void lsp_write(Buffer *out, const Json *message);

/* These take NULL, and give NULL or false if `object` is none or has no such member of the right type. */
const Json *lsp_member(const Json *object, const char *key);
const char *lsp_text(const Json *object, const char *key);
bool lsp_count(const Json *object, const char *key, size_t *count);
/* Adds a member whose JSON text is given. */
void lsp_add_verbatim(Json *object, const char *key, const char *text);
/* Adds a `MarkupContent`. */
void lsp_add_markdown(Json *object, const char *key, const char *markdown);

#endif

/* The language server: the Language Server Protocol without its framing, so that the command and a web page
   can both speak it.

   Each change compiles the whole document again, which takes a few milliseconds, and keeps what the front end
   learnt (lang/analysis.h). Requests are answered from that and from the tokens, as both are there also when
   the text is half written. Nothing is ever run. */
#ifndef ORMSC_RUNTIME_TOOLS_LSP_LSP_H
#define ORMSC_RUNTIME_TOOLS_LSP_LSP_H

#include "include/ormsc.h"
#include "lang/diagnostic.h"

typedef struct LspSettings {
  const OrmscHost *host;
  /* Takes each message for the client. If it gives another status than ORMSC_DONE, lsp_serve() gives that. */
  OrmscStatus (*send)(void *context, const char *message);
  void *context;
  /* As format_file() does. */
  OrmscStatus (*format)(Arena *arena, const char *name, const Buffer *bytes, Buffer *out,
                        Diagnostics *errors);
} LspSettings;

typedef struct LspServer LspServer;

LspServer *lsp_new(LspSettings settings);
/* It takes NULL. */
void lsp_free(LspServer *server);
/* See ormsc_serve(). */
OrmscStatus lsp_serve(LspServer *server, const char *text);

#endif

/* ormsc_page(), and the answers to a live page's requests. */
#include "runtime/library/context.h"

#include <string.h>

#include "runtime/tools/page/page.h"

static OrmscStatus make_page(Ormsc *ormsc, Span span, Value subject) {
  const char *slash = strrchr(ormsc->path, '/');
  PageSettings settings = {slash ? slash + 1 : ormsc->path,  !ormsc->is_data,
                           subject_options(ormsc).positions, ormsc->options->live ? &ormsc->live_page : NULL,
                           ormsc->options->defines,          ormsc->options->expressions.count > 0};
  /* Whoever serves a live page needs its source, and so should know if that has something to give away. */
  const char *kind = settings.live && ormsc->program->test_count ? "page with tests" : "page";
  Buffer html = {0};
  return subject_publish(ormsc, kind, page_write(ormsc->session, span, subject, settings, &html), &html);
}

OrmscStatus ormsc_page(Ormsc *ormsc, const char *path, const char *text) {
  return subject_run(ormsc, path, text, make_page);
}

static OrmscStatus answer_page(Ormsc *ormsc, void *request) {
  if (!ormsc->live_page) return output_message(ormsc, PLACELESS_ERROR("no live page is open"));
  ormsc->query = NULL;
  Buffer reply = {0};
  bool answered = page_answer(ormsc->live_page, *(const char **)request, &reply);
  return subject_publish(ormsc, "positions", answered, &reply);
}

OrmscStatus ormsc_page_more(Ormsc *ormsc, const char *request) {
  return context_call(ormsc, answer_page, &request);
}

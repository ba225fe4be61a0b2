/* Results in LaTeX and HTML. A whole file is opened with its first result, so that a program that does not
   compile writes nothing, and it is closed even after an error. */
#include "runtime/library/context.h"

#include <ctype.h>
#include <string.h>

#include "runtime/render/render.h"
#include "runtime/report/opening.h"

bool handout_is_whole(const OrmscOptions *options) {
  return !options->json &&
         (options->format == ORMSC_HTML || (options->standalone && options->format != ORMSC_CSV));
}

bool handout_is_wanted(const OrmscOptions *options) {
  return handout_is_whole(options) || (!options->json && options->format == ORMSC_LATEX);
}

static void write_document(const OrmscOptions *options, Buffer *out, const Document *document) {
  if (options->format == ORMSC_HTML)
    render_html(out, document);
  else
    render_latex(out, document, !handout_is_whole(options));
}

/* "Princes pub" for "week1/princes_pub.orms". */
static const char *title_of_file(Document *document, const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : strcmp(path, "-") ? path : "handout";
  Buffer title = {0};
  for (; *name && *name != '.'; name++)
    buffer_add_char(&title, (char)(*name == '_'   ? ' '
                                   : title.length ? *name
                                                  : toupper((unsigned char)*name)));
  return document_take(document, &title);
}

/* A comment may tell the answer, so a worksheet has only its title. */
static void open_file(Ormsc *ormsc, Buffer *out) {
  Document *document = document_new();
  const Source *source = ormsc->program->source;
  OpeningComment opening =
      opening_of(document, ormsc->is_data ? "" : source->text, title_of_file(document, ormsc->path));
  (ormsc->options->format == ORMSC_HTML ? render_html_opening : render_latex_opening)(out, opening.title);
  if (ormsc->options->worksheet)
    document_paragraph(document, "Name: " DOCUMENT_BLANK DOCUMENT_BLANK DOCUMENT_BLANK DOCUMENT_BLANK);
  else
    opening_write(document, opening.comment);
  write_document(ormsc->options, out, document);
  buffer_add_char(out, '\n');
  document_free(document);
  ormsc->has_opened_handout = true;
}

static void warn_of_characters(Ormsc *ormsc, const char *latex) {
  char *character = ormsc->warned_of_characters ? NULL : latex_find_unknown(latex);
  if (!character) return;
  ormsc->warned_of_characters = true;
  Diagnostic *warning = diagnostic_new(
      SEVERITY_WARNING, ormsc->query ? ormsc->query->span : (Span){0},
      "pdflatex has no `%s` in its usual fonts, and shows such a character as a boxed `?`", character);
  diagnostic_help(warning, "change the label, or use the format html, or compile with lualatex or xelatex "
                           "and a font that has it (\\usepackage{fontspec} \\setmainfont{…})");
  output_message(ormsc, warning);
  free(character);
}

void handout_write(Ormsc *ormsc, Buffer *out, const Document *document) {
  if (handout_is_whole(ormsc->options) && !ormsc->has_opened_handout && ormsc->session) open_file(ormsc, out);
  write_document(ormsc->options, out, document);
  if (ormsc->options->format != ORMSC_HTML) warn_of_characters(ormsc, buffer_string(out));
}

OrmscStatus handout_close(Ormsc *ormsc) {
  bool is_open = ormsc->has_opened_handout;
  ormsc->has_opened_handout = ormsc->warned_of_characters = false;
  if (!is_open) return ORMSC_DONE;
  Buffer text = {0};
  (ormsc->options->format == ORMSC_HTML ? render_html_closing : render_latex_closing)(&text);
  OrmscStatus status = output_send(ormsc, (OrmscOutput){ORMSC_IS_RESULT, "end", .text = text.bytes});
  buffer_free(&text);
  return status;
}

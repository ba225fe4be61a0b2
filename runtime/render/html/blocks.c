/* A document as HTML, and the frame that makes a page of some. Its style is style.css. */
#include "runtime/render/html/html.h"
#include "runtime/render/render.h"

#include <string.h>

#include "runtime/host/embedded.h"

static const char *const SIZES[] = {"normal", "small", "smallest"};

/* ---- Text ---- */

static void write_character(Buffer *out, Character character) {
  if (strstr("<>&\"'", character.bytes))
    buffer_format(out, "&#%u;", character.code);
  else
    buffer_add(out, character.code < ' ' && character.code != '\n' ? " " : character.bytes);
}

void html_escape(Buffer *out, const char *text) {
  while (*text) write_character(out, character_next(&text));
}

void html_text(Buffer *out, const char *text) {
  for (const char *at = text; *at;) write_character(out, character_typeset(text, &at));
}

/* Blanks become lines to write on. In `prose`, backquotes mark code. */
static void write_content(Buffer *out, const char *text, bool prose) {
  bool in_code = false;
  for (const char *at = text; *at;) {
    double blank = blank_next(text, &at);
    if (blank > 0) {
      buffer_format(out, "<span class=\"blank\" style=\"width:%gem\"></span>", blank);
    } else if (!in_code && variable_length(text, at)) {
      buffer_format(out, "<var>%c</var>", *at++);
    } else if (prose && *at == '`' && (in_code || strchr(at + 1, '`'))) {
      buffer_add(out, (in_code = !in_code) ? "<code>" : "</code>");
      at++;
    } else {
      write_character(out, in_code ? character_next(&at) : character_typeset(text, &at));
    }
  }
}

static void write_element(Buffer *out, const char *tag, const char *attributes, const char *text) {
  buffer_format(out, "<%s%s>", tag, attributes);
  write_content(out, text, true);
  buffer_format(out, "</%s>\n", tag);
}

/* ---- Tables ---- */

/* NULL is the head. */
static void write_cell(Buffer *out, PageLayout *layout, const Panel *panel, const TableRow *row,
                       const PanelColumn *place) {
  const Table *table = panel->table;
  bool has_pictures = place->index == table->columns.count;
  /* A screen reader would announce an empty heading for every cell below it. */
  const char *tag = row || has_pictures || !*table->columns.items[place->index].header ? "td" : "th";
  if (has_pictures) {
    const Figure *figures = row ? panel->figures[row - table->rows.items] : NULL;
    buffer_format(out, "<%s style=\"width:%.1fem\">", tag, place->width);
    if (figures) html_figures(out, figures, row->picture->lines);
    buffer_format(out, "</%s>", tag);
    return;
  }
  const TableColumn *column = &table->columns.items[place->index];
  bool marked = row && table_cell_at(table, row, place->index).marked;
  static const char *const ALIGNS[] = {"left", "center", "right"};
  double padding = panel_padding(panel, row, place);
  buffer_format(out, "<%s class=\"%s%s%s%s\"", tag, ALIGNS[place->anchor], column->ruled ? " ruled" : "",
                place->has_marks ? " starred" : "", marked ? " marked" : "");
  buffer_add(out, padding > 0 ? layout_format(layout, " style=\"padding-right:calc(0.5em + %gch)\">", padding)
                              : ">");
  Lines lines = panel_cell(layout, panel, row, place);
  for (size_t i = 0; i < lines.count; i++) {
    if (i) buffer_add(out, "<br>");
    if (!row && is_variable_name(lines.items[i]))
      buffer_format(out, "<var>%s</var>", lines.items[i]);
    else
      write_content(out, lines.items[i], false);
  }
  buffer_format(out, "</%s>", tag);
}

static void write_row(Buffer *out, PageLayout *layout, const Panel *panel, const TableRow *row) {
  buffer_add(out, row && row->ruled ? "<tr class=\"ruled\">" : "<tr>");
  if (row && row->is_gap)
    write_element(out, "td", layout_format(layout, " class=\"gap\" colspan=\"%zu\"", panel->count),
                  table_cell_at(panel->table, row, 0).text);
  for (size_t i = 0; !(row && row->is_gap) && i < panel->count; i++)
    write_cell(out, layout, panel, row, &panel->columns[i]);
  buffer_add(out, "</tr>\n");
}

static void write_piece(Buffer *out, PageLayout *layout, const Panel *panel, TablePiece piece) {
  buffer_add(out, piece.end - piece.first > LINES_IN_A_PIECE ? "<table class=\"long\">\n" : "<table>\n");
  if (table_has_headers(panel->table)) {
    buffer_add(out, "<thead>");
    write_row(out, layout, panel, NULL);
    buffer_add(out, "</thead>\n");
  }
  for (size_t i = piece.first; i < piece.end; i++)
    write_row(out, layout, panel, &panel->table->rows.items[i]);
  buffer_add(out, "</table>\n");
}

/* A browser repeats the head on each page by itself, so pieces serve only to stand side by side. */
static void write_table(Buffer *out, PageLayout *layout, const Table *table) {
  for (const Panel *panel = table_panels(layout, table); panel; panel = panel->next) {
    TablePiece whole = {0, table->rows.count, NULL};
    buffer_format(out, "<div class=\"tables %s\">\n", SIZES[panel->size]);
    for (const TablePiece *piece = panel_abreast(layout, panel) > 1 ? panel_pieces(layout, panel) : &whole;
         piece; piece = piece->next)
      write_piece(out, layout, panel, *piece);
    buffer_add(out, "</div>\n");
  }
}

/* ---- Blocks ---- */

static void write_figures(Buffer *out, const Figure *figures, const char *description) {
  if (!figures) return;
  buffer_format(out, "<figure class=\"%s\">", SIZES[figures->size]);
  html_figures(out, figures, description);
  buffer_add(out, "</figure>\n");
}

static void write_outline(Buffer *out, const DocumentTree *node) {
  buffer_add(out, "<ul class=\"tree\">\n");
  for (; node; node = node->next) {
    buffer_add(out, node->rejected ? "<li class=\"rejected\">" : "<li>");
    write_content(out, document_tree_label(node), false);
    if (node->first) write_outline(out, node->first);
    buffer_add(out, "</li>\n");
  }
  buffer_add(out, "</ul>\n");
}

static void write_tree(Buffer *out, PageLayout *layout, const DocumentTree *root) {
  const Figure *figure = figure_of_tree(layout, root);
  if (figure)
    write_figures(out, figure, document_tree_lines(root));
  else
    write_outline(out, root);
}

static void write_formula(Buffer *out, PageLayout *layout, const char *latex) {
  for (const MathDisplay *display = formula_fit(layout, latex); display; display = display->next) {
    buffer_format(out, "<div class=\"formula %s\">", SIZES[display->size]);
    html_mathml(out, formula_parse(&layout->arena, display->latex));
    buffer_add(out, "</div>\n");
  }
}

static void write_block(Buffer *out, PageLayout *layout, const DocumentBlock *block) {
  switch (block->kind) {
  case BLOCK_HEADLINE:
    write_element(out, "h2", "", block->text);
    if (block->aside) write_element(out, "p", " class=\"method\"", block->aside);
    break;
  case BLOCK_HEADING: write_element(out, "h3", "", block->text); break;
  case BLOCK_PARAGRAPH: write_element(out, "p", "", block->text); break;
  case BLOCK_NOTE: write_element(out, "p", " class=\"note\"", block->text); break;
  case BLOCK_VERBATIM: write_element(out, "p", " class=\"printed\"", block->text); break;
  case BLOCK_PREFORMATTED: write_figures(out, figures_of_block(layout, block), block->text); break;
  case BLOCK_FORMULA: write_formula(out, layout, block->aside); break;
  case BLOCK_TABLE: write_table(out, layout, block->table); break;
  case BLOCK_TREE: write_tree(out, layout, block->tree); break;
  }
}

void render_html(Buffer *out, const Document *document) {
  ARRAY_EACH (block, &document->blocks) {
    PageLayout layout = {.width = PAGE_WIDTH_WHOLE};
    write_block(out, &layout, block);
    arena_free(&layout.arena);
  }
}

void render_html_opening(Buffer *out, const char *title) {
  buffer_add(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
  html_escape(out, title);
  buffer_add(out, "</title>\n<style>\n");
  buffer_add(out, embedded_handout.files->text);
  buffer_add(out, "</style>\n</head>\n<body>\n<main class=\"handout\">\n");
  write_element(out, "h1", "", title);
}

void render_html_closing(Buffer *out) {
  buffer_add(out, "</main>\n</body>\n</html>\n");
}

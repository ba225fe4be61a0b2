/* A document for LaTeX, and the frame that makes a whole file of some. */
#include "runtime/render/latex/latex.h"
#include "runtime/render/render.h"

#include <math.h>

#include "support/utf8.h"

typedef struct LatexWriter {
  Buffer *out;
  PageLayout layout;
  bool fragment;
} LatexWriter;

/* Reports are full of formulas that cannot be hyphenated, so what takes several lines is not justified. */
static void write_paragraph(LatexWriter *writer, const char *style, const char *text) {
  bool is_grouped = *style || measure_text(text) > writer->layout.width / 1.2;
  if (is_grouped) buffer_format(writer->out, "{\\raggedright\\widowpenalty9999%s", style);
  buffer_add(writer->out, "\\noindent ");
  latex_prose(writer->out, text);
  buffer_add(writer->out, is_grouped ? "\\par}\n" : "\n");
}

static void write_formula(LatexWriter *writer, const char *latex) {
  for (const MathDisplay *display = formula_fit(&writer->layout, latex); display; display = display->next) {
    buffer_format(writer->out, "\\smallskip{\\raggedright%s\\noindent\\hspace*{%s}$\\displaystyle ",
                  latex_size(display->size), display->size ? "0em" : "1em");
    latex_math(writer->out, display->latex);
    buffer_add(writer->out, "$\\par}\\smallskip\n");
  }
}

/* ---- Figures, and what stands for them without TikZ ---- */

static void write_figures(LatexWriter *writer, const Figure *figures) {
  if (writer->fragment) buffer_add(writer->out, "\\ifdefined\\tikzpicture\n");
  buffer_format(writer->out, "\\medskip{\\centering%s\\frenchspacing\\clubpenalty0\n",
                latex_size(figures->size));
  latex_figures(writer->out, figures);
  buffer_add(writer->out, writer->fragment ? "\\par}\\medskip\n\\else\n" : "\\par}\\medskip\n");
}

static void write_characters(LatexWriter *writer, const char *lines) {
  if ((double)lines_width(lines) * TYPEWRITER_WIDTH > layout_room(&writer->layout, TYPE_SMALLEST)) {
    write_paragraph(writer, "\\small", "(To see the picture here, load the package `tikz`.)");
    return;
  }
  buffer_add(writer->out, "\\begin{flushleft}\\ttfamily\\footnotesize\n");
  for (; *lines; lines = line_after(lines)) {
    buffer_add(writer->out, "\\mbox{");
    latex_typewriter(writer->out, layout_format(&writer->layout, "%.*s", (int)line_length(lines), lines));
    buffer_add(writer->out, "}\\par\n");
  }
  buffer_add(writer->out, "\\end{flushleft}\n");
}

static void write_picture(LatexWriter *writer, const DocumentBlock *block) {
  const Figure *figures = figures_of_block(&writer->layout, block);
  if (!figures) return;
  write_figures(writer, figures);
  if (!writer->fragment) return;
  write_characters(writer, block->text);
  buffer_add(writer->out, "\\fi\n");
}

static size_t depth_of(const DocumentTree *node) {
  size_t depth = 0;
  for (const DocumentTree *child = node->first; child; child = child->next) {
    size_t below = depth_of(child) + 1;
    if (below > depth) depth = below;
  }
  return depth;
}

/* A row for each node, `step` further in at each level. Its rules are as tall as the row, and so join those
   of its neighbours. */
static void write_outline(LatexWriter *writer, const DocumentTree *node, const char *rules, double indent,
                          double step) {
  PageLayout *layout = &writer->layout;
  Lines lines =
      measure_wrap(layout, document_tree_label(node), layout_room(layout, TYPE_SMALL) - indent - 1.5);
  const char *elbow = indent == 0
                          ? ""
                          : layout_format(layout, "\\vrule%s\\kern-.4pt\\rule[.25em]{%.2fem}{.4pt}\\kern.3em",
                                          node->next ? "" : " depth-.25em", 0.75 * step);
  const char *below =
      indent == 0 ? ""
                  : layout_format(layout, "%s\\kern%.2fem", node->next ? "\\vrule\\kern-.4pt" : "", step);
  for (size_t i = 0; i < lines.count; i++) {
    buffer_format(writer->out, "\\hbox{\\strut%s%s%s", rules, i ? below : elbow, i ? "\\quad " : "\\relax ");
    latex_text(writer->out, lines.items[i]);
    buffer_add(writer->out, "}\\penalty100\n");
  }
  for (const DocumentTree *child = node->first; child; child = child->next)
    write_outline(writer, child, layout_format(layout, "%s%s", rules, below), indent + step, step);
}

static void write_tree(LatexWriter *writer, const DocumentTree *root) {
  const Figure *figure = figure_of_tree(&writer->layout, root);
  if (figure) write_figures(writer, figure);
  if (figure && !writer->fragment) return;
  buffer_add(writer->out, "\\medskip{\\small\\frenchspacing\\offinterlineskip\n");
  write_outline(writer, root, "", 0, fmin(1.3, writer->layout.width / 2 / (double)(depth_of(root) + 1)));
  buffer_add(writer->out, figure ? "}\\medskip\n\\fi\n" : "}\\medskip\n");
}

/* ---- Blocks ---- */

static void write_headline(LatexWriter *writer, const DocumentBlock *block) {
  buffer_add(writer->out, "\\addpenalty{-300}\\addvspace{\\bigskipamount}\n");
  write_paragraph(writer, "\\large\\bfseries\\boldmath", block->text);
  if (!block->aside) return;
  buffer_add(writer->out, "\\nopagebreak\n");
  write_paragraph(writer, "\\parskip0pt\\small\\itshape", block->aside);
}

static void write_block(LatexWriter *writer, const DocumentBlock *block) {
  switch (block->kind) {
  case BLOCK_HEADLINE: write_headline(writer, block); break;
  case BLOCK_HEADING:
    buffer_add(writer->out, "\\subsubsection*{\\raggedright\\boldmath ");
    latex_prose(writer->out, block->text);
    buffer_add(writer->out, "}\n");
    break;
  case BLOCK_VERBATIM:
    for (const char *line = block->text; *line; line = line_after(line)) {
      if (line > block->text) buffer_add_char(writer->out, '\n');
      write_paragraph(writer, "", layout_format(&writer->layout, "%.*s", (int)line_length(line), line));
    }
    break;
  case BLOCK_PARAGRAPH: write_paragraph(writer, "", block->text); break;
  case BLOCK_NOTE: write_paragraph(writer, "\\small", block->text); break;
  case BLOCK_PREFORMATTED: write_picture(writer, block); break;
  case BLOCK_FORMULA: write_formula(writer, block->aside); break;
  case BLOCK_TABLE: latex_table(writer->out, &writer->layout, block->table, writer->fragment); break;
  case BLOCK_TREE: write_tree(writer, block->tree); break;
  }
}

/* A page does not end between a table and the sentence that leads to it. */
static bool leads_on(const DocumentBlock *block) {
  return block->kind == BLOCK_HEADLINE ||
         (block->kind == BLOCK_PARAGRAPH && block[1].kind >= BLOCK_PREFORMATTED &&
          block[1].kind != BLOCK_VERBATIM);
}

static void define_colors(Buffer *out) {
  static const char *const COLORS[INK_COUNT] = {
      [INK_BLACK] = "000000",     [INK_GREY] = "555F69",      [INK_RULE] = "B9C0C7",
      [INK_WASH] = "EEF0F2",      [INK_WHITE] = "FFFFFF",     [INK_BLUE] = "1D5FBF",
      [INK_PALE_BLUE] = "B5CDEE", [INK_RED] = "C2372E",       [INK_GREEN] = "0F6E5C",
      [INK_GOLD] = "B57D0A",      [INK_JET] = "000000",       [INK_CHALK] = "FFFFFF",
      [INK_BROWN] = "8A5A2B",     [INK_PALE_RED] = "F9DCD9",  [INK_PALE_GREEN] = "E6F4EF",
      [INK_PALE_GOLD] = "FBE6A8", [INK_PALE_BROWN] = "EEDCC0"};
  for (Ink ink = INK_BLACK; ink < INK_COUNT; ink++)
    buffer_format(out, "\\definecolor{ormsc%d}{HTML}{%s}%%\n", ink, COLORS[ink]);
}

static const char UNKNOWN_CHARACTERS[] =
    "% A character that this document has no font for is shown as a boxed question mark.\n"
    "\\providecommand\\ormscchar[2]{\\ifnum\\ifdefined\\setmainfont1\\fi\\ifdefined\\CJKfamily1\\fi\n"
    "  \\ifcsname#2\\endcsname1\\fi0>0 #1\\else{\\fboxsep.15em\\fbox{?}}\\fi}%\n";

void render_latex(Buffer *out, const Document *document, bool fragment) {
  Buffer body = {0};
  LatexWriter writer = {&body, {.width = fragment ? PAGE_WIDTH_FRAGMENT : PAGE_WIDTH_WHOLE}, fragment};
  ARRAY_EACH (block, &document->blocks) {
    if (block > document->blocks.items) buffer_add(&body, leads_on(block - 1) ? "\n\\nopagebreak\n" : "\n");
    write_block(&writer, block);
    arena_free(&writer.layout.arena);
    writer.layout.arena = (Arena){0};
  }
  if (fragment && strstr(buffer_string(&body), LATEX_UNKNOWN)) buffer_add(out, UNKNOWN_CHARACTERS);
  if (fragment && strstr(buffer_string(&body), "\\begin{tikzpicture}")) {
    buffer_add(out, "% For the figures, load the package tikz.\n\\ifdefined\\tikzpicture\n");
    define_colors(out);
    buffer_add(out, "\\fi\n");
  }
  if (fragment && body.length && document->blocks.items->kind != BLOCK_VERBATIM) buffer_add(out, "\\par\n");
  buffer_add(out, buffer_string(&body));
  buffer_free(&body);
}

void render_latex_opening(Buffer *out, const char *title) {
  buffer_add(out, "\\documentclass[a4paper]{article}\n"
                  "\\usepackage{amsmath,longtable,tikz}\n"
                  "\\usepackage[textwidth=16.4cm,top=2.2cm,textheight=23.4cm]{geometry}\n"
                  "\\setlength\\parskip{.4em}\n"
                  "\\setlength\\LTpre{\\medskipamount}\\setlength\\LTpost{0pt}\n");
  define_colors(out);
  buffer_format(out, "%s\\begin{document}\n\\section*{\\raggedright\\boldmath ", UNKNOWN_CHARACTERS);
  latex_prose(out, title);
  buffer_add(out, "}\n");
}

void render_latex_closing(Buffer *out) {
  buffer_add(out, "\n\\end{document}\n");
}

char *latex_find_unknown(const char *latex) {
  const char *found = strstr(latex, LATEX_UNKNOWN);
  if (!found) return NULL;
  found += strlen(LATEX_UNKNOWN);
  return memory_string(found, strcspn(found, "}"));
}

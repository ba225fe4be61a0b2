/* A report before it has a form: a list of blocks for people, and JSON fields for programs. A report says
   what it means here, and runtime/render/ sets it as text, LaTeX, CSV or JSON.

     document_headline(document, "breadth-first search, 14 states", "Pub: %s steps", steps);
     Table *table = document_table(document);
     table_column(table, ALIGN_RIGHT, "step");
     table_column(table, ALIGN_LEFT, "decision");
     table_row(table);
     table_cell(table, "%d", 1);
     table_cell(table, "%s", "pour(1, 2)");
     json_number(document->fields, "value", value);

   All text is plain UTF-8, which the renderers escape. It is copied, and everything lives until the document
   is freed. */
#ifndef ORMSC_RUNTIME_REPORT_DOCUMENT_H
#define ORMSC_RUNTIME_REPORT_DOCUMENT_H

#include "runtime/report/json.h"
#include "runtime/report/latex_escape.h"

typedef enum Align { ALIGN_LEFT, ALIGN_RIGHT } Align;

/* What a plot's value does not say. A zeroed one says nothing. */
typedef struct PlotStyle {
  const char *x_name, *y_name;
  const char *const *line_names; /* NULL, or one for each line, to stand at its last point; any may be NULL */
  size_t bold_line;              /* from 1 */
  bool reversed;                 /* x grows to the left, as in a thermograph */
  NumberStyle numbers;           /* of any picture's labels */
  bool is_tall;                  /* in text: it is the whole answer, and not one of many views */
  size_t width;                  /* in text: the most columns, or 0 */
} PlotStyle;

/* Text shows its `lines`. The other forms draw its `view`, if it has one. */
typedef struct Picture {
  const char *lines; /* parted by "\n"; they include what stands `before` */
  Value view;        /* or VALUE_NONE */
  PlotStyle style;
  const struct Picture *before; /* in a sum of games, the parts to its left */
  bool negated, has_own_lines;  /* the latter: they were not drawn from the view */
} Picture;

typedef struct TableCell {
  const char *text;
  bool marked, is_answer;
} TableCell;

typedef struct TableColumn {
  const char *header;
  Align align;
  bool ruled; /* a line runs down its left side */
} TableColumn;

typedef struct TableRow {
  size_t first_cell, cell_count;
  const Picture *picture; /* may be NULL */
  bool is_gap;            /* its one cell stands for rows that are left out */
  bool ruled;             /* a line runs above it */
} TableRow;

typedef struct Table {
  struct Document *document;
  ARRAY(TableColumn) columns;
  ARRAY(TableRow) rows;
  ARRAY(TableCell) cells;
  bool flush; /* not indented */
} Table;

typedef enum NodeShape { NODE_PLAIN, NODE_DECISION, NODE_CHANCE, NODE_LEFT, NODE_RIGHT } NodeShape;

/* A node of a tree. Text shows "edge → □ text = value  ✗", without the parts that are NULL or empty. Set the
   members after `text` yourself, to text that lives as long as the document. */
typedef struct DocumentTree {
  struct Document *document;
  const char *text;
  const char *edge;  /* the label of the branch into it: a decision, or an outcome with its probability */
  const char *value; /* what it is worth; an answer */
  NodeShape shape;
  bool rejected; /* its branch is crossed out; an answer too */
  struct DocumentTree *first, *last, *next;
} DocumentTree;

typedef enum BlockKind {
  BLOCK_HEADLINE,
  BLOCK_HEADING,
  BLOCK_PARAGRAPH,
  BLOCK_NOTE,
  BLOCK_PREFORMATTED,
  BLOCK_VERBATIM,
  BLOCK_FORMULA,
  BLOCK_TABLE,
  BLOCK_TREE,
} BlockKind;

typedef struct DocumentBlock {
  BlockKind kind;
  const char *text;
  const char *aside; /* a headline's method, or a formula's LaTeX; may be NULL */
  Table *table;
  DocumentTree *tree;
  const Picture *picture; /* of a preformatted block; may be NULL */
  bool is_answer;
} DocumentBlock;

typedef struct Document {
  Arena arena;
  ARRAY(DocumentBlock) blocks;
  Json *fields;          /* an object */
  ARRAY(Table *) tables; /* also of blocks that were taken out */
  Values views;          /* of its pictures */
  bool is_worksheet;
} Document;

Document *document_new(void);
void document_free(Document *document);

/* Text that lives as long as the document. The second frees the buffer. */
#define document_format(document, ...) arena_format(&(document)->arena, __VA_ARGS__)
const char *document_take(Document *document, Buffer *buffer);
/* "1,003". */
const char *document_count(Document *document, uint64_t count);
/* "f₁₂". */
const char *document_indexed(Document *document, const char *name, size_t index);

/* ---- Blocks. In text, a blank line parts them, except within a run of paragraphs, notes or formulas ---- */

/* "Pub: 6 steps   (breadth-first search, 14 states)". `method` may be NULL. */
void document_headline(Document *document, const char *method, const char *format, ...) PRINTF_LIKE(3);
void document_heading(Document *document, const char *format, ...) PRINTF_LIKE(2);
/* Text wraps it at 100 columns. */
void document_paragraph(Document *document, const char *format, ...) PRINTF_LIKE(2);
/* A quieter paragraph: what an answer rests on, what was left out. */
void document_note(Document *document, const char *format, ...) PRINTF_LIKE(2);
/* Lines parted by "\n" that keep their layout. */
void document_preformatted(Document *document, const char *lines);
/* A line that text gives exactly as it is. */
void document_verbatim(Document *document, const char *line);
/* `latex` is for math mode and is not escaped. It keeps to what typeset/formula.c reads. */
void document_formula(Document *document, const char *text, const char *latex);

/* ---- Pictures ---- */

/* These make one, to be shown by document_show() or table_picture(). The view is any value (picture.h). */
Picture *document_new_picture(Document *document, Value view, NumberStyle numbers);
Picture *document_new_characters(Document *document, const char *lines);
/* NULL is no picture. */
void document_show(Document *document, const Picture *picture);
/* Makes one and shows it. */
void document_picture(Document *document, Value view, NumberStyle numbers);
/* The same for lists of (x, y) and of lists of them, as `plot` takes. The style's texts must live as long as
   the document. `lines` is for a report that draws its own characters, and is otherwise NULL. */
void document_plot(Document *document, Value points, Value curves, PlotStyle style, const char *lines);

/* ---- Tables ---- */

Table *document_table(Document *document);
/* If every header is empty, there is no line of headers. */
void table_column(Table *table, Align align, const char *header);
/* Draws a line to the left of the newest column. */
void table_rule_column(Table *table);
/* Starts a row. It may have fewer cells than there are columns, but not more. */
void table_row(Table *table);
/* A row of these texts, the last of which is followed by NULL. */
void table_text_row(Table *table, ...) __attribute__((sentinel));
/* Draws a line above the newest row. */
void table_rule_row(Table *table);
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2);
/* Marks the newest cell, as the best of its row, say: a "*" follows it, and it is bold. */
void table_mark(Table *table);
/* To the right of the newest row. NULL is no picture. */
void table_picture(Table *table, const Picture *picture);
/* A row that reads "… 1,003 more steps" for `left_out` = 1003 and `things` = "steps". */
void table_gap(Table *table, uint64_t left_out, const char *things);

bool table_has_headers(const Table *table);
/* That of its widest cell or its header, not counting those wider than `most`. */
size_t table_column_width(const Table *table, size_t column, size_t most);
/* The bytes of a decimal from its point on; SIZE_MAX for any other text. */
size_t table_decimals(const char *text);
/* The most of these in a column whose numbers are to be lined up at their points; else 0. */
size_t table_column_decimals(const Table *table, size_t column);
/* An empty cell past the row's end. */
TableCell table_cell_at(const Table *table, const TableRow *row, size_t column);

/* ---- Trees ---- */

/* Gives the root. */
DocumentTree *document_tree(Document *document, const char *format, ...) PRINTF_LIKE(2);
/* Gives the new last child. Renderers recurse, so keep a tree within some hundreds of levels. */
DocumentTree *document_tree_add(DocumentTree *parent, const char *format, ...) PRINTF_LIKE(2);
/* What text shows of one node. */
const char *document_tree_label(const DocumentTree *node);
/* A line for each node, joined by "├─" and "└─". */
const char *document_tree_lines(const DocumentTree *root);

/* ---- Worksheets (worksheet.c). In any other document these change nothing ----

   A worksheet has blanks for its answers. It also loses the marks of its cells, the values and rejections in
   its trees, and what follows the first ": " of a headline's format. */

#define DOCUMENT_BLANK "________"

/* The newest cell is an answer, which is left blank. */
void table_answer(Table *table);
/* The newest block is an answer, which is left out, with a paragraph before it that ends in ":". */
void document_answer(Document *document);
/* So are all the blocks from number `first` on. */
void document_answers_from(Document *document, size_t first);
/* For an answer within a sentence, a cell or a formula: gives it, or a blank. */
const char *document_fill_in(const Document *document, const char *answer);
/* Takes the answers out, once the document is complete. */
void document_remove_answers(Document *document);

#endif

/* How a document fits on a page: what LaTeX and HTML have in common. Tables are folded, formulas are broken
   into lines, and trees and pictures become shapes, so that each form has only to write them down.

   Lengths are in em of the type in use, and y grows downwards. All results live in the layout's arena. */
#ifndef ORMSC_RUNTIME_RENDER_LAYOUT_LAYOUT_H
#define ORMSC_RUNTIME_RENDER_LAYOUT_LAYOUT_H

#include "runtime/report/document.h"
#include "runtime/report/typeset/typeset.h"

/* LaTeX's \normalsize, \small and \footnotesize. Nothing is set smaller. */
typedef enum TypeSize { TYPE_NORMAL, TYPE_SMALL, TYPE_SMALLEST } TypeSize;

typedef struct PageLayout {
  Arena arena;
  double width; /* of the page's text, in normal type */
} PageLayout;

/* A whole document has our margins. A fragment must fit LaTeX's article in any of its sizes. */
#define PAGE_WIDTH_WHOLE 46.0
#define PAGE_WIDTH_FRAGMENT 32.5
#define FIGURE_MOST_HEIGHT 48.0
#define LINE_HEIGHT 1.2
#define TYPEWRITER_WIDTH 0.525
#define BOLD_WIDENING 1.16

/* ---- page.c ---- */

/* The page's width in that type. */
double layout_room(const PageLayout *layout, TypeSize size);
#define layout_format(layout, ...) arena_format(&(layout)->arena, __VA_ARGS__)
/* Frees the buffer. */
const char *layout_take(PageLayout *layout, Buffer *buffer);

typedef struct Lines {
  const char **items;
  size_t count;
  double width;
} Lines;

/* Breaks at spaces, and within a word that is wider than the room. NULL and "" have no lines. */
Lines measure_wrap(PageLayout *layout, const char *text, double room);

/* ---- breaking.c ---- */

typedef struct MathDisplay {
  const char *latex;
  TypeSize size;
  struct MathDisplay *next;
} MathDisplay;

/* The formula with lines that fit the page, as several displays if it is long. */
const MathDisplay *formula_fit(PageLayout *layout, const char *latex);

/* ---- figure.c, pictures.c, plot.c, strips.c, tree.c ---- */

typedef enum Ink {
  INK_NONE,
  INK_BLACK,
  INK_GREY,
  INK_RULE,
  INK_WASH,
  INK_WHITE,
  INK_BLUE,
  INK_PALE_BLUE,
  INK_RED,
  INK_GREEN,
  INK_GOLD,
  INK_JET, /* black and white even on a dark screen */
  INK_CHALK,
  INK_BROWN,
  INK_PALE_RED,
  INK_PALE_GREEN,
  INK_PALE_GOLD,
  INK_PALE_BROWN,
  INK_COUNT
} Ink;

typedef struct Point {
  double x, y;
} Point;

typedef enum FigurePartKind { SHAPE_LINE, SHAPE_POLYGON, SHAPE_CIRCLE, SHAPE_TEXT } FigurePartKind;
typedef enum Anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

typedef struct Pen {
  Ink ink, fill;
  bool bold, typewriter;
  double size; /* of text, or the width of a line; 0 for the usual */
} Pen;

typedef struct FigurePart {
  FigurePartKind kind;
  Pen pen;
  const Point *points; /* a circle's centre; a text's anchor, on its baseline */
  size_t count;
  double radius;
  const char *text;
  Anchor anchor;
  struct FigurePart *next;
} FigurePart;

/* Its shapes lie between (0, 0) and its size. Figures that follow each other are set like words. */
typedef struct Figure {
  PageLayout *layout;
  double width, height;
  TypeSize size;
  FigurePart *first, *last;
  struct Figure *next;
} Figure;

Figure *figure_new(PageLayout *layout, double width, double height);
void figure_path(Figure *figure, FigurePartKind kind, Pen pen, const Point *points, size_t count);
void figure_line(Figure *figure, Pen pen, Point from, Point to);
void figure_box(Figure *figure, Pen pen, Point corner, double width, double height);
void figure_circle(Figure *figure, Pen pen, Point centre, double radius);
/* `at` is at the height of the text's middle. */
void figure_text(Figure *figure, Pen pen, Point at, Anchor anchor, const char *text);

/* The figure, or if it is too wide its strips; NULL if those would be too many. Its texts must be centred. */
Figure *figure_in_strips(Figure *figure, double room);

/* One or more, each within `room`. Those beside a table's row are `compact`. */
Figure *figures_of_picture(PageLayout *layout, const Picture *picture, double room, bool compact);
/* Of a preformatted block. */
Figure *figures_of_block(PageLayout *layout, const DocumentBlock *block);
Figure *figures_of_characters(PageLayout *layout, const char *lines, double room);
/* NULL if there is nothing to draw. */
Figure *figure_of_plot(PageLayout *layout, Value points, Value curves, PlotStyle style, double room,
                       bool compact);
/* NULL if it does not fit on a page. */
Figure *figure_of_tree(PageLayout *layout, const DocumentTree *root);

/* ---- tables.c ---- */

typedef struct PanelColumn {
  size_t index; /* in the table; its count of columns stands for the pictures */
  double width;
  bool has_marks;
  Anchor anchor;
  size_t decimals; /* as table_column_decimals() */
} PanelColumn;

/* A wide table is folded into panels, each of which repeats the columns that name the rows. */
typedef struct Panel {
  const Table *table;
  PanelColumn *columns;
  size_t count;
  double width;
  TypeSize size;
  Figure **figures; /* for each row, if the last column has the pictures; else NULL */
  struct Panel *next;
} Panel;

/* A long panel is cut into pieces, each under the head, which stand side by side if they can. */
typedef struct TablePiece {
  size_t first, end; /* rows */
  struct TablePiece *next;
} TablePiece;

enum { LINES_IN_A_PIECE = 22, LINES_ON_A_PAGE = 29 };

const Panel *table_panels(PageLayout *layout, const Table *table);
const TablePiece *panel_pieces(PageLayout *layout, const Panel *panel);
/* How many pieces fit side by side. */
size_t panel_abreast(const PageLayout *layout, const Panel *panel);
/* The lines of a cell, or with a NULL row of the header. */
Lines panel_cell(PageLayout *layout, const Panel *panel, const TableRow *row, const PanelColumn *column);
/* The space after a cell that lines up its decimal point with the others, or centres their header. It is in
 * widths of a digit. */
double panel_padding(const Panel *panel, const TableRow *row, const PanelColumn *column);

#endif

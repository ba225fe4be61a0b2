#include "runtime/report/document.h"

#include <inttypes.h>

#include "runtime/number/style.h"
#include "runtime/report/picture.h"
#include "support/invariant.h"
#include "support/utf8.h"

/* Sets `text` to what the variadic caller's `format` and arguments give. */
#define FORMAT_ARGUMENTS(text, document, format)                                                             \
  do {                                                                                                       \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    (text) = arena_vformat(&(document)->arena, format, arguments);                                           \
    va_end(arguments);                                                                                       \
  } while (0)

static const char *copied(Document *document, const char *text) {
  return text ? arena_string(&document->arena, text, strlen(text)) : NULL;
}

Document *document_new(void) {
  Document *document = memory_zeroed(1, sizeof *document);
  document->fields = json_root(&document->arena);
  return document;
}

void document_free(Document *document) {
  if (!document) return;
  ARRAY_EACH (table, &document->tables) {
    ARRAY_FREE(&(*table)->columns);
    ARRAY_FREE(&(*table)->rows);
    ARRAY_FREE(&(*table)->cells);
  }
  ARRAY_FREE(&document->tables);
  ARRAY_FREE(&document->blocks);
  values_free(&document->views);
  arena_free(&document->arena);
  free(document);
}

const char *document_take(Document *document, Buffer *buffer) {
  return arena_take(&document->arena, buffer);
}

const char *document_count(Document *document, uint64_t count) {
  if (count < 1000) return document_format(document, "%" PRIu64, count);
  return document_format(document, "%s,%03" PRIu64, document_count(document, count / 1000), count % 1000);
}

const char *document_indexed(Document *document, const char *name, size_t index) {
  static const char *const DIGITS[] = {"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
  return document_format(document, "%s%s", index < 10 ? name : document_indexed(document, name, index / 10),
                         DIGITS[index % 10]);
}

/* ---- Blocks ---- */

static DocumentBlock *add_block(Document *document, BlockKind kind, const char *aside) {
  ARRAY_PUSH(&document->blocks, (DocumentBlock){.kind = kind, .aside = copied(document, aside)});
  return &ARRAY_LAST(&document->blocks);
}

void document_headline(Document *document, const char *method, const char *format, ...) {
  const char *colon = document->is_worksheet ? strstr(format, ": ") : NULL;
  const char *shown =
      colon ? document_format(document, "%.*s: " DOCUMENT_BLANK DOCUMENT_BLANK, (int)(colon - format), format)
            : format;
  va_list arguments;
  va_start(arguments, format);
  add_block(document, BLOCK_HEADLINE, method)->text = arena_vformat(&document->arena, shown, arguments);
  va_end(arguments);
}

void document_heading(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(add_block(document, BLOCK_HEADING, NULL)->text, document, format);
}

void document_paragraph(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(add_block(document, BLOCK_PARAGRAPH, NULL)->text, document, format);
}

void document_note(Document *document, const char *format, ...) {
  FORMAT_ARGUMENTS(add_block(document, BLOCK_NOTE, NULL)->text, document, format);
}

void document_preformatted(Document *document, const char *lines) {
  add_block(document, BLOCK_PREFORMATTED, NULL)->text = copied(document, lines);
}

void document_verbatim(Document *document, const char *line) {
  add_block(document, BLOCK_VERBATIM, NULL)->text = copied(document, line);
}

void document_formula(Document *document, const char *text, const char *latex) {
  add_block(document, BLOCK_FORMULA, latex)->text = copied(document, text);
}

/* ---- Pictures ---- */

Picture *document_new_characters(Document *document, const char *lines) {
  Picture picture = {.lines = copied(document, lines), .view = VALUE_NONE};
  return arena_copy(&document->arena, &picture, 1, sizeof picture);
}

static Picture *new_picture(Document *document, Value view, PlotStyle style) {
  Buffer lines = {0};
  picture_draw(&lines, view, style);
  ARRAY_PUSH(&document->views, value_retain(view));
  Picture picture = {.lines = document_take(document, &lines), .view = view, .style = style};
  return arena_copy(&document->arena, &picture, 1, sizeof picture);
}

Picture *document_new_picture(Document *document, Value view, NumberStyle numbers) {
  return new_picture(document, view, (PlotStyle){.numbers = numbers});
}

void document_show(Document *document, const Picture *picture) {
  if (!picture) return;
  document_preformatted(document, picture->lines);
  ARRAY_LAST(&document->blocks).picture = picture;
}

void document_picture(Document *document, Value view, NumberStyle numbers) {
  document_show(document, document_new_picture(document, view, numbers));
}

void document_plot(Document *document, Value points, Value curves, PlotStyle style, const char *lines) {
  Value items[] = {value_of_int(PICTURE_PLOT), value_retain(points), value_retain(curves)};
  Value view = compound_of(VALUE_PICTURE, NULL, items, COUNT_OF(items));
  if (style.line_names)
    style.line_names =
        arena_copy(&document->arena, style.line_names, collection_count(curves), sizeof(char *));
  Picture *picture = new_picture(document, view, style);
  value_release(view);
  if (lines) picture->lines = copied(document, lines);
  picture->has_own_lines = lines;
  document_show(document, picture);
}

/* ---- Tables ---- */

Table *document_table(Document *document) {
  Table *table = arena_new(&document->arena, 1, sizeof *table);
  table->document = document;
  ARRAY_PUSH(&document->tables, table);
  add_block(document, BLOCK_TABLE, NULL)->table = table;
  return table;
}

void table_column(Table *table, Align align, const char *header) {
  ARRAY_PUSH(&table->columns, (TableColumn){.header = copied(table->document, header), .align = align});
}

void table_rule_column(Table *table) {
  ARRAY_LAST(&table->columns).ruled = true;
}

void table_row(Table *table) {
  ARRAY_PUSH(&table->rows, (TableRow){.first_cell = table->cells.count});
}

void table_text_row(Table *table, ...) {
  va_list texts;
  va_start(texts, table);
  table_row(table);
  for (const char *text; (text = va_arg(texts, const char *));) table_cell(table, "%s", text);
  va_end(texts);
}

void table_rule_row(Table *table) {
  ARRAY_LAST(&table->rows).ruled = true;
}

void table_cell(Table *table, const char *format, ...) {
  INVARIANT(table->rows.count && ARRAY_LAST(&table->rows).cell_count < table->columns.count);
  TableCell cell = {0};
  FORMAT_ARGUMENTS(cell.text, table->document, format);
  ARRAY_PUSH(&table->cells, cell);
  ARRAY_LAST(&table->rows).cell_count++;
}

void table_mark(Table *table) {
  ARRAY_LAST(&table->cells).marked = true;
}

void table_picture(Table *table, const Picture *picture) {
  ARRAY_LAST(&table->rows).picture = picture;
}

void table_gap(Table *table, uint64_t left_out, const char *things) {
  table_row(table);
  ARRAY_LAST(&table->rows).is_gap = true;
  table_cell(table, "… %s more %s", document_count(table->document, left_out), things);
}

bool table_has_headers(const Table *table) {
  ARRAY_EACH (column, &table->columns)
    if (*column->header) return true;
  return false;
}

static size_t widened(size_t width, const char *text, size_t most) {
  size_t needed = utf8_width(text, strlen(text));
  return needed > width && needed <= most ? needed : width;
}

size_t table_column_width(const Table *table, size_t column, size_t most) {
  size_t width = widened(0, table->columns.items[column].header, most);
  ARRAY_EACH (row, &table->rows)
    if (!row->is_gap) width = widened(width, table_cell_at(table, row, column).text, most);
  return width;
}

size_t table_decimals(const char *text) {
  if (!strncmp(text, ABOUT, strlen(ABOUT))) text += strlen(ABOUT);
  text += strspn(text, "-0123456789");
  size_t length = *text == '.' ? 1 + strspn(text + 1, "0123456789") : 0;
  return text[length] ? SIZE_MAX : length;
}

size_t table_column_decimals(const Table *table, size_t column) {
  enum { WIDEST = 24 };
  size_t decimals = 0, whole = 0;
  ARRAY_EACH (row, &table->rows) {
    const char *text = row->is_gap ? "" : table_cell_at(table, row, column).text;
    size_t own = table_decimals(text), width = utf8_width(text, strlen(text));
    if (own == SIZE_MAX) return 0;
    if (own > decimals) decimals = own;
    if (width - own > whole) whole = width - own;
  }
  return table->columns.items[column].align == ALIGN_RIGHT && whole + decimals <= WIDEST ? decimals : 0;
}

TableCell table_cell_at(const Table *table, const TableRow *row, size_t column) {
  return column < row->cell_count ? table->cells.items[row->first_cell + column] : (TableCell){.text = ""};
}

/* ---- Trees ---- */

static DocumentTree *new_branch(Document *document) {
  DocumentTree *branch = arena_new(&document->arena, 1, sizeof *branch);
  branch->document = document;
  return branch;
}

DocumentTree *document_tree(Document *document, const char *format, ...) {
  DocumentTree *root = new_branch(document);
  FORMAT_ARGUMENTS(root->text, document, format);
  add_block(document, BLOCK_TREE, NULL)->tree = root;
  return root;
}

DocumentTree *document_tree_add(DocumentTree *parent, const char *format, ...) {
  DocumentTree *child = new_branch(parent->document);
  FORMAT_ARGUMENTS(child->text, parent->document, format);
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  return child;
}

const char *document_tree_label(const DocumentTree *node) {
  static const char *const SHAPES[] = {
      [NODE_DECISION] = "□", [NODE_CHANCE] = "○", [NODE_LEFT] = "△", [NODE_RIGHT] = "▽"};
  Buffer out = {0};
  bool has_text = *node->text, has_value = node->value && *node->value;
  if (node->edge && *node->edge)
    buffer_format(&out, "%s%s", node->edge, node->shape || has_text || has_value ? " → " : "");
  if (node->shape) buffer_format(&out, "%s%s", SHAPES[node->shape], has_text || has_value ? " " : "");
  buffer_add(&out, node->text);
  if (has_value)
    buffer_format(&out, "%s%s", !has_text ? "" : strpbrk(node->text, "=:") ? ", value " : " = ", node->value);
  if (node->rejected) buffer_add(&out, "  ✗");
  return document_take(node->document, &out);
}

static void draw_branch(Buffer *out, const DocumentTree *node, const char *margin) {
  buffer_format(out, "%s\n", document_tree_label(node));
  for (const DocumentTree *child = node->first; child; child = child->next) {
    buffer_format(out, "%s%s", margin, child->next ? "├─ " : "└─ ");
    draw_branch(out, child, document_format(node->document, "%s%s", margin, child->next ? "│  " : "   "));
  }
}

const char *document_tree_lines(const DocumentTree *root) {
  Buffer out = {0};
  draw_branch(&out, root, "");
  return document_take(root->document, &out);
}

#include "runtime/report/document.h"

#include <inttypes.h>
#include <string.h>

#include "support/invariant.h"
#include "support/utf8.h"

/* Sets `text` to what the variadic caller's `format` and arguments give. */
#define FORMAT_ARGUMENTS(text, document, format)                                                             \
  do {                                                                                                       \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    (text) = formatted(document, format, arguments);                                                         \
    va_end(arguments);                                                                                       \
  } while (0)

static const char *formatted(Document *document, const char *format, va_list arguments) {
  Buffer text = {0};
  buffer_vformat(&text, format, arguments);
  return document_take(document, &text);
}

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
  ARRAY_EACH (block, &document->blocks) {
    if (!block->sheet) continue;
    ARRAY_FREE(&block->sheet->columns);
    ARRAY_FREE(&block->sheet->rows);
    ARRAY_FREE(&block->sheet->cells);
  }
  ARRAY_FREE(&document->blocks);
  arena_free(&document->arena);
  free(document);
}

const char *document_format(Document *document, const char *format, ...) {
  const char *text;
  FORMAT_ARGUMENTS(text, document, format);
  return text;
}

const char *document_take(Document *document, Buffer *buffer) {
  const char *text = arena_string(&document->arena, buffer_string(buffer), buffer->length);
  buffer_free(buffer);
  return text;
}

const char *document_count(Document *document, uint64_t count) {
  if (count < 1000) return document_format(document, "%" PRIu64, count);
  return document_format(document, "%s,%03" PRIu64, document_count(document, count / 1000), count % 1000);
}

/* ---- Blocks ---- */

static DocumentBlock *add_block(Document *document, BlockKind kind, const char *aside) {
  ARRAY_PUSH(&document->blocks, (DocumentBlock){.kind = kind, .aside = copied(document, aside)});
  return &ARRAY_LAST(&document->blocks);
}

void document_headline(Document *document, const char *method, const char *format, ...) {
  FORMAT_ARGUMENTS(add_block(document, BLOCK_HEADLINE, method)->text, document, format);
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

/* ---- Tables ---- */

Sheet *document_sheet(Document *document) {
  Sheet *sheet = arena_new(&document->arena, 1, sizeof *sheet);
  sheet->document = document;
  add_block(document, BLOCK_SHEET, NULL)->sheet = sheet;
  return sheet;
}

void sheet_column(Sheet *sheet, Align align, const char *header) {
  ARRAY_PUSH(&sheet->columns, (SheetColumn){.header = copied(sheet->document, header), .align = align});
}

void sheet_rule_column(Sheet *sheet) {
  ARRAY_LAST(&sheet->columns).ruled = true;
}

void sheet_row(Sheet *sheet) {
  ARRAY_PUSH(&sheet->rows, (SheetRow){.first_cell = sheet->cells.count});
}

void sheet_text_row(Sheet *sheet, ...) {
  va_list texts;
  va_start(texts, sheet);
  sheet_row(sheet);
  for (const char *text; (text = va_arg(texts, const char *));) sheet_cell(sheet, "%s", text);
  va_end(texts);
}

void sheet_rule_row(Sheet *sheet) {
  ARRAY_LAST(&sheet->rows).ruled = true;
}

void sheet_cell(Sheet *sheet, const char *format, ...) {
  INVARIANT(sheet->rows.count && ARRAY_LAST(&sheet->rows).cell_count < sheet->columns.count);
  SheetCell cell = {0};
  FORMAT_ARGUMENTS(cell.text, sheet->document, format);
  ARRAY_PUSH(&sheet->cells, cell);
  ARRAY_LAST(&sheet->rows).cell_count++;
}

void sheet_mark(Sheet *sheet) {
  ARRAY_LAST(&sheet->cells).marked = true;
}

void sheet_picture(Sheet *sheet, const char *lines) {
  ARRAY_LAST(&sheet->rows).picture = copied(sheet->document, lines);
}

void sheet_gap(Sheet *sheet, uint64_t left_out, const char *things) {
  sheet_row(sheet);
  ARRAY_LAST(&sheet->rows).is_gap = true;
  sheet_cell(sheet, "… %s more %s", document_count(sheet->document, left_out), things);
}

bool sheet_has_headers(const Sheet *sheet) {
  ARRAY_EACH (column, &sheet->columns)
    if (*column->header) return true;
  return false;
}

static size_t widened(size_t width, const char *text, size_t most) {
  size_t needed = utf8_width(text, strlen(text));
  return needed > width && needed <= most ? needed : width;
}

size_t sheet_column_width(const Sheet *sheet, size_t column, size_t most) {
  size_t width = widened(0, sheet->columns.items[column].header, most);
  ARRAY_EACH (row, &sheet->rows)
    if (!row->is_gap) width = widened(width, sheet_cell_at(sheet, row, column).text, most);
  return width;
}

SheetCell sheet_cell_at(const Sheet *sheet, const SheetRow *row, size_t column) {
  return column < row->cell_count ? sheet->cells.items[row->first_cell + column] : (SheetCell){.text = ""};
}

/* ---- Trees ---- */

static Branch *new_branch(Document *document) {
  Branch *branch = arena_new(&document->arena, 1, sizeof *branch);
  branch->document = document;
  return branch;
}

Branch *document_tree(Document *document, const char *format, ...) {
  Branch *root = new_branch(document);
  FORMAT_ARGUMENTS(root->text, document, format);
  add_block(document, BLOCK_TREE, NULL)->tree = root;
  return root;
}

Branch *branch_add(Branch *parent, const char *format, ...) {
  Branch *child = new_branch(parent->document);
  FORMAT_ARGUMENTS(child->text, parent->document, format);
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  return child;
}

static void draw_children(Buffer *out, const Branch *parent, Buffer *margin) {
  size_t length = margin->length;
  for (const Branch *child = parent->first; child; child = child->next) {
    buffer_format(out, "%s%s%s\n", buffer_string(margin), child->next ? "├─ " : "└─ ", child->text);
    buffer_add(margin, child->next ? "│  " : "   ");
    draw_children(out, child, margin);
    buffer_truncate(margin, length);
  }
}

void branch_draw(Buffer *out, const Branch *root) {
  Buffer margin = {0};
  buffer_format(out, "%s\n", root->text);
  draw_children(out, root, &margin);
  buffer_free(&margin);
}

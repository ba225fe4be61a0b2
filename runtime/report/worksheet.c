/* A document with its answers taken out. Every blank in a column is alike, so that its length tells nothing.
 */
#include "runtime/report/document.h"

#include "support/utf8.h"

enum { SHORT_ANSWER = 6, LONG_ANSWER = 16 }; /* in characters */

void table_answer(Table *table) {
  ARRAY_LAST(&table->cells).is_answer = table->document->is_worksheet;
}

void document_answer(Document *document) {
  document_answers_from(document, document->blocks.count - 1);
}

void document_answers_from(Document *document, size_t first) {
  for (size_t i = first; i < document->blocks.count; i++) document->blocks.items[i].is_answer = true;
}

const char *document_fill_in(const Document *document, const char *answer) {
  return document->is_worksheet ? DOCUMENT_BLANK : answer;
}

static void blank_column(Table *table, size_t column) {
  size_t width = table_column_width(table, column, SIZE_MAX);
  const char *blank = width > LONG_ANSWER    ? DOCUMENT_BLANK DOCUMENT_BLANK
                      : width > SHORT_ANSWER ? DOCUMENT_BLANK
                                             : "____";
  ARRAY_EACH (row, &table->rows) {
    if (column >= row->cell_count) continue;
    TableCell *cell = &table->cells.items[row->first_cell + column];
    cell->marked = false;
    if (cell->is_answer) cell->text = blank;
  }
}

static void blank_tree(DocumentTree *node) {
  for (; node; node = node->next) {
    node->rejected = false;
    if (node->value) node->value = "____";
    blank_tree(node->first);
  }
}

static bool introduces_next(const DocumentBlock *block) {
  return block->kind == BLOCK_PARAGRAPH && *block->text && block->text[strlen(block->text) - 1] == ':';
}

void document_remove_answers(Document *document) {
  if (!document->is_worksheet) return;
  size_t kept = 0;
  for (size_t i = 0; i < document->blocks.count; i++) {
    DocumentBlock *block = &document->blocks.items[i];
    for (size_t column = 0; block->table && column < block->table->columns.count; column++)
      blank_column(block->table, column);
    blank_tree(block->tree);
    if (block->is_answer || (introduces_next(block) && i + 1 < document->blocks.count && block[1].is_answer))
      continue;
    document->blocks.items[kept++] = *block;
  }
  document->blocks.count = kept;
}

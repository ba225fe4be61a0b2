/* A table for a terminal. One that is too wide is folded into panels, each of which repeats the columns that
   name the rows. A column that is too wide even so has its cells wrapped. */
#include "runtime/render/text.h"

enum {
  WIDEST_COLUMN = 120, /* where nothing wraps, a wider cell sticks out rather than pad every row */
  LEAST_WRAPPED = 24,  /* a last column of words wraps into so much room, rather than start a panel */
  PICTURE_GAP = 3,
};

typedef struct TextColumn {
  size_t width;
  size_t decimals;  /* of a column of decimals, the most bytes from a point on; else 0 */
  bool has_marks;   /* the column then has a place for the "*", after its width */
  const char *rest; /* of its cell in this row */
} TextColumn;

typedef struct TextTable {
  TextWriter *writer;
  const Table *table;
  TextColumn *columns;
  size_t indent, width;
  bool wraps;
  size_t keys, first, end; /* the panel has the columns before `keys`, and those from `first` up to `end` */
} TextTable;

/* ---- Measures ---- */

/* Decimals are lined up at their points. */
static TextColumn measure(const TextTable *layout, size_t index) {
  const Table *table = layout->table;
  TextColumn column = {.width = table_column_width(table, index, layout->wraps ? SIZE_MAX : WIDEST_COLUMN),
                       .decimals = table_column_decimals(table, index)};
  ARRAY_EACH (row, &table->rows) {
    if (row->is_gap) continue;
    TableCell cell = table_cell_at(table, row, index);
    column.has_marks |= cell.marked;
    size_t lined_up =
        column.decimals ? text_width(cell.text) - table_decimals(cell.text) + column.decimals : 0;
    if (lined_up > column.width) column.width = lined_up;
  }
  return column;
}

/* The first column of a panel inherits the rules of those that are left out before it. */
static const char *separator_before(const TextTable *layout, size_t index) {
  size_t first = layout->first;
  bool is_ruled = layout->table->columns.items[index].ruled;
  for (size_t i = layout->keys; index == first && i < first; i++)
    is_ruled |= layout->table->columns.items[i].ruled;
  return !index ? "" : is_ruled ? " │ " : "  ";
}

static bool is_shown(const TextTable *layout, size_t index) {
  return index < layout->keys || (index >= layout->first && index < layout->end);
}

/* Narrows the column to at most so much room, and gives the room that it takes. */
static size_t fit_within(TextTable *layout, size_t index, size_t room) {
  TextColumn *column = &layout->columns[index];
  size_t margins = text_width(separator_before(layout, index)) + column->has_marks;
  if (column->width + margins > room) {
    column->width = room > margins + 2 ? room - margins : 2;
    column->decimals = 0;
  }
  return column->width + margins;
}

static size_t room_for(const TextTable *layout, size_t index) {
  return text_width(separator_before(layout, index)) + layout->columns[index].width +
         layout->columns[index].has_marks;
}

/* ---- Lines ---- */

static void put_rule(const TextTable *layout) {
  text_pad(layout->writer, layout->indent);
  for (size_t i = 0; i < layout->table->columns.count; i++) {
    if (!is_shown(layout, i)) continue;
    if (i) buffer_add(layout->writer->out, strstr(separator_before(layout, i), "│") ? "─┼─" : "──");
    buffer_repeat(layout->writer->out, "─", layout->columns[i].width + layout->columns[i].has_marks);
  }
  text_end_line(layout->writer);
}

/* The next line of a cell. `row` is NULL for the headers. */
static void put_cell(const TextTable *layout, const TableRow *row, size_t index) {
  TextWriter *writer = layout->writer;
  TextColumn *column = &layout->columns[index];
  const char *text = column->rest, *separator = separator_before(layout, index);
  bool wraps = layout->wraps && text_width(text) > column->width;
  size_t length = wraps ? text_take_line(writer, &column->rest, column->width) : strlen(text);
  if (!wraps) column->rest += length;
  bool marked = row && table_cell_at(layout->table, row, index).marked;
  size_t width = utf8_width(text, length), spare = column->width > width ? column->width - width : 0;
  size_t after = layout->table->columns.items[index].align == ALIGN_LEFT ? spare
                 : row && column->decimals ? column->decimals - table_decimals(text)
                                           : 0;
  text_put(writer, NULL, separator, strlen(separator));
  text_pad(writer, spare - after);
  text_put(writer, !row ? BOLD : marked ? MARKED : NULL, text, length);
  marked &= length && !*column->rest;
  text_put(writer, marked ? MARKED : NULL, marked ? "*" : " ", column->has_marks);
  text_pad(writer, after);
}

/* Leaves the last line open. */
static void put_cells(const TextTable *layout, const TableRow *row) {
  const Table *table = layout->table;
  for (size_t i = 0; i < table->columns.count; i++)
    layout->columns[i].rest = !is_shown(layout, i) ? ""
                              : row                ? table_cell_at(table, row, i).text
                                                   : table->columns.items[i].header;
  for (bool goes_on = true; goes_on;) {
    goes_on = false;
    text_pad(layout->writer, layout->indent);
    for (size_t i = 0; i < table->columns.count; i++) {
      if (is_shown(layout, i)) put_cell(layout, row, i);
      goes_on |= *layout->columns[i].rest != '\0';
    }
    if (goes_on) text_end_line(layout->writer);
  }
}

static bool is_tall(const TableRow *row) {
  return row->picture && strchr(row->picture->lines, '\n');
}

/* The pictures go with the last panel: beside the rows if all of them fit there, and else below each. */
static void put_panel(const TextTable *layout, size_t used) {
  TextWriter *writer = layout->writer;
  const Table *table = layout->table;
  bool is_beside = true, is_last = layout->end == table->columns.count;
  ARRAY_EACH (row, &table->rows)
    is_beside &= !row->picture || used + PICTURE_GAP + lines_width(row->picture->lines) <= layout->width;
  if (table_has_headers(table)) {
    put_cells(layout, NULL);
    text_end_line(writer);
  }
  ARRAY_EACH (row, &table->rows) {
    if (is_last && row > table->rows.items && (is_tall(row) || is_tall(row - 1))) text_end_line(writer);
    if (row->ruled) put_rule(layout);
    if (row->is_gap) {
      text_pad(writer, layout->indent);
      text_put_wrapped(writer, FAINT, table_cell_at(table, row, 0).text, layout->indent);
      continue;
    }
    put_cells(layout, row);
    if (is_last && row->picture && !is_beside) text_end_line(writer);
    size_t indent = is_beside ? used + PICTURE_GAP : 2 * layout->indent;
    text_pad(writer, is_beside ? PICTURE_GAP : indent);
    text_put_drawing(writer, is_last && row->picture ? row->picture->lines : "", indent);
  }
}

/* ---- Panels ---- */

/* Fits the columns that name the rows into at most half the width unless the whole table fits. Gives how
 * many. */
static size_t fit_keys(TextTable *layout, size_t *used) {
  const Table *table = layout->table;
  size_t keys = 1, whole = layout->indent, all_keys = 0;
  while (keys < table->columns.count && !table->columns.items[keys].ruled) keys++;
  for (size_t i = 0; i < table->columns.count; i++) {
    whole += room_for(layout, i);
    if (i + 1 == keys) all_keys = whole;
  }
  if (keys == table->columns.count || all_keys > layout->width / 2) keys = 1;
  size_t room = whole <= layout->width || table->columns.count == 1 ? layout->width : layout->width / 2;
  for (size_t i = 0; i < keys; i++) *used += fit_within(layout, i, room - *used);
  return keys;
}

/* A panel ends at a rule if one is near, so that the columns behind that
   stay together. */
static size_t panel_end(const TextTable *layout, size_t room) {
  const Table *table = layout->table;
  size_t first = layout->first, end = first;
  for (; end < table->columns.count; end++) {
    bool is_last_of_words = end + 1 == table->columns.count && table->columns.items[end].align == ALIGN_LEFT;
    size_t needed = room_for(layout, end);
    if (end > first && needed > room && !(is_last_of_words && room >= LEAST_WRAPPED)) break;
    room -= needed < room ? needed : room;
  }
  bool splits_group = end < table->columns.count && end > first + 1 && table->columns.items[end - 1].ruled;
  return end - splits_group;
}

void text_put_table(TextWriter *writer, const Table *table) {
  size_t count = table->columns.count;
  bool wraps = writer->is_strict || !table->flush;
  TextTable layout = {writer,
                      table,
                      memory_new(count, sizeof(TextColumn)),
                      table->flush ? 0 : 2,
                      wraps ? writer->width : SIZE_MAX,
                      .wraps = wraps};
  for (size_t i = 0; i < count; i++) layout.columns[i] = measure(&layout, i);
  size_t key_room = layout.indent;
  layout.end = layout.keys = count ? fit_keys(&layout, &key_room) : 0;
  do {
    layout.first = layout.end;
    layout.end = panel_end(&layout, layout.width - key_room);
    size_t used = key_room;
    for (size_t i = layout.first; i < layout.end; i++) used += fit_within(&layout, i, layout.width - used);
    if (layout.first > layout.keys) text_end_line(writer);
    put_panel(&layout, used);
  } while (layout.end < count);
  free(layout.columns);
}

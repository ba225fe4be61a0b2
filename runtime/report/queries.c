/* What `print`, `table` and `grid` show, and `solve` of a picture. */
#include "runtime/report/report.h"

#include <string.h>

#include "lang/passes/passes.h"
#include "runtime/value/text.h"
#include "runtime/value/value.h"

/* Gives its text, which lasts until `text` changes, or NULL on an error. */
static const char *print_value(Machine *machine, Span span, Value value, Buffer *text) {
  buffer_truncate(text, 0);
  bool is_whole = value_print_within(text, value, LIMIT_PRINTED_BYTES, machine->digits, machine->budget);
  if (!machine_spend(machine, span, 1)) return NULL;
  if (is_whole) return buffer_string(text);
  machine_fail(machine, span, "this is too long to print: it would take more than %d MB",
               LIMIT_PRINTED_BYTES >> 20);
  machine_help(machine, "print a part of it, as in `xs[1..10]`, or its length, `len(xs)`");
  return NULL;
}

/* An estimate is shown as a decimal, since a fraction would look exact. */
static const char *print_cell(Machine *machine, const IrQuery *query, const Values *cells, size_t index,
                              Buffer *text) {
  IrExpr *expr = query->exprs[index % query->expr_count];
  Value value = cells->items[index];
  NumberStyle style = machine->digits;
  const char *printed = print_value(machine, expr->span, value, text);
  if (!printed || !strchr(printed, '/') || !rests_on_within(machine->program, expr)) return printed;
  machine->digits.decimals = true;
  printed = print_value(machine, expr->span, value, text);
  machine->digits = style;
  return printed;
}

bool report_print(Machine *machine, const IrQuery *query, const Values *cells, bool as_row,
                  Document *document) {
  Buffer text = {0}, line = {0};
  json_text(document->fields, "kind", "values");
  Json *values = json_array(document->fields, "values");
  Table *table = as_row ? document_table(document) : NULL;
  if (table) {
    table->flush = true;
    table_row(table);
  }
  const char *cell = "";
  for (size_t i = 0; i < cells->count && (cell = print_cell(machine, query, cells, i, &text)); i++) {
    buffer_format(&line, "%s%s", i ? " " : "", cell);
    json_text(values, NULL, cell);
    if (!table) continue;
    table_column(table, ALIGN_LEFT, "");
    table_cell(table, "%s", cell);
  }
  json_text(document->fields, "value", buffer_string(&line));
  if (!table) document_verbatim(document, buffer_string(&line));
  buffer_free(&text);
  buffer_free(&line);
  return cell;
}

static const char *source_of(Machine *machine, const IrQuery *query, size_t index) {
  return machine_quote_up_to(machine, query->exprs[index % query->expr_count]->span, SIZE_MAX);
}

/* Whether the cell's expression is just its value, as a label in quotes is. */
static bool is_literal(Machine *machine, const IrQuery *query, const Values *cells, size_t index) {
  const char *source = source_of(machine, query, index), *end = source + 1;
  if (*source != '"') return value_is_number(cells->items[index]) && !source[strspn(source, "-0123456789.")];
  for (; *end && *end != '"'; end++) end += *end == '\\';
  return *end && !end[1];
}

void report_name_printed(Machine *machine, const IrQuery *query, const Values *cells, Document *document) {
  bool has_words = false;
  for (size_t i = 0; i < cells->count; i++) has_words |= is_literal(machine, query, cells, i);
  Buffer lines = {0};
  const Json *value = json_member(document->fields, "values")->first;
  for (size_t i = 0; i < cells->count; i++, value = value->next) {
    if (i) buffer_add_char(&lines, has_words ? ' ' : '\n');
    if (!has_words) buffer_format(&lines, "%s = ", source_of(machine, query, i));
    buffer_add(&lines,
               is_literal(machine, query, cells, i) ? value->text : document_fill_in(document, value->text));
  }
  ARRAY_LAST(&document->blocks) = (DocumentBlock){BLOCK_VERBATIM, .text = document_take(document, &lines)};
}

/* A loop's variable, or a tuple of them, says what a row is about. */
static bool names_rows(const IrExpr *expr) {
  for (uint32_t i = 0; expr->op == IR_TUPLE && i < expr->operand_count; i++)
    if (!names_rows(expr->operands[i])) return false;
  return expr->op == IR_TUPLE || expr->op == IR_LOCAL;
}

static Align alignment_of(const Values *cells, size_t column, size_t columns) {
  for (size_t i = column; i < cells->count; i += columns)
    if (!value_is_number(cells->items[i])) return ALIGN_LEFT;
  return ALIGN_RIGHT;
}

bool report_table(Machine *machine, const IrQuery *query, const Values *cells, bool json,
                  Document *document) {
  size_t columns = query->expr_count;
  Table *table = document_table(document);
  table->flush = true;
  json_text(document->fields, "kind", "table");
  Json *headers = json_array(document->fields, "columns"), *rows = json_array(document->fields, "rows");
  bool computes = false; /* if it does not, the answer is which rows there are */
  for (size_t i = 0; i < columns; i++) {
    const char *header = source_of(machine, query, i);
    computes |= !names_rows(query->exprs[i]);
    table_column(table, alignment_of(cells, i, columns), header);
    json_text(headers, NULL, header);
  }
  Buffer text = {0};
  Json *row = NULL;
  const char *cell = "";
  for (size_t i = 0; i < cells->count && (cell = print_cell(machine, query, cells, i, &text)); i++) {
    if (json) {
      if (i % columns == 0) row = json_array(rows, NULL);
      json_text(row, NULL, cell);
    } else {
      if (i % columns == 0) table_row(table);
      table_cell(table, "%s", cell);
      if (!computes || !names_rows(query->exprs[i % columns])) table_answer(table);
    }
  }
  buffer_free(&text);
  return cell;
}

/* ---- `grid` ---- */

enum { ROW_LABEL, COLUMN_LABEL, GRID_CELL, GRID_PARTS };

typedef struct TwoWayTable {
  Machine *machine;
  const IrQuery *query;
  const Values *cells;
  Pool labels[2];
  size_t *places; /* for each row and column, 1 + its index in `cells`, or 0 */
  Buffer text;
} TwoWayTable;

/* Labels come in the order in which the loops meet them. But if cells are left out, a later row may meet an
   earlier number, so numbers are then sorted. */
static void find_labels(TwoWayTable *grid) {
  const Values *cells = grid->cells;
  Pool *columns = &grid->labels[COLUMN_LABEL], sorted = {0};
  for (size_t i = 0; i < cells->count; i++)
    if (i % GRID_PARTS != GRID_CELL) pool_add(&grid->labels[i % GRID_PARTS], cells->items[i]);
  bool is_ragged = cells->count / GRID_PARTS < grid->labels[ROW_LABEL].values.count * columns->values.count;
  if (!is_ragged || alignment_of(cells, COLUMN_LABEL, GRID_PARTS) != ALIGN_RIGHT) return;
  value_sort(columns->values.items, columns->values.count);
  ARRAY_EACH (label, &columns->values) pool_add(&sorted, *label);
  pool_free(columns);
  *columns = sorted;
}

static const char *name_of(const TwoWayTable *grid, size_t part) {
  return machine_quote_up_to(grid->machine, grid->query->exprs[part]->span, SIZE_MAX);
}

static bool add_grid_columns(TwoWayTable *grid, Table *table, Json *labels) {
  Align align = alignment_of(grid->cells, GRID_CELL, GRID_PARTS);
  table_column(
      table, alignment_of(grid->cells, ROW_LABEL, GRID_PARTS),
      document_format(table->document, "%s \\ %s", name_of(grid, ROW_LABEL), name_of(grid, COLUMN_LABEL)));
  ARRAY_EACH (label, &grid->labels[COLUMN_LABEL].values) {
    const char *text = print_value(grid->machine, grid->query->span, *label, &grid->text);
    if (!text) return false;
    json_text(labels, NULL, text);
    table_column(table, align, text);
    if (table->columns.count == 2) table_rule_column(table);
  }
  return true;
}

/* To the table, or else to the JSON's labels and cells. */
static bool add_grid_row(TwoWayTable *grid, size_t row, Table *table, Json *labels, Json *rows) {
  size_t width = grid->labels[COLUMN_LABEL].values.count;
  const char *text =
      print_value(grid->machine, grid->query->span, grid->labels[ROW_LABEL].values.items[row], &grid->text);
  if (!text) return false;
  Json *cells = table ? NULL : json_array(rows, NULL);
  if (table) table_text_row(table, text, NULL);
  if (table && !row) table_rule_row(table);
  if (!table) json_text(labels, NULL, text);
  for (const size_t *place = grid->places + row * width; width--; place++) {
    if (*place && !(text = print_cell(grid->machine, grid->query, grid->cells, *place - 1, &grid->text)))
      return false;
    if (table)
      table_cell(table, "%s", *place ? text : "");
    else
      json_text(cells, NULL, *place ? text : NULL);
    if (table && *place) table_answer(table);
  }
  return true;
}

static bool write_grid(TwoWayTable *grid, bool json, Document *document) {
  size_t height = grid->labels[ROW_LABEL].values.count, width = grid->labels[COLUMN_LABEL].values.count;
  if (!machine_allow_many(grid->machine, grid->query->span, (double)height * (double)width,
                          "`table` lists only the cells that there are"))
    return false;
  grid->places = memory_zeroed(height * width, sizeof *grid->places);
  for (size_t i = 0; i < grid->cells->count; i += GRID_PARTS) {
    const Value *pass = grid->cells->items + i;
    grid->places[pool_find(&grid->labels[ROW_LABEL], pass[ROW_LABEL]) * width +
                 pool_find(&grid->labels[COLUMN_LABEL], pass[COLUMN_LABEL])] = 1 + i + GRID_CELL;
  }
  Json *fields = document->fields;
  json_text(fields, "kind", "grid");
  json_text(fields, "expression", name_of(grid, GRID_CELL));
  json_text(fields, "row_name", name_of(grid, ROW_LABEL));
  json_text(fields, "column_name", name_of(grid, COLUMN_LABEL));
  Json *labels = json_array(fields, "row_labels"), *columns = json_array(fields, "columns"),
       *rows = json_array(fields, "rows");
  Table *table = document_table(document);
  table->flush = true;
  bool going = add_grid_columns(grid, table, columns);
  for (size_t row = 0; going && row < height; row++)
    going = add_grid_row(grid, row, json ? NULL : table, labels, rows);
  return going;
}

void report_name_grid(Machine *machine, const IrQuery *query, Document *document) {
  document_paragraph(document, "%s:", source_of(machine, query, GRID_CELL));
}

bool report_grid(Machine *machine, const IrQuery *query, const Values *cells, bool json, Document *document) {
  TwoWayTable grid = {machine, query, .cells = cells};
  find_labels(&grid);
  bool done = write_grid(&grid, json, document);
  pool_free(&grid.labels[ROW_LABEL]);
  pool_free(&grid.labels[COLUMN_LABEL]);
  free(grid.places);
  buffer_free(&grid.text);
  return done;
}

/* ---- Pictures ---- */

/* The (x, y) of the first comprehension of points that the expression is made of, or NULL. */
static const IrExpr *written_point(const IrProgram *program, const IrExpr *expr, size_t depth) {
  enum { DEEPEST = 6 };
  if (!expr || depth == DEEPEST) return NULL;
  if (expr->op == IR_CONSTANT)
    return written_point(program, program->constants[expr->index]->value.expr, depth + 1);
  if (expr->op == IR_LOOP && expr->operands[0]->op == IR_TUPLE && expr->operands[0]->operand_count == 2)
    return expr->operands[0];
  bool holds_points =
      expr->op == IR_LIST || expr->op == IR_LOOP || (expr->op == IR_BUILTIN && expr->builtin == BUILTIN_PLOT);
  const IrExpr *point = NULL;
  for (uint32_t i = 0; holds_points && !point && i < expr->operand_count; i++)
    point = written_point(program, expr->operands[i], depth + 1);
  return point;
}

static void add_points(Json *array, Value points) {
  for (size_t i = 0; i < collection_count(points); i++) {
    Value point = collection_flat(value_compound(points)->items[i]);
    json_values(array, NULL, value_compound(point)->items, 2);
    value_release(point);
  }
}

/* `line` is NULL if the table has no column for it. */
static void add_coordinates(Report *report, Table *table, Value points, const char *line) {
  Buffer text = {0};
  for (size_t i = 0; i < collection_count(points); i++) {
    table_row(table);
    for (size_t axis = 0; axis < 2; axis++) {
      Value coordinate = collection_at(value_compound(points)->items[i], axis);
      number_write_styled(&text, value_number(coordinate), report->machine->digits);
      table_cell(table, "%s", document_take(report->document, &text));
      value_release(coordinate);
    }
    if (line) table_cell(table, "%s", line);
  }
}

/* For a spreadsheet, which draws its own plots. */
static void write_coordinates(Report *report, Value points, Value lines, PlotStyle style) {
  Table *table = document_table(report->document);
  size_t count = collection_count(lines);
  table_column(table, ALIGN_RIGHT, style.x_name ? style.x_name : "x");
  table_column(table, ALIGN_RIGHT, style.y_name ? style.y_name : "y");
  if (count) table_column(table, ALIGN_RIGHT, "line");
  add_coordinates(report, table, points, count ? "" : NULL);
  for (size_t i = 0; i < count; i++)
    add_coordinates(report, table, value_compound(lines)->items[i],
                    document_format(report->document, "%zu", i + 1));
}

void report_drawing(Report *report, Value picture) {
  const IrProgram *program = report->machine->program;
  const Value *parts = value_compound(picture)->items;
  Json *fields = report->document->fields;
  json_text(fields, "kind", "picture");
  json_value(fields, "value", picture);
  if (value_small(parts[0]) != PICTURE_PLOT) {
    document_picture(report->document, picture, report->style);
    document_answer(report->document);
    return;
  }
  const IrExpr *point = NULL;
  for (const IrQuery *query = program->queries; query < program->queries + program->query_count; query++)
    if (span_covers(query->span, report->span)) point = written_point(program, query->exprs[0], 0);
  PlotStyle style = {.x_name = point ? machine_quote(report->machine, point->operands[0]->span) : NULL,
                     .y_name = point ? machine_quote(report->machine, point->operands[1]->span) : NULL,
                     .numbers = report->style,
                     .is_tall = true};
  size_t count = collection_count(parts[1]);
  add_points(json_array(fields, "points"), parts[1]);
  Json *lines = json_array(fields, "lines");
  for (size_t i = 0; i < collection_count(parts[2]); i++) {
    add_points(json_array(lines, NULL), value_compound(parts[2])->items[i]);
    count += collection_count(value_compound(parts[2])->items[i]);
  }
  if (session_settings(report->session)->format == ORMSC_CSV)
    write_coordinates(report, parts[1], parts[2], style);
  else if (count)
    document_plot(report->document, parts[1], parts[2], style, NULL);
  else
    document_paragraph(report->document, "The plot has no points.");
  document_answer(report->document);
}

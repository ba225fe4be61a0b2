/* The model's syntax tree, and the `let`s, `def`s and `param`s that its decisions use, directly or not. */
#include "runtime/report/equation/writer.h"

#include "runtime/value/text.h"

enum {
  MOST_NAMES = 200,
  LONGEST_PARAM = 120 /* bytes; a longer one is data, and is left to the model's file */
};

bool equation_mentions(const Node *node, const char *name) {
  if (!node) return false;
  NODES_EACH (item, node->items)
    if (equation_mentions(item, name)) return true;
  return node_is_name(node, name) || equation_mentions(node->first, name) ||
         equation_mentions(node->second, name) || equation_mentions(node->third, name);
}

const Node *equation_declaration(Nodes lines, const char *name) {
  NODES_EACH (line, lines) {
    bool declares = line->kind == NODE_LET || line->kind == NODE_DEF || line->kind == NODE_PARAM ||
                    line->kind == NODE_STATE;
    if (declares && equation_mentions(line->first, name)) return line;
  }
  return NULL;
}

/* ---- Parsing ---- */

/* A file has been compiled before, so only a value that the language cannot read back has problems. It gives
   no statements. */
static Nodes parse(FormulaWriter *writer, const Source *source, bool is_value) {
  Problems problems = {0};
  Syntax syntax = {writer->arena, writer->arena, .problems = &problems};
  Nodes nodes = is_value ? parse_after(&syntax, "print", source)->items : parse_file(&syntax, source);
  if (problems.error_count) nodes = (Nodes){0};
  Diagnostics found = {0};
  problems_finish(&problems, &found);
  diagnostics_free(&found);
  return nodes;
}

static Nodes statements_of(FormulaWriter *writer, const Source *source) {
  ARRAY_EACH (file, &writer->files)
    if (file->source == source) return file->statements;
  ARRAY_PUSH(&writer->files, {source, parse(writer, source, false)});
  return ARRAY_LAST(&writer->files).statements;
}

/* Borrowed; VALUE_NONE if it has not been needed. */
static Value param_value(const FormulaWriter *writer, const Node *line) {
  const IrProgram *program = writer->machine->program;
  for (size_t i = 0; i < writer->model->param_count; i++)
    if (span_covers(line->span, writer->model->params[i]->span))
      return position_key(writer->position)->params[i];
  for (size_t i = 0; i < program->constant_count; i++)
    if (program->constants[i]->is_param && span_covers(line->span, program->constants[i]->span))
      return writer->machine->cache.constants[i];
  return VALUE_NONE;
}

/* The value is printed and read back, as -D or the query may have replaced what the line says. */
static const Node *param_as_node(FormulaWriter *writer, const Node *line) {
  Value value = param_value(writer, line);
  if (value_is_none(value)) return NULL;
  Buffer text = {0};
  value_write_in_style(&text, value, LONGEST_PARAM, writer->style);
  const Node *node =
      text.length < LONGEST_PARAM
          ? parse(writer, source_new(writer->arena, "", NULL, text.bytes, text.length), true).head
          : NULL;
  buffer_free(&text);
  return node;
}

/* ---- Names ---- */

typedef struct NameSearch {
  FormulaWriter *writer;
  bool in_model;
  ARRAY(const Node *) patterns; /* that bind local names here */
} NameSearch;

/* In one of the author's other files. A standard module's names are left to the manual. */
static const Node *imported(FormulaWriter *writer, const char *name) {
  const IrProgram *program = writer->machine->program;
  for (size_t i = 0; i < (size_t)program->constant_count + program->function_count; i++) {
    bool is_constant = i < program->constant_count;
    const char *own =
        is_constant ? program->constants[i]->name : program->functions[i - program->constant_count]->name;
    Span span =
        is_constant ? program->constants[i]->span : program->functions[i - program->constant_count]->span;
    const Node *line = own && !strcmp(own, name) && span.source->folder
                           ? equation_declaration(statements_of(writer, span.source), name)
                           : NULL;
    if (line) return line;
  }
  return NULL;
}

static void note_name(NameSearch *search, const Node *name) {
  FormulaWriter *writer = search->writer;
  ARRAY_EACH (pattern, &search->patterns)
    if (equation_mentions(*pattern, name->text)) return;
  const Node *line = search->in_model ? equation_declaration(writer->rules->items, name->text) : NULL;
  bool in_model = line;
  if (!line) line = equation_declaration(statements_of(writer, name->span.source), name->text);
  if (!line) line = imported(writer, name->text);
  if (!line || line->kind == NODE_STATE) return;
  ARRAY_EACH (used, &writer->used)
    if (used->line == line) return;
  if (writer->used.count >= MOST_NAMES && !writer->full)
    writer->shortened = true;
  else
    ARRAY_PUSH(&writer->used,
               {line, line->kind == NODE_PARAM ? param_as_node(writer, line) : NULL, in_model});
}

static void search_in(NameSearch *search, const Node *node);

/* What they bind stays bound. */
static void search_items(NameSearch *search, Nodes items, bool are_parameters) {
  NODES_EACH (item, items) {
    if (!are_parameters && item->kind != NODE_FOR && item->kind != NODE_LET && !line_is_draw(item)) {
      search_in(search, item);
      continue;
    }
    search_in(search, item->second);
    ARRAY_PUSH(&search->patterns, item->first);
    search_in(search, item->third);
  }
}

static void search_in(NameSearch *search, const Node *node) {
  if (!node || node_is_wording(node)) return;
  if (node->kind == NODE_NAME) note_name(search, node);
  size_t outer = search->patterns.count;
  bool has_header = node->kind == NODE_DECISION || node->kind == NODE_DEF;
  bool has_clauses =
      node->kind == NODE_COMPREHENSION || node->kind == NODE_GENERATOR || node->kind >= NODE_PARAM;
  if (has_header) search_items(search, node->third->items, true);
  if (node->kind == NODE_TERMINAL) search_in(search, node->first);
  if (has_clauses) search_items(search, node->items, false);
  if (!has_header && node->kind != NODE_NAMED && node->kind != NODE_LET) search_in(search, node->first);
  if (node->kind != NODE_FIELD) search_in(search, node->second);
  if (!has_header) search_in(search, node->third);
  if (!has_clauses) search_items(search, node->items, false);
  search->patterns.count = outer;
}

void equation_find_names(FormulaWriter *writer) {
  NODES_EACH (statement, statements_of(writer, writer->model->span.source))
    if (span_covers(statement->span, writer->model->span)) writer->rules = statement;
  INVARIANT(writer->rules);
  NameSearch search = {writer, .in_model = true};
  NODES_EACH (line, writer->rules->items)
    if (line->kind == NODE_DECISION || line->kind == NODE_TERMINAL || line->kind == NODE_DISCOUNT)
      search_in(&search, line);
  for (size_t i = 0; i < writer->used.count; i++) {
    search.in_model = writer->used.items[i].in_model;
    if (writer->used.items[i].line->kind != NODE_PARAM) search_in(&search, writer->used.items[i].line);
  }
  ARRAY_FREE(&search.patterns);
}

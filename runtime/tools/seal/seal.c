/* Copies the statements that stay, and puts the parts together. Nothing tells where others stood, so the
   file is the same whatever the hidden tests are. */
#include "runtime/tools/seal/seal.h"

#include "lang/syntax/tree.h"

typedef struct Sealer {
  Records records;
  Uses uses;
  Arena arena;
  Buffer tests, tables;
  ARRAY(SealedHole) holes;
} Sealer;

static bool stays(const Sealer *sealer, const Node *statement) {
  if (statement->kind == NODE_TEST) return !nodes_count(statement->items, NODE_HIDDEN);
  ARRAY_EACH (name, &sealer->uses.kept)
    if (span_covers(statement->span, *name)) return true;
  return false;
}

/* Without comments. */
static void copy_text(Sealer *sealer, uint32_t start, uint32_t end) {
  const Analysis *analysis = sealer->records.analysis;
  ARRAY_EACH (comment, &analysis->comments) {
    if (comment->source != analysis->source || comment->start < start || comment->end > end) continue;
    buffer_add_bytes(&sealer->tests, analysis->source->text + start, comment->start - start);
    start = comment->end;
  }
  buffer_add_bytes(&sealer->tests, analysis->source->text + start, end - start);
}

/* Also declares its table. */
static const char *filling_of(Sealer *sealer, const Hole *hole) {
  size_t number = sealer->holes.count + 1, count = hole->variables.count;
  const char *table = hole->table.length ? hole->table.bytes : count ? ":" : "0";
  buffer_format(&sealer->tables, "let value%zu_ = %s%s%s\n", number, count ? "{\n" : "", table,
                count ? "}" : "");
  Buffer text = {0};
  buffer_format(&text, SEALED_ALIAS ".value%zu_", number);
  for (size_t i = 0; i < count; i++)
    buffer_format(&text, "%s%.*s%s", i ? ", " : "[[", SPAN_TEXT(hole->variables.items[i]->span),
                  i + 1 < count ? "" : "]]");
  const char *filling = arena_string(&sealer->arena, text.bytes, text.length);
  buffer_free(&text);
  return filling;
}

static void copy_statement(Sealer *sealer, Span statement) {
  uint32_t at = statement.start;
  ARRAY_EACH (hole, &sealer->uses.holes) {
    if (!span_covers(statement, hole->span) || hole->span.start < at) continue;
    copy_text(sealer, at, hole->span.start);
    uint32_t start = (uint32_t)sealer->tests.length;
    copy_text(sealer, hole->span.start, at = hole->span.end);
    SealedHole copied = {start, (uint32_t)sealer->tests.length, filling_of(sealer, hole)};
    ARRAY_PUSH(&sealer->holes, copied);
  }
  copy_text(sealer, at, statement.end);
  buffer_add(&sealer->tests, "\n");
}

static int compare_holes(const void *a, const void *b) {
  Span first = ((const Hole *)a)->span, second = ((const Hole *)b)->span;
  if (first.start != second.start) return first.start < second.start ? -1 : 1;
  return (first.end < second.end) - (first.end > second.end);
}

static void add_import(Sealer *sealer, const char *module, const char *alias) {
  Buffer line = {0};
  buffer_format(&line, "\nimport %s%s%s\n", module, alias ? " as " : "", alias ? alias : "");
  if (!strstr(sealer->tests.bytes, line.bytes)) buffer_add(&sealer->tests, line.bytes + 1);
  buffer_free(&line);
}

/* The standard modules that a statement uses, which it may also see through a file that does not stay. */
static void import_for(Sealer *sealer, Nodes statements, Span statement) {
  ARRAY_EACH (use, &sealer->records.analysis->uses) {
    if (!span_covers(statement, use->span) || !use->declaration || use->is_member) continue;
    Span declared = use->declaration->span;
    if (!declared.source->folder) add_import(sealer, declared.source->name, NULL);
    NODES_EACH (import, statements)
      if (import->kind == NODE_IMPORT && import->first->kind == NODE_NAME &&
          span_covers(import->span, declared))
        add_import(sealer, import->first->text, use->name);
  }
}

static void copy_tests(Sealer *sealer) {
  Problems problems = {0};
  Syntax syntax = {.texts = &sealer->arena, .trees = &sealer->arena, .problems = &problems};
  Nodes statements = parse_file(&syntax, sealer->records.analysis->source);
  Diagnostics told_already = {0};
  problems_finish(&problems, &told_already);
  diagnostics_free(&told_already);
  if (sealer->uses.holes.count)
    qsort(sealer->uses.holes.items, sealer->uses.holes.count, sizeof(Hole), compare_holes);
  buffer_add(&sealer->tests, "import \"records\" as " SEALED_ALIAS "\n");
  NODES_EACH (statement, statements)
    if (stays(sealer, statement)) import_for(sealer, statements, statement->span);
  NODES_EACH (statement, statements)
    if (stays(sealer, statement)) copy_statement(sealer, statement->span);
}

bool seal_write(Buffer *out, Machine *machine, const Analysis *analysis, const char *comment) {
  Sealer sealer = {.records = {.machine = machine, .analysis = analysis}};
  Buffer *records = &sealer.records.declarations;
  bool fine = uses_find(&sealer.uses, &sealer.records);
  if (fine) {
    copy_tests(&sealer);
    records_finish(&sealer.records);
    buffer_add(records, buffer_string(&sealer.tables));
    fine = records_allow(&sealer.records, records->length + sealer.tests.length);
  }
  if (fine)
    sealed_write(
        out, &(Sealed){sealer.tests.bytes, buffer_string(records), sealer.holes.items, sealer.holes.count},
        comment);
  records_free(&sealer.records);
  uses_free(&sealer.uses);
  arena_free(&sealer.arena);
  buffer_free(&sealer.tests);
  buffer_free(&sealer.tables);
  ARRAY_FREE(&sealer.holes);
  return fine;
}

#include "lang/analysis.h"

/* ---- Looking up ---- */

/* The first name that ends at the offset or after it, or NULL. */
static NameUse *first_use_from(const Analysis *analysis, uint32_t offset) {
  size_t low = 0, high = analysis->uses.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (analysis->uses.items[middle].span.end < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < analysis->uses.count ? &analysis->uses.items[low] : NULL;
}

const NameUse *analysis_use_at(const Analysis *analysis, Span span) {
  const NameUse *use = first_use_from(analysis, span.start + 1);
  return use && span_covers(span, use->span) ? use : NULL;
}

/* 0 if it is not visible there; else higher for a scope that is further in. */
static uint64_t depth_at(const Analysis *analysis, const Declaration *declaration, uint32_t offset) {
  Span place = {analysis->source, offset, offset}, scope = declaration->scope;
  if (span_covers(scope, place)) return 2 + (uint64_t)scope.start;
  ARRAY_EACH (import, &analysis->imports)
    if (span_covers(import->where, place) && span_covers(scope, import->scope) &&
        scope.start == import->scope.start && declaration->kind != SYMBOL_ALIAS)
      return 1 + (uint64_t)import->where.start;
  return 0;
}

/* Calls and values have separate names, but a model or a decision is both. */
static const Declaration *innermost(const Analysis *analysis, const char *name, bool is_called,
                                    uint32_t offset, bool only_recovered) {
  const Declaration *best = NULL;
  uint64_t best_depth = 1;
  for (const Declaration *each = dictionary_get(&analysis->by_name, name); each; each = each->namesake) {
    bool fits = each->kind == SYMBOL_MODEL || each->kind == SYMBOL_DECISION ||
                is_called == (each->kind == SYMBOL_FUNCTION);
    uint64_t depth = depth_at(analysis, each, offset);
    if (!fits || depth < best_depth || (only_recovered && !each->is_recovered)) continue;
    best = each;
    best_depth = depth;
  }
  return best;
}

Declarations analysis_visible_at(const Analysis *analysis, uint32_t offset) {
  Declarations visible = {0};
  ARRAY_EACH (each, &analysis->declarations)
    if (depth_at(analysis, *each, offset) &&
        innermost(analysis, (*each)->name, (*each)->kind == SYMBOL_FUNCTION, offset, false) == *each)
      ARRAY_PUSH(&visible, *each);
  return visible;
}

/* ---- Recording ---- */

void analysis_declare(Analysis *analysis, Declaration declaration) {
  if (!analysis) return;
  declaration.namesake = dictionary_get(&analysis->by_name, declaration.name);
  /* A model or a decision is entered in two symbol tables, but is one declaration. */
  if (declaration.namesake && span_covers(declaration.namesake->span, declaration.span)) return;
  ARRAY_EACH (gap, &analysis->gaps)
    if (gap->source == declaration.scope.source && gap->start == declaration.scope.end)
      declaration.scope.end = gap->end;
  Declaration *kept = arena_copy(&analysis->arena, &declaration, 1, sizeof declaration);
  dictionary_put(&analysis->by_name, &analysis->arena, kept->name, kept);
  ARRAY_PUSH(&analysis->declarations, kept);
  analysis_resolve(analysis, kept->span, kept->span);
}

void analysis_resolve(Analysis *analysis, Span use, Span target) {
  NameUse *found =
      analysis && use.source == analysis->source ? first_use_from(analysis, use.start + 1) : NULL;
  if (!found || !span_covers(use, found->span)) return;
  found->is_resolved = true;
  found->target = target;
}

/* What the checker did not find may still be declared in a broken statement, which it never saw. */
static const Declaration *declaration_of(const Analysis *analysis, const NameUse *use) {
  if (!use->target.source)
    return use->is_member ? NULL
                          : innermost(analysis, use->name, use->is_called, use->span.start, use->is_resolved);
  const Declaration *each = dictionary_get(&analysis->by_name, use->name);
  while (each && !span_covers(use->target, each->span)) each = each->namesake;
  return each;
}

void analysis_finish(Analysis *analysis, const Dictionary *functions) {
  if (!analysis) return;
  ARRAY_EACH (use, &analysis->uses) {
    use->declaration = declaration_of(analysis, use);
    bool exists =
        use->is_called
            ? dictionary_get(functions, use->name) != NULL
            : word_is_among(use->name, "Left Right up down pi stuck turn student bool int number list set");
    use->is_builtin = !use->declaration && !use->is_member && exists;
  }
}

void analysis_free(Analysis *analysis) {
  ARRAY_FREE(&analysis->comments);
  ARRAY_FREE(&analysis->uses);
  ARRAY_FREE(&analysis->declarations);
  ARRAY_FREE(&analysis->files);
  ARRAY_FREE(&analysis->imports);
  ARRAY_FREE(&analysis->gaps);
  arena_free(&analysis->arena);
  *analysis = (Analysis){0};
}

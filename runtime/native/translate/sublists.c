/* A state variable that is what is left of one list. It is packed as a set, and spelt out once in each state.
   A comprehension that filters it then takes a mask, as it does for a set. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/moves.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/tabulate.h"
#include "runtime/native/translate/term.h"

const Term *sublist_load(Translator *t, uint32_t variable, const char *digits) {
  const Compound *members = value_compound(t->shapes[variable]->universe);
  Shape element = {.kind = SHAPE_CHOICE, .cells = 1, .values = members->items, .count = members->count};
  const Shape *shape = shape_of_sequence(t, VALUE_LIST, 0, members->count, shape_new(t, element));
  const char *cells = emit_array(t, shape->cells), *length = emit_value(t, "0"), *rank = code_name(t);
  emit(t, "__builtin_memset(%s, 0, sizeof %s);", cells, cells);
  Loop loop =
      emit_loop(t, members->count, code(t, "i64 %s = 0; %s < %u; %s++", rank, rank, members->count, rank));
  const char *bit = emit_value(t, "%s",
                               code_of_lookup(t, rank, 0, t->layout->fields[variable].order, members->count)),
             *is_there = emit_value(t, "%s[(u64)%s / %d] >> (u64)%s %% %d & 1", digits, bit, LAYOUT_SET_BITS,
                                    bit, LAYOUT_SET_BITS);
  emit(t, "%s[1 + %s] = %s & -%s;", cells, length, bit, is_there);
  emit(t, "%s += %s;", length, is_there);
  emit_loop_end(t, loop);
  emit(t, "%s[0] = %s;", cells, length);
  return shape_load(t, shape, cells);
}

typedef struct SublistPacker {
  const Compound *members;
  const int64_t *ranks; /* by bit */
  const char *digits, *last_rank;
} SublistPacker;

static bool pack_element(Translator *t, const Element *element, void *context) {
  const SublistPacker *packer = context;
  const Term *listed = term_listed(t, element->term),
             *position = listed
                             ? term_position(t, listed, packer->members->items, packer->members->count, true)
                             : NULL;
  if (!position) return false;
  const char *bit = emit_value(t, "%s", position->code),
             *rank = emit_value(t, "%s", code_of_lookup(t, bit, 0, packer->ranks, packer->members->count));
  emit_decline_if(t, "%s <= %s", rank, packer->last_rank);
  emit(t, "%s = %s;", packer->last_rank, rank);
  emit(t, "%s[(u64)%s / %d] |= 1L << (u64)%s %% %d;", packer->digits, bit, LAYOUT_SET_BITS, bit,
       LAYOUT_SET_BITS);
  return true;
}

const Term *sublist_pack(Translator *t, uint32_t variable, const Term *list) {
  if (term_value_kind(list) != VALUE_LIST) return emit_untranslated(t);
  const Shape *set = t->shapes[variable];
  const Compound *members = value_compound(set->universe);
  int64_t *ranks = translator_new(t, members->count, sizeof *ranks);
  for (size_t i = 0; i < members->count; i++) ranks[t->layout->fields[variable].order[i]] = (int64_t)i;
  SublistPacker packer = {members, ranks, emit_array(t, set->cells), emit_value(t, "-1")};
  emit(t, "__builtin_memset(%s, 0, sizeof %s);", packer.digits, packer.digits);
  return iterate(t, list, pack_element, &packer) ? shape_load(t, set, packer.digits) : NULL;
}

const Term *sublist_filter(Translator *t, uint32_t variable, const char *digits, const IrExpr *expr) {
  if (!t->layout->fields[variable].order || expr->op != IR_LOOP || expr->reducer != IR_REDUCE_LIST ||
      !expr->clauses.count || expr->clauses.items->kind != IR_CLAUSE_FOR)
    return &TERM_UNHANDLED;
  const IrExpr *source = expr->clauses.items->expr;
  return source->op == IR_STATE && source->index == variable
             ? set_filter(t, expr, shape_load(t, t->shapes[variable], digits))
             : &TERM_UNHANDLED;
}

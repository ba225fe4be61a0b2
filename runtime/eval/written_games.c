#include "runtime/eval/written_games.h"

#include "runtime/eval/queries.h"
#include "runtime/eval/sum.h"
#include "runtime/value/text.h"

enum { MOST_TERMS = 100 };

static IrCode solved_code(const IrProgram *program, Span span) {
  IrCode code = {0};
  for (const IrQuery *query = program->queries; query < program->queries + program->query_count; query++)
    if (query->kind == IR_QUERY_SOLVE && query->exprs[0]->span.source == span.source &&
        query->exprs[0]->span.start == span.start)
      code = (IrCode){query->exprs[0], query->slot_count};
  while (code.expr && code.expr->op == IR_CONSTANT) code = program->constants[code.expr->index]->value;
  return code;
}

static bool evaluate_all(Machine *machine, IrCode code, IrExpr **exprs, uint32_t count, Values *values) {
  IrQuery query = {.kind = IR_QUERY_PRINT,
                   .exprs = exprs,
                   .expr_count = count,
                   .slot_count = code.slot_count,
                   .span = code.expr->span};
  return query_evaluate(machine, &query, values);
}

bool written_games_has_options(const Machine *machine, Span span) {
  const IrExpr *expr = solved_code(machine->program, span).expr;
  return expr && expr->op == IR_BUILTIN && expr->builtin == BUILTIN_GAME;
}

bool written_games_options(Machine *machine, Span span, GameList options[2]) {
  if (!written_games_has_options(machine, span)) return true;
  IrCode code = solved_code(machine->program, span);
  Values given = {0};
  bool fine = evaluate_all(machine, code, code.expr->operands, code.expr->operands[1] ? 2 : 1, &given);
  if (fine && given.count == 1) {
    Bytes text = text_bytes(&given.items[0]);
    game_read_options(machine->games, text.start, text.length, options);
  } else if (fine) {
    Call call = {machine, BUILTIN_GAME, given.items, given.count, span, code.expr};
    fine = games_gather_options(&call, 0, &options[SIDE_LEFT]) &&
           games_gather_options(&call, 1, &options[SIDE_RIGHT]);
  }
  values_free(&given);
  return fine && machine_check_games(machine, span);
}

/* ---- Sums ---- */

typedef struct Terms {
  IrExpr *exprs[MOST_TERMS];
  bool negated[MOST_TERMS];
  uint32_t count;
} Terms;

static bool is_sum(const IrExpr *expr) {
  return expr->op == IR_ADD || expr->op == IR_SUBTRACT;
}

static bool find_terms(const IrExpr *sum, bool negated, size_t depth, Terms *terms) {
  for (uint32_t i = 0; i < sum->operand_count; i++) {
    IrExpr *term = sum->operands[i];
    bool sign = negated != (i && sum->op == IR_SUBTRACT);
    if (terms->count == MOST_TERMS || depth == MOST_TERMS) return false;
    if (is_sum(term)) {
      if (!find_terms(term, sign, depth + 1, terms)) return false;
    } else {
      terms->exprs[terms->count] = term;
      terms->negated[terms->count++] = sign;
    }
  }
  return true;
}

/* A switch belongs with the number before it: 2 +- 1 is one part. */
static bool add_part(Machine *machine, const IrExpr *expr, Value term, bool negated, Values *parts) {
  Value part = negated ? sum_negate(machine, expr->span, term) : value_retain(term);
  if (value_is_none(part)) return false;
  bool is_switch = expr->op == IR_BUILTIN && expr->builtin == BUILTIN_SWITCH && !value_is_number(part);
  if (is_switch && parts->count && value_is_number(ARRAY_LAST(parts))) {
    Value number = ARRAY_POP(parts);
    value_replace(&part, games_arithmetic(machine, expr->span, IR_ADD, number, part));
    value_release(number);
  }
  ARRAY_PUSH(parts, part);
  return !value_is_none(part);
}

static bool are_games(const Values *terms) {
  bool only_numbers = true;
  ARRAY_EACH (term, terms) {
    if (!value_is_number(*term))
      only_numbers = false;
    else if (!game_is_dyadic(value_number(*term)))
      return false;
  }
  return !only_numbers;
}

Value written_games_sum(Machine *machine, Span span, Value game) {
  IrCode code = solved_code(machine->program, span);
  Terms terms = {0};
  if (value_has_positions(game) || !code.expr || !is_sum(code.expr) ||
      !find_terms(code.expr, false, 0, &terms))
    return value_retain(game);
  Values given = {0}, parts = {0};
  bool fine = evaluate_all(machine, code, terms.exprs, terms.count, &given),
       splits = fine && are_games(&given);
  for (uint32_t i = 0; splits && fine && i < terms.count; i++)
    fine = add_part(machine, terms.exprs[i], given.items[i], terms.negated[i], &parts);
  Value sum = !fine    ? VALUE_NONE
              : splits ? sum_of(machine, span, parts.items, parts.count)
                       : value_retain(game);
  values_free(&given);
  values_free(&parts);
  return sum;
}

/* The parts and the options of a game, as the program writes them. */
#include "runtime/eval/builtins/builtins.h"
#include "runtime/eval/games.h"
#include "runtime/eval/handlers.h"
#include "runtime/value/text.h"

/* Beyond these, an expression counts by its value alone. */
enum { MOST_PARTS = 100, MOST_EXPRESSIONS = 1000 };

typedef struct GameReader {
  Machine *machine;
  WrittenGame *written;
  size_t expressions;
  bool keeps_numbers; /* in 1 + 2 + *, each number is a part; beside positions, they are added up */
} GameReader;

static void drop_parts(WrittenGame *written, size_t first) {
  while (written->parts.count > first) {
    WrittenPart part = ARRAY_POP(&written->parts);
    value_release(part.game);
    ARRAY_FREE(&part.options[SIDE_LEFT]);
    ARRAY_FREE(&part.options[SIDE_RIGHT]);
  }
}

void written_game_free(WrittenGame *written) {
  drop_parts(written, 0);
  ARRAY_FREE(&written->parts);
}

Value written_game_sum(const WrittenGame *written, size_t index, Value replacement) {
  Value *terms = memory_new(written->parts.count, sizeof *terms);
  for (size_t i = 0; i < written->parts.count; i++) terms[i] = written->parts.items[i].game;
  if (!value_is_none(replacement)) terms[index] = replacement;
  Value sum = sum_join(terms, written->parts.count);
  free(terms);
  return sum;
}

/* ---- Single values ---- */

/* Takes the value, which may be VALUE_NONE. */
static bool add_value(GameReader *reader, Value value) {
  if (value_is_none(value)) return false;
  size_t count;
  const Value *parts = sum_parts(&value, &count);
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&reader->written->parts, {.game = value_retain(parts[i])});
  value_release(value);
  return true;
}

static bool is_among(const Game *game, const GameList *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (list->items[i] == game) return true;
  return false;
}

/* Keeps each option once, and compares them with the canonical ones. */
static void settle_options(GameStore *store, WrittenPart *part, const Game *form) {
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    GameList *options = &part->options[side];
    size_t kept = 0;
    ARRAY_EACH (option, options)
      if (!is_among(*option, options, kept)) options->items[kept++] = *option;
    options->count = kept;
    part->has_options |= kept > 0;
    part->differs |= kept != game_option_count(store, form, side);
    for (size_t i = 0; i < kept && !part->differs; i++)
      part->differs = !is_among(game_option(store, form, side, i), options, kept);
  }
  part->differs &= part->has_options;
}

static bool add_with_options(GameReader *reader, Frame *frame, const IrExpr *expr) {
  Machine *machine = reader->machine;
  Value arguments[2] = {0};
  if (!evaluate_each(frame, expr->operands, expr->operand_count, arguments)) return false;
  Call call = {machine, expr->builtin, arguments, expr->operand_count, expr->span, .expr = expr};
  ARRAY_PUSH(
      &reader->written->parts,
      {.game = builtin_game(&call), .has_options = !value_is_none(arguments[1]), .source = expr->span});
  WrittenPart *part = &ARRAY_LAST(&reader->written->parts);
  const Game *form = value_is_none(part->game) ? NULL : games_form(machine, expr->span, part->game);
  if (form && games_options(&call, part->options)) settle_options(machine->games, part, form);
  value_release_all(arguments, COUNT_OF(arguments));
  return machine_check_games(machine, expr->span) && !machine->error;
}

/* ---- Operators ---- */

static bool add_parts(GameReader *reader, Frame *frame, const IrExpr *expr);

static bool negate_parts(GameReader *reader, Span span, size_t first) {
  for (size_t i = first; i < reader->written->parts.count; i++) {
    WrittenPart *part = &reader->written->parts.items[i];
    value_replace(&part->game, sum_negate(reader->machine, span, part->game));
    if (value_is_none(part->game)) return false;
    part->is_negated = !part->is_negated;
    GameList lefts = part->options[SIDE_LEFT];
    part->options[SIDE_LEFT] = part->options[SIDE_RIGHT];
    part->options[SIDE_RIGHT] = lefts;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
      ARRAY_EACH (option, &part->options[side])
        if (!(*option = game_negate(reader->machine->games, *option))) break;
  }
  return machine_check_games(reader->machine, span);
}

static bool is_plain_number(const WrittenPart *part) {
  return value_is_number(part->game) && !part->has_options;
}

static bool are_plain_numbers(const WrittenGame *written, size_t first) {
  for (size_t i = first; i < written->parts.count; i++)
    if (!is_plain_number(&written->parts.items[i])) return false;
  return true;
}

/* A hot switch belongs with the number before it: 2 +- 1 is one part. */
static bool join_switch(GameReader *reader, const IrExpr *term, size_t first) {
  WrittenGame *written = reader->written;
  if (term->op != IR_BUILTIN || term->builtin != BUILTIN_SWITCH || written->parts.count < first + 2)
    return true;
  const WrittenPart *last = &ARRAY_LAST(&written->parts);
  if (last->differs || !is_plain_number(last - 1)) return true;
  Value joined = games_arithmetic(reader->machine, term->span, IR_ADD, last[-1].game, last->game);
  drop_parts(written, written->parts.count - 2);
  return add_value(reader, joined);
}

static bool add_terms(GameReader *reader, Frame *frame, const IrExpr *sum) {
  size_t start = reader->written->parts.count;
  for (uint32_t i = 0; i < sum->operand_count; i++) {
    size_t first = reader->written->parts.count;
    if (!add_parts(reader, frame, sum->operands[i])) return false;
    if (i && sum->op == IR_SUBTRACT && !negate_parts(reader, sum->span, first)) return false;
    if (!join_switch(reader, sum->operands[i], start)) return false;
  }
  return true;
}

/* A value's own notation, such as *3 or 2 * up, and what a question gives, are canonical forms. */
static bool is_canonical(const IrExpr *expr) {
  if (expr->op == IR_NEGATE) return is_canonical(expr->operands[0]);
  if (expr->op == IR_MULTIPLY) return is_canonical(expr->operands[1]);
  return expr->op == IR_INTEGER || expr->op == IR_LITERAL || expr->op == IR_DIVIDE ||
         (expr->op == IR_BUILTIN && (expr->builtin == BUILTIN_STAR || expr->builtin == BUILTIN_UP ||
                                     expr->builtin >= BUILTIN_FIRST_QUESTION));
}

static bool add_by_value(GameReader *reader, Frame *frame, const IrExpr *expr) {
  size_t first = reader->written->parts.count;
  bool fine = add_value(reader, evaluate(frame, expr));
  for (size_t i = first; i < reader->written->parts.count; i++)
    reader->written->is_incomplete |=
        value_kind(reader->written->parts.items[i].game) == VALUE_GAME && !is_canonical(expr);
  return fine;
}

static bool add_multiple(GameReader *reader, Frame *frame, const IrExpr *expr) {
  Value factors[2];
  if (expr->operand_count != 2 || is_canonical(expr)) return add_by_value(reader, frame, expr);
  if (!evaluate_each(frame, expr->operands, 2, factors)) return false;
  size_t game = value_is_small(factors[0]), first = reader->written->parts.count;
  int64_t times = value_is_small(factors[!game]) ? value_small(factors[!game]) : INT64_MAX;
  value_release_all(factors, 2);
  if (llabs(times) > MOST_PARTS) return add_by_value(reader, frame, expr);
  for (int64_t i = llabs(times); i; i--)
    if (!add_parts(reader, frame, expr->operands[game])) return false;
  return times > 0 || negate_parts(reader, expr->span, first);
}

/* ---- Names and calls ---- */

/* `call` is NULL for code without arguments. */
static bool add_code(GameReader *reader, IrCode code, Frame *caller, const IrExpr *call) {
  FRAME_OPEN(frame, reader->machine, NULL, code.slot_count);
  bool fine = (!call || call_bind_arguments(caller, &frame, call)) && add_parts(reader, &frame, code.expr);
  frame_close(&frame, code.slot_count);
  return fine;
}

static bool add_constant(GameReader *reader, const IrExpr *name) {
  size_t first = reader->written->parts.count;
  if (!add_code(reader, reader->machine->program->constants[name->index]->value, NULL, NULL)) return false;
  if (reader->written->parts.count != first + 1) return true;
  WrittenPart *part = &ARRAY_LAST(&reader->written->parts);
  part->source = name->span;
  part->is_named = true;
  part->is_negated = false;
  return true;
}

/* Element `index`, from 0, of a list or a tuple that is written out, here or in a constant. `whole` is the
   expression that takes it, in `frame`. */
static bool add_element(GameReader *reader, Frame *frame, const IrExpr *whole, uint64_t index) {
  IrCode code = {whole->operands[0], 0};
  while (code.expr->op == IR_CONSTANT) code = reader->machine->program->constants[code.expr->index]->value;
  const IrExpr *list = code.expr;
  if ((list->op != IR_LIST && list->op != IR_TUPLE) || index >= list->operand_count)
    return add_by_value(reader, frame, whole);
  code.expr = list->operands[index];
  return list == whole->operands[0] ? add_parts(reader, frame, code.expr)
                                    : add_code(reader, code, NULL, NULL);
}

static bool add_indexed(GameReader *reader, Frame *frame, const IrExpr *expr) {
  Value index = evaluate(frame, expr->operands[1]);
  uint64_t place =
      expr->operand_count == 2 && value_is_small(index) ? (uint64_t)value_small(index) - 1 : UINT64_MAX;
  value_release(index);
  return !value_is_none(index) && add_element(reader, frame, expr, place);
}

static bool add_by_operation(GameReader *reader, Frame *frame, const IrExpr *expr) {
  size_t first = reader->written->parts.count;
  switch (expr->op) {
  case IR_ADD:
  case IR_SUBTRACT: return add_terms(reader, frame, expr);
  case IR_NEGATE:
    return add_parts(reader, frame, expr->operands[0]) && negate_parts(reader, expr->span, first);
  case IR_MULTIPLY: return add_multiple(reader, frame, expr);
  case IR_CONSTANT: return add_constant(reader, expr);
  case IR_CALL: return add_code(reader, expr->function->body, frame, expr);
  case IR_INDEX: return add_indexed(reader, frame, expr);
  case IR_UNPACK: return add_element(reader, frame, expr, expr->index);
  case IR_LAZY: return add_parts(reader, frame, expr->definition);
  case IR_BLOCK: return clauses_bind(frame, expr->clauses) && add_parts(reader, frame, expr->operands[0]);
  case IR_IF: {
    Value holds = evaluate_condition(frame, expr->operands[0]);
    return !value_is_none(holds) && add_parts(reader, frame, expr->operands[value_is_true(holds) ? 1 : 2]);
  }
  default: break;
  }
  bool has_options =
      expr->op == IR_BUILTIN && (expr->builtin == BUILTIN_GAME || expr->builtin == BUILTIN_SWITCH);
  return has_options ? add_with_options(reader, frame, expr) : add_by_value(reader, frame, expr);
}

/* Arithmetic on numbers alone gives one number, and no sum of games. */
static bool add_parts(GameReader *reader, Frame *frame, const IrExpr *expr) {
  WrittenGame *written = reader->written;
  size_t first = written->parts.count;
  if (reader->expressions++ >= MOST_EXPRESSIONS) return add_by_value(reader, frame, expr);
  if (!add_by_operation(reader, frame, expr)) return false;
  bool stays_a_sum = reader->keeps_numbers && (expr->op == IR_ADD || expr->op == IR_SUBTRACT);
  if (written->parts.count <= first + 1) return true;
  if (written->parts.count <= MOST_PARTS && (stays_a_sum || !are_plain_numbers(written, first))) return true;
  drop_parts(written, first);
  return add_by_value(reader, frame, expr);
}

/* One of the query's expressions: a game to solve, or a comparison that is in no loop. */
static bool add_query(GameReader *reader, const IrQuery *query, IrExpr *expr) {
  if (query->kind == IR_QUERY_SOLVE) return add_code(reader, (IrCode){expr, query->slot_count}, NULL, NULL);
  bool compares =
      expr->op == IR_BUILTIN && (expr->builtin == BUILTIN_COMPARE || expr->builtin == BUILTIN_FUZZY);
  if (!compares || query->clauses.count) return true;
  if (!add_code(reader, (IrCode){expr->operands[0], query->slot_count}, NULL, NULL)) return false;
  size_t first = reader->written->parts.count;
  return add_code(reader, (IrCode){expr->operands[1], query->slot_count}, NULL, NULL) &&
         negate_parts(reader, expr->span, first);
}

bool written_game_read(Machine *machine, Span span, Value game, WrittenGame *written) {
  *written = (WrittenGame){0};
  GameReader reader = {machine, written, .keeps_numbers = !value_has_positions(game)};
  const IrProgram *program = machine->program;
  for (const IrQuery *query = program->queries; query < program->queries + program->query_count; query++)
    for (IrExpr **expr = query->exprs; expr < query->exprs + query->expr_count; expr++)
      if ((*expr)->span.source == span.source && (*expr)->span.start == span.start &&
          (query->kind == IR_QUERY_SOLVE || (*expr)->span.end == span.end) &&
          !add_query(&reader, query, *expr))
        return false;
  bool are_games = !are_plain_numbers(written, 0);
  ARRAY_EACH (part, &written->parts) are_games &= !value_is_non_dyadic(part->game);
  if (are_games) return true;
  drop_parts(written, 0);
  return add_value(&reader, value_retain(game));
}

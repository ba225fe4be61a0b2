/* A recorded model has one state, the number of a position, and a table with a row for each. A row is the
   list of the ending's amount, if play has ended, and then a trie for each decision (in a partizan game,
   Left's and then Right's):

     trie     [[the next argument's values], [a trie for each]]; after the last argument, [outcome] or []
     outcome  for a draw, [[probability, outcome], …]; after the last draw, [amount, where play goes on]

   The decisions have the reference's order and draws, since a counter-example depends on them. */
#include "runtime/tools/seal/seal.h"

#include "runtime/eval/evaluate.h"
#include "runtime/eval/games.h"
#include "runtime/model/moves.h"
#include "runtime/value/text.h"

/* All instances of a model that have one discount. */
typedef struct RecordedModel {
  const IrModel *model;
  Number discount; /* borrowed */
  size_t number;
  Pool positions;
  size_t explored;
  Buffer rows;
} RecordedModel;

static bool refuse(Records *records, const char *reason, const char *help) {
  machine_fail(records->machine, records->span, "this cannot be sealed: %s", reason);
  machine_help(records->machine, "%s, or make the test `hidden`", help);
  return false;
}

bool records_allow(Records *records, size_t bytes) {
  if (bytes <= (size_t)LIMIT_SEALED_MEGABYTES << 20) return true;
  machine_fail(records->machine, records->span, "this cannot be sealed: the records would pass %d MB",
               LIMIT_SEALED_MEGABYTES);
  machine_help(records->machine, "use smaller parameters or fewer cases, or make the test `hidden`");
  return false;
}

/* ---- Values ---- */

static RecordedModel *model_for(Records *records, Value position) {
  const IrModel *model = position_model(position);
  Number discount = model->discount.expr ? position_instance(position)->discount : NUMBER_ONE;
  ARRAY_EACH (known, &records->models)
    if ((*known)->model == model && number_equal((*known)->discount, discount)) return *known;
  RecordedModel *recorded = memory_zeroed(1, sizeof *recorded);
  *recorded = (RecordedModel){model, discount, .number = records->models.count + 1};
  ARRAY_PUSH(&records->models, recorded);
  return recorded;
}

/* From 1. */
static size_t number_of(Records *records, RecordedModel *recorded, Value position) {
  size_t before = recorded->positions.values.count, index = pool_add(&recorded->positions, position);
  records->position_count += index == before;
  return index + 1;
}

static bool write_position(Records *records, Buffer *out, Value position) {
  if (ir_has_secrets(position_model(position)))
    return refuse(records, "it is a position of a game with `sees`", "compare its `value` instead");
  RecordedModel *recorded = model_for(records, position);
  records->position_uses++;
  buffer_format(out, "Recorded%zu(%zu", recorded->number, number_of(records, recorded, position));
  if (recorded->model->kind == IR_MINIMAX) buffer_format(out, ", %s", player_name(minimax_mover(position)));
  buffer_add(out, ")");
  return true;
}

/* An enum is declared whole, since it is the same as the answer's only if they have the same members. */
static void declare_enum(Records *records, const IrMember *member) {
  ARRAY_EACH (known, &records->enums)
    if (*known == member->enum_index) return;
  ARRAY_PUSH(&records->enums, member->enum_index);
  const Declarations *all = &records->analysis->declarations;
  size_t at = 0;
  while (at < all->count && all->items[at]->name != member->name) at++;
  INVARIANT(at < all->count);
  buffer_format(&records->declarations, "enum Enum%zu_", records->enums.count);
  for (size_t first = at - member->ordinal, i = first; i < all->count && all->items[i]->kind == SYMBOL_MEMBER;
       i++)
    buffer_format(&records->declarations, "%s %s", i > first ? "," : " =", all->items[i]->name);
  buffer_add(&records->declarations, "\n");
}

static void note_decision(Records *records, Value decision) {
  ARRAY_EACH (known, &records->decisions)
    if (decision_name(*known) == decision_name(decision)) return;
  ARRAY_PUSH(&records->decisions, value_retain(decision));
}

static bool write_items(Records *records, Buffer *out, Value whole, const char *open, const char *between,
                        const char *close) {
  buffer_add(out, open);
  for (size_t i = 0, count = collection_count(whole); i < count; i++) {
    buffer_add(out, i ? between : "");
    Value item = collection_at(whole, i);
    bool fine = records_write(records, out, item);
    value_release(item);
    if (!fine) return false;
    if (!value_is_stored_as(whole, VALUE_MAP)) continue;
    buffer_add(out, ":");
    if (!records_write(records, out, map_value(whole, i))) return false;
  }
  buffer_add(out, close);
  return true;
}

static bool write_plainly(Records *records, Buffer *out, Value value) {
  return records_allow(records, value_write(out, value) ? out->length : SIZE_MAX);
}

static void write_range(Buffer *out, Value range) {
  Range parts = range_parts(range);
  Number last = range_last(range);
  const Number numbers[] = {parts.first, last, parts.step};
  static const char *const BEFORE[] = {"(", "..", " by "};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    buffer_add(out, BEFORE[i]);
    value_write(out, value_of_number(numbers[i]));
  }
  buffer_add(out, ")");
  number_release(last);
}

bool records_write(Records *records, Buffer *out, Value value) {
  stack_check();
  if (!records_allow(records, out->length)) return false;
  switch (value_kind(value)) {
  case VALUE_POLICY:
  case VALUE_PICTURE:
    return refuse(records, "it is a policy or a picture", "compare a number or a list that comes of it");
  case VALUE_GAME: { /* its notation is wider than the language's */
    buffer_add(out, "game(\"");
    bool fits = write_plainly(records, out, value);
    buffer_add(out, "\")");
    return fits;
  }
  case VALUE_POSITION: return write_position(records, out, value);
  case VALUE_MEMBER:
    if (!value_is_player(value)) declare_enum(records, value_member(value));
    return write_plainly(records, out, value);
  case VALUE_DECISION:
    note_decision(records, value);
    buffer_add(out, decision_name(value)->name);
    return !value_compound(value)->count || write_items(records, out, value, "(", ",", ")");
  case VALUE_NEGATIVE: return write_items(records, out, value, "-", "", "");
  case VALUE_SUM:
    return value_compound(value)->count ? write_items(records, out, value, "(", ")+(", ")")
                                        : write_plainly(records, out, value);
  case VALUE_MATRIX: return write_items(records, out, value, "matrix(", ",", ")");
  case VALUE_TUPLE:
    return write_items(records, out, value, "(", ",", collection_count(value) == 1 ? ",)" : ")");
  case VALUE_SET: return write_items(records, out, value, "{", ",", "}");
  case VALUE_MAP: return write_items(records, out, value, "{", ",", collection_count(value) ? "}" : ":}");
  case VALUE_LIST:
    if (value_is_stored_as(value, VALUE_LIST)) return write_items(records, out, value, "[", ",", "]");
    if (!collection_count(value)) return write_plainly(records, out, value);
    write_range(out, value);
    return true;
  default: return write_plainly(records, out, value);
  }
}

/* ---- Rows ---- */

static bool has_step(const IrDecision *decision, IrStepKind kind) {
  for (uint32_t i = 0; i < decision->step_count; i++)
    if (decision->steps[i].kind == kind) return true;
  return false;
}

static bool has_amounts(const IrModel *model) {
  return model->kind == IR_MINIMAX || (model->kind == IR_MODEL && model->objective.amount != IR_AMOUNT_STEPS);
}

typedef struct RowWriter {
  Records *records;
  RecordedModel *recorded;
  const Moves *moves;
  const IrDecision *decision;
  Buffer *out;
} RowWriter;

static bool write_leaf(const RowWriter *row, const Outcome *leaf) {
  Buffer *out = row->out;
  Value next = moves_position(row->moves, leaf);
  buffer_add(out, "[");
  value_write(out, value_of_number(has_amounts(row->recorded->model) ? leaf->amount : NUMBER_ZERO));
  if (has_step(row->decision, IR_STEP_BECOME)) {
    buffer_add(out, ",");
    if (!records_write(row->records, out, next)) return false;
  } else if (!has_step(row->decision, IR_STEP_FINISH)) {
    buffer_format(out, ",%zu", number_of(row->records, row->recorded, next));
    if (row->recorded->model->kind == IR_MINIMAX) buffer_format(out, ",%s", player_name(minimax_mover(next)));
  }
  buffer_add(out, "]");
  return true;
}

/* For the decision's draws from `step` on. One that the tree has left out gets a single branch. */
static bool write_outcome(const RowWriter *row, uint32_t step, const Outcome *outcome) {
  const IrDecision *decision = row->decision;
  while (step < decision->step_count && !step_is_draw(&decision->steps[step])) step++;
  if (step == decision->step_count) return write_leaf(row, outcome);
  bool draws =
      outcome->kind == (decision->steps[step].kind == IR_STEP_CHANCE ? OUTCOME_CHANCE : OUTCOME_ADVERSARY);
  const Outcome *first = outcome + draws;
  for (const Outcome *branch = first; branch < outcome + outcome->size; branch += branch->size) {
    buffer_add(row->out, branch == first ? "[[" : ",[");
    value_write(row->out, value_of_number(draws ? branch->probability : NUMBER_ONE));
    buffer_add(row->out, ",");
    if (!write_outcome(row, step + 1, branch)) return false;
    buffer_add(row->out, "]");
  }
  buffer_add(row->out, "]");
  return true;
}

static Value argument_of(const RowWriter *row, size_t move, uint32_t depth) {
  return value_compound(row->moves->decisions.items[move])->items[depth];
}

/* The end of the run of moves that have this one's argument. */
static size_t run_end(const RowWriter *row, size_t move, size_t end, uint32_t depth) {
  size_t next = move + 1;
  while (next < end && value_equal(argument_of(row, next, depth), argument_of(row, move, depth))) next++;
  return next;
}

/* The moves first .. end - 1 agree in their first `depth` arguments. */
static bool write_trie(const RowWriter *row, size_t first, size_t end, uint32_t depth) {
  bool fine = true;
  buffer_add(row->out, "[");
  if (depth == row->decision->argument_count) {
    fine = first == end || write_outcome(row, 0, moves_outcome(row->moves, first));
  } else {
    for (int half = 0; half < 2; half++) {
      buffer_add(row->out, half ? ",[" : "[");
      for (size_t move = first, next; fine && move < end; move = next) {
        next = run_end(row, move, end, depth);
        buffer_add(row->out, move > first ? "," : "");
        fine = half ? write_trie(row, move, next, depth + 1)
                    : records_write(row->records, row->out, argument_of(row, move, depth));
      }
      buffer_add(row->out, "]");
    }
  }
  buffer_add(row->out, "]");
  return fine;
}

static bool write_row(Records *records, RecordedModel *recorded, const Moves *moves) {
  const IrModel *model = recorded->model;
  const Expansion *tree = &moves->tree;
  RowWriter row = {records, recorded, moves, NULL, &recorded->rows};
  buffer_add(row.out, recorded->explored ? ",\n[[" : "[[");
  if (tree->terminal) value_write(row.out, value_of_number(tree->terminal_amount));
  buffer_add(row.out, "]");
  size_t move = 0;
  for (Player player = PLAYER_LEFT; player <= (model->kind == IR_PARTIZAN ? PLAYER_RIGHT : PLAYER_LEFT);
       player++)
    for (row.decision = model->decisions; row.decision < model->decisions + model->decision_count;
         row.decision++) {
      size_t first = move;
      while (move < tree->move_count && decision_name(moves->decisions.items[move]) == row.decision->name &&
             (model->kind != IR_PARTIZAN || tree->moves.items[move].player == player))
        move++;
      buffer_add(row.out, ",");
      if (!write_trie(&row, first, move, 0)) return false;
    }
  INVARIANT(move == tree->move_count);
  buffer_add(row.out, "]");
  return records_allow(records, row.out->length);
}

static bool allow_positions(Records *records) {
  if (records->position_count <= LIMIT_SEALED_POSITIONS) return true;
  machine_fail(records->machine, records->span,
               "this cannot be sealed: the tests reach more than %d positions", LIMIT_SEALED_POSITIONS);
  machine_help(records->machine, "use smaller parameters, compare values only, or make the test `hidden`");
  return false;
}

static RecordedModel *unfinished_model(const Records *records) {
  ARRAY_EACH (recorded, &records->models)
    if ((*recorded)->explored < (*recorded)->positions.values.count) return *recorded;
  return NULL;
}

bool records_explore(Records *records) {
  Moves moves = {0};
  bool fine = true;
  for (RecordedModel *recorded; fine && (recorded = unfinished_model(records)); recorded->explored++)
    fine = machine_spend(records->machine, records->span, 1) &&
           moves_list(records->machine, records->span, recorded->positions.values.items[recorded->explored],
                      &moves) &&
           write_row(records, recorded, &moves) && allow_positions(records);
  moves_free(&moves);
  return fine;
}

/* ---- Declarations. Their own names end in `_`, to keep clear of the reference's members and decisions ----
 */

static void write_amount(Buffer *out, const IrModel *model, const char *amount) {
  if (!has_amounts(model)) return;
  buffer_format(out, "    %s %s", model->objective.amount == IR_AMOUNT_COST ? "cost" : "reward", amount);
  if (model->objective.total != IR_TOTAL_SUM && model->objective.total != IR_TOTAL_AVERAGE) {
    buffer_format(out, " if %s != ", amount);
    value_write(out, value_of_number(model_neutral_amount(model)));
  }
  buffer_add(out, "\n");
}

/* The trie that follows so many arguments. */
static void write_descent(Buffer *out, const IrModel *model, size_t index, uint32_t depth) {
  buffer_repeat(out, "child_(", depth);
  buffer_format(out, "row_[%zu", index + 2);
  if (model->kind == IR_PARTIZAN)
    buffer_format(out, " + (if turn == Left then 0 else %u)", model->decision_count);
  buffer_add(out, "]");
  for (uint32_t i = 0; i < depth; i++) buffer_format(out, ", a%u_)", i + 1);
}

static void write_decision(Buffer *out, const IrModel *model, size_t index) {
  const IrDecision *decision = &model->decisions[index];
  buffer_format(out, "  decision %s", decision->name->name);
  for (uint32_t i = 0; i < decision->argument_count; i++) {
    buffer_format(out, "%sa%u_ in ", i ? ", " : "(", i + 1);
    write_descent(out, model, index, i);
    buffer_add(out, i + 1 < decision->argument_count ? "[1]" : "[1])");
  }
  buffer_add(out, " {\n    let found_ = ");
  write_descent(out, model, index, decision->argument_count);
  buffer_add(out, "\n    when len(found_) > 0\n");
  Buffer outcome = {0};
  buffer_add(&outcome, "found_[1]");
  for (uint32_t i = 0, draws = 0; i < decision->step_count; i++) {
    if (!step_is_draw(&decision->steps[i])) continue;
    bool by_chance = decision->steps[i].kind == IR_STEP_CHANCE;
    buffer_format(out, "    %s k%u_ in 1..len(%s)", by_chance ? "chance" : "adversary", ++draws,
                  outcome.bytes);
    if (by_chance) buffer_format(out, " with %s[k%u_][1]", outcome.bytes, draws);
    buffer_add(out, "\n");
    buffer_format(&outcome, "[k%u_][2]", draws);
  }
  buffer_format(out, "    let leaf_ = %s\n", outcome.bytes);
  buffer_free(&outcome);
  write_amount(out, model, "leaf_[1]");
  buffer_format(out, "    %s\n  }\n",
                has_step(decision, IR_STEP_BECOME)   ? "become leaf_[2]"
                : has_step(decision, IR_STEP_FINISH) ? "finish"
                : model->kind == IR_MINIMAX          ? "next (at_, turn) = (leaf_[2], leaf_[3])"
                                                     : "next at_ = leaf_[2]");
}

static void write_objective(Buffer *out, const RecordedModel *recorded) {
  static const char *const TOTALS[] = {[IR_TOTAL_SUM] = "",
                                       [IR_TOTAL_MAX] = "max ",
                                       [IR_TOTAL_MIN] = "min ",
                                       [IR_TOTAL_PRODUCT] = "product ",
                                       [IR_TOTAL_AVERAGE] = "average "};
  static const char *const AMOUNTS[] = {
      [IR_AMOUNT_STEPS] = "steps", [IR_AMOUNT_COST] = "cost", [IR_AMOUNT_REWARD] = "reward"};
  IrObjective objective = recorded->model->objective;
  buffer_format(out, "  %s %s%s\n", objective.maximize ? "maximize" : "minimize", TOTALS[objective.total],
                AMOUNTS[objective.amount]);
  if (!recorded->model->discount.expr) return;
  buffer_add(out, "  discount ");
  value_write(out, value_of_number(recorded->discount));
  buffer_add(out, "\n");
}

static void write_model(Buffer *out, const RecordedModel *recorded) {
  static const char *const KINDS[] = {[IR_MODEL] = "model",
                                      [IR_IMPARTIAL] = "impartial game",
                                      [IR_PARTIZAN] = "partizan game",
                                      [IR_MINIMAX] = "minimax game"};
  const IrModel *model = recorded->model;
  buffer_format(out, "%s Recorded%zu {\n  state at_: 1..%zu\n  let row_ = rows%zu_[at_]\n",
                KINDS[model->kind], recorded->number, recorded->explored, recorded->number);
  for (size_t i = 0; i < model->decision_count; i++) write_decision(out, model, i);
  if (model->terminal_count) {
    buffer_add(out, "  terminal len(row_[1]) > 0 {\n");
    write_amount(out, model, "row_[1][1]");
    buffer_add(out, "  }\n");
  }
  if (model->kind == IR_MODEL) write_objective(out, recorded);
  buffer_format(out, "%s}\nlet rows%zu_ = [\n%s]\n", model->misere ? "  misere\n" : "", recorded->number,
                buffer_string(&recorded->rows));
}

/* A decision can be written only if some model has it. */
static void declare_decision(Records *records, Value decision) {
  ARRAY_EACH (recorded, &records->models)
    if (model_decision((*recorded)->model, decision)) return;
  Buffer *out = &records->declarations;
  const char *name = decision_name(decision)->name;
  buffer_format(out, "impartial game Has_%s_ { decision %s", name, name);
  for (size_t i = 0, count = value_compound(decision)->count; i < count; i++)
    buffer_format(out, "%sa%zu_ in []%s", i ? ", " : "(", i + 1, i + 1 < count ? "" : ")");
  buffer_add(out, " { finish } }\n");
}

void records_finish(Records *records) {
  if (records->models.count)
    buffer_add(&records->declarations, "def child_(trie_, key_) = trie_[2][index(trie_[1], key_)]\n");
  ARRAY_EACH (recorded, &records->models) write_model(&records->declarations, *recorded);
  ARRAY_EACH (decision, &records->decisions) declare_decision(records, *decision);
}

void records_free(Records *records) {
  ARRAY_EACH (recorded, &records->models) {
    pool_free(&(*recorded)->positions);
    buffer_free(&(*recorded)->rows);
    free(*recorded);
  }
  ARRAY_FREE(&records->models);
  ARRAY_FREE(&records->enums);
  values_free(&records->decisions);
  buffer_free(&records->declarations);
}

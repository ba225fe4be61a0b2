#include "runtime/model/words.h"

#include <string.h>

#include "lang/passes/passes.h"
#include "runtime/eval/games.h"
#include "runtime/model/decisions.h"
#include "runtime/value/text.h"

/* ---- One line ---- */

typedef struct LineRun {
  const IrWording *line;
  Values *results;
} LineRun;

NumberStyle words_style(const Machine *machine, const IrModel *model) {
  NumberStyle style = machine->digits;
  style.decimals = rests_on_decimals(machine->program, model->span, machine->has_read_decimals);
  return style;
}

static bool print_word(const Frame *frame, Span span, Value value, Buffer *text) {
  Machine *machine = frame->machine;
  if (text->length) buffer_add_char(text, ' ');
  size_t start = text->length;
  bool is_whole = value_print_within(text, value, LIMIT_WORDS_BYTES, machine->digits, machine->budget);
  /* The style takes a search through the model, which only a fraction needs. */
  if (is_whole && strchr(buffer_string(text) + start, '/')) {
    buffer_truncate(text, start);
    is_whole = value_print_within(text, value, LIMIT_WORDS_BYTES, words_style(machine, frame->scope->model),
                                  machine->budget);
  }
  if (!machine_spend(machine, span, 1)) return false;
  /* Words stand in cells and on buttons, so they keep to one line. */
  for (size_t i = start; i < text->length; i++)
    if ((unsigned char)text->bytes[i] < ' ') text->bytes[i] = ' ';
  if (start && start == text->length) buffer_truncate(text, start - 1);
  if (is_whole && text->length <= LIMIT_WORDS_BYTES) return true;
  machine_fail(machine, span, "this is too long to show: a line's words may take %d bytes",
               LIMIT_WORDS_BYTES);
  machine_help(machine, "show a part of it, as in `xs[1..10]`, or put it in a `view`");
  return false;
}

/* A `pick` gives its values, and the other lines one text. */
static LoopControl run_pass(Frame *frame, void *context) {
  const LineRun *run = context;
  Buffer text = {0};
  bool ok = true;
  for (uint32_t i = 0; ok && i < run->line->expr_count; i++) {
    const IrExpr *expr = run->line->exprs[i];
    Value value = evaluate(frame, expr);
    ok = !value_is_none(value) && print_word(frame, expr->span, value, &text);
    if (ok && run->line->kind == IR_WORDING_PICK) {
      ARRAY_PUSH(run->results, value_retain(value));
      buffer_truncate(&text, 0);
    }
    value_release(value);
  }
  if (ok && text.length) ARRAY_PUSH(run->results, text_take(&text));
  buffer_free(&text);
  return ok && machine_allow_elements(frame->machine, run->line->span, (double)run->results->count)
             ? LOOP_CONTINUE
             : LOOP_ERROR;
}

static bool run_line(const Frame *block, const IrWording *line, Values *results) {
  FRAME_OPEN(frame, block->machine, block->scope, line->slot_count);
  for (uint32_t i = 0; i < line->shared_slots; i++) frame.slots[i] = value_retain(block->slots[i]);
  bool ok = clauses_run(&frame, line->clauses, run_pass, &(LineRun){line, results}) != LOOP_ERROR;
  frame_close(&frame, line->slot_count);
  return ok;
}

static bool run_lines(const Frame *block, IrWordings lines, IrWordingKind kind, Values *results) {
  for (uint32_t i = 0; i < lines.count; i++)
    if (lines.items[i].kind == kind && !run_line(block, &lines.items[i], results)) return false;
  return true;
}

/* ---- A move ---- */

/* A sink that makes no successors, and reads the walk's frame at each leaf. */
typedef struct Narrator {
  MoveSink sink;
  DecisionWalk walk;
  MoveWords *words;
  bool with_outcomes, is_named;
} Narrator;

static bool name_move(const DecisionWalk *walk, MoveWords *words) {
  Values texts = {0};
  Buffer label = {0};
  bool ok = run_lines(&walk->frame, walk->decision->wordings, IR_WORDING_LABEL, &texts) &&
            run_lines(&walk->frame, walk->decision->wordings, IR_WORDING_PICK, &words->picks);
  ARRAY_EACH (text, &texts) {
    if (label.length) buffer_add_char(&label, ' ');
    value_print(&label, *text);
  }
  if (label.length) words->label = text_take(&label);
  values_free(&texts);
  return ok;
}

static void add_drawn(MoveWords *words, size_t leaf, uint32_t draws, const IrPattern *pattern, Value value) {
  if (pattern->name) ARRAY_PUSH(&words->drawn, {leaf, draws, pattern->name, value_retain(value)});
  for (uint32_t i = 0; i < pattern->part_count; i++) {
    Value part = collection_at(value, i);
    add_drawn(words, leaf, draws, &pattern->parts[i], part);
    value_release(part);
  }
}

static bool tell_outcome(const DecisionWalk *walk, MoveWords *words) {
  size_t leaf = walk->sink->expansion->outcomes.count;
  uint32_t draws = 0;
  for (const IrStep *step = walk->decision->steps; step < walk->end; step++)
    if (step_is_draw(step))
      add_drawn(words, leaf, draws++, step->pattern, walk->frame.slots[step->clause.slot]);
  IrWordings lines = walk->decision->wordings;
  bool ok = true;
  for (uint32_t i = 0; ok && i < lines.count; i++) {
    Values texts = {0};
    ok = lines.items[i].kind != IR_WORDING_SAY || run_line(&walk->frame, &lines.items[i], &texts);
    ARRAY_EACH (text, &texts) ARRAY_PUSH(&words->said, {leaf, lines.items[i].draws_above, *text});
    ARRAY_FREE(&texts);
  }
  return ok;
}

/* False ends the walk: on an error, or because nothing more is wanted. */
static bool at_leaf(MoveSink *sink) {
  Narrator *narrator = (Narrator *)sink;
  if (!narrator->is_named && !name_move(&narrator->walk, narrator->words)) return false;
  narrator->is_named = true;
  return narrator->with_outcomes && tell_outcome(&narrator->walk, narrator->words);
}

static bool at_state(MoveSink *sink, const Scope *scope, const Value *next) {
  (void)scope;
  (void)next;
  return at_leaf(sink);
}

static bool at_position(MoveSink *sink, Value position) {
  (void)position;
  return at_leaf(sink);
}

static void note_failure(Machine *machine, const Scope *scope, NamedMove move, Value drawn) {
  Buffer detail = {0};
  buffer_format(&detail, ", in the words for the decision %s", machine_show(machine, move.decision));
  if (!value_is_none(drawn)) buffer_format(&detail, ", when nature draws %s", machine_show(machine, drawn));
  scope_note(machine, scope, detail.bytes);
  buffer_free(&detail);
}

static bool narrate(Machine *machine, NamedMove move, const IrDecision *decision, Narrator *narrator) {
  SCOPE_OPEN_AT(scope, move.position);
  if (scope.model->kind == IR_PARTIZAN) scope.state[scope.model->state_count] = value_of_player(move.player);
  Expansion tree = {0};
  narrator->sink =
      (MoveSink){&tree, .wanted = move.decision, .add_state = at_state, .add_position = at_position};
  DecisionWalk *walk = &narrator->walk;
  *walk =
      (DecisionWalk){.sink = &narrator->sink,
                     .decision = decision,
                     .end = decision->step_count ? decision->steps + decision->step_count : decision->steps,
                     .changes = changes_take(machine)};
  Value slots[decision->slot_count + 1];
  frame_open(&walk->frame, machine, &scope, slots, decision->slot_count);
  walk_steps(walk, decision->steps);
  if (machine->error)
    note_failure(machine, &scope, move, narrator->with_outcomes ? walk->failed_draw : VALUE_NONE);
  frame_close(&walk->frame, decision->slot_count);
  value_release(walk->failed_draw);
  value_release(walk->checked_map);
  changes_give_back(machine, walk->changes);
  expansion_free(&tree);
  scope_close(machine, &scope);
  return !machine->error;
}

/* The move as it is made in its own part of a sum. Gives NULL if that part is a bare game value. */
static const IrDecision *enter_part(NamedMove *move) {
  if (value_is_stored_as(move->position, VALUE_SUM) && value_kind(move->decision) == VALUE_TUPLE) {
    move->position = value_compound(move->position)->items[value_small(collection_at(move->decision, 0)) - 1];
    move->decision = collection_at(move->decision, 1);
    value_release(move->decision); /* the tuple keeps it alive */
  }
  if (value_is_stored_as(move->position, VALUE_NEGATIVE)) move->player = player_opponent(move->player);
  move->position = sum_unsigned_part(move->position);
  return value_is_stored_as(move->position, VALUE_POSITION) && value_kind(move->decision) == VALUE_DECISION
             ? model_decision(position_model(move->position), move->decision)
             : NULL;
}

static bool has_anything_to_tell(const IrDecision *decision, bool with_outcomes) {
  bool found = false;
  for (uint32_t i = 0; i < decision->wordings.count; i++)
    found |= with_outcomes || decision->wordings.items[i].kind != IR_WORDING_SAY;
  for (uint32_t i = 0; with_outcomes && i < decision->step_count; i++)
    found |= step_is_draw(&decision->steps[i]);
  return found;
}

bool words_of_move(Machine *machine, NamedMove move, bool with_outcomes, MoveWords *words) {
  *words = (MoveWords){0};
  if (machine->error) return false;
  const IrDecision *decision = enter_part(&move);
  if (!decision || !has_anything_to_tell(decision, with_outcomes)) return true;
  return evaluate_has_stack(machine, decision->span) &&
         narrate(machine, move, decision, &(Narrator){.words = words, .with_outcomes = with_outcomes});
}

void words_free(MoveWords *words) {
  value_release(words->label);
  values_free(&words->picks);
  ARRAY_EACH (saying, &words->said) value_release(saying->text);
  ARRAY_EACH (drawn, &words->drawn) value_release(drawn->value);
  ARRAY_FREE(&words->said);
  ARRAY_FREE(&words->drawn);
}

/* ---- A move without a label ---- */

static bool names_everything(const IrPattern *pattern) {
  for (uint32_t i = 0; i < pattern->part_count; i++)
    if (!names_everything(&pattern->parts[i])) return false;
  return pattern->name || pattern->part_count;
}

static void write_argument(Buffer *out, const IrPattern *pattern, Value value, size_t most,
                           NumberStyle style) {
  if (pattern->name) buffer_format(out, "%s = ", pattern->name);
  if (pattern->name || !names_everything(pattern)) {
    value_write_in_style(out, value, most, style);
    return;
  }
  for (uint32_t i = 0; i < pattern->part_count; i++) {
    Value part = collection_at(value, i);
    if (i) buffer_add(out, ", ");
    write_argument(out, &pattern->parts[i], part, most, style);
    value_release(part);
  }
}

void words_write_label(Buffer *out, NamedMove move, const MoveWords *words, size_t most, NumberStyle style) {
  const IrDecision *decision = enter_part(&move);
  if (!value_is_none(words->label)) {
    value_print(out, words->label);
    return;
  }
  if (!decision) {
    buffer_add(out, "to ");
    value_write_in_style(out, move.decision, most, style);
    return;
  }
  buffer_add(out, decision->name->name);
  for (uint32_t i = 0; i < decision->argument_count; i++) {
    buffer_add(out, i ? ", " : "(");
    write_argument(out, &decision->patterns[i], value_compound(move.decision)->items[i], most, style);
  }
  if (decision->argument_count) buffer_add_char(out, ')');
}

/* ---- A position ---- */

static bool tell_terminal(Machine *machine, Scope *scope, const IrTerminal *terminal, bool *holds,
                          Values *said) {
  FRAME_OPEN(frame, machine, scope, terminal->slot_count);
  Value truth = evaluate_condition(&frame, terminal->condition);
  bool ok = !value_is_none(truth);
  *holds = value_is_true(truth);
  for (uint32_t i = 0; ok && *holds && i < terminal->step_count; i++)
    if (terminal->steps[i].kind == IR_STEP_CLAUSE)
      ok = clause_run(&frame, &terminal->steps[i].clause) != LOOP_ERROR;
  ok = ok && (!*holds || run_lines(&frame, terminal->wordings, IR_WORDING_SAY, said));
  frame_close(&frame, terminal->slot_count);
  return ok;
}

static bool tell_ending(Machine *machine, Scope *scope, Values *said) {
  uint32_t count = scope->model->terminal_count;
  while (count && !scope->model->terminals[count - 1].wordings.count) count--;
  bool ok = true, holds = false;
  for (uint32_t i = 0; ok && !holds && i < count; i++)
    ok = tell_terminal(machine, scope, &scope->model->terminals[i], &holds, said);
  return ok;
}

static bool tell_goal(Machine *machine, Scope *scope, Values *said) {
  FRAME_OPEN(frame, machine, scope, 0);
  return run_lines(&frame, scope->model->goal, IR_WORDING_SAY, said);
}

typedef bool Teller(Machine *machine, Scope *scope, Values *said);

static bool tell_parts(Machine *machine, Value position, Teller *tell, Values *said) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  Values texts = {0};
  bool ok = !machine->error;
  for (size_t i = 0; ok && i < count; i++) {
    Value part = sum_unsigned_part(parts[i]);
    if (!value_is_stored_as(part, VALUE_POSITION)) continue;
    SCOPE_OPEN_AT(scope, part);
    ok = evaluate_has_stack(machine, scope.model->span) && tell(machine, &scope, &texts);
    if (!ok) scope_note(machine, &scope, "");
    scope_close(machine, &scope);
  }
  Pool seen = {0};
  ARRAY_EACH (text, &texts) pool_add(&seen, *text);
  ARRAY_EACH (text, &seen.values) ARRAY_PUSH(said, value_retain(*text));
  pool_free(&seen);
  values_free(&texts);
  return ok;
}

bool words_of_ending(Machine *machine, Value position, Values *said) {
  return tell_parts(machine, position, tell_ending, said);
}

bool words_of_goal(Machine *machine, Value position, Values *said) {
  return tell_parts(machine, position, tell_goal, said);
}

/* ---- Sentences ---- */

void words_end_sentence(Buffer *out) {
  if (out->length && !strchr(".!?:;,", out->bytes[out->length - 1])) buffer_add_char(out, '.');
}

void words_add_sentence(Buffer *out, Value text) {
  words_end_sentence(out);
  if (out->length) buffer_add_char(out, ' ');
  value_print(out, text);
}

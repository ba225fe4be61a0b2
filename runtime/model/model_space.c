#include "runtime/model/model_space.h"

#include "runtime/model/draws_shared.h"
#include "runtime/model/traits.h"
#include "runtime/solve/method.h"

bool model_space_is_interned(const ModelSpace *space, const Word *state) {
  return space->may_intern && *state >= space->first_interned;
}

bool model_space_has_one_part(const ModelSpace *space) {
  return space->options.whole || space->space.simple || space->subject == SUBJECT_MINIMAX;
}

/* ---- Packing ---- */

static bool pack_if_fits(ModelSpace *space, const Value *values, Word *state) {
  uint64_t digits[space->layout->digits.count + 1];
  for (size_t i = 0; i < space->layout->field_count; i++)
    if (!layout_encode(space->layout, i, values[i], digits)) return false;
  layout_join(space->layout, digits, state);
  return layout_is_within_limit(space->layout, state);
}

static void intern(ModelSpace *space, Value position, Word *state) {
  memset(state, 0, space->space.words * sizeof *state);
  *state = space->first_interned + pool_add(&space->interned, position);
}

static void pack_values(ModelSpace *space, const Value *values, Word *state) {
  if (LIKELY(pack_if_fits(space, values, state))) return;
  INVARIANT(space->layout->guessed);
  Value misfit = position_of(space->instance, values);
  intern(space, misfit, state);
  value_release(misfit);
  space->trial.met_misfit = true;
}

void model_space_pack(ModelSpace *space, Value position, Word *state) {
  if (model_space_is_own(space, position))
    pack_values(space, value_compound(position)->items, state);
  else
    intern(space, position, state);
}

/* The caller owns the values. */
static void unpack_values(const ModelSpace *space, const Word *state, uint64_t *digits, Value *values) {
  layout_split(space->layout, state, digits);
  for (size_t i = 0; i < space->layout->field_count; i++) values[i] = layout_decode(space->layout, i, digits);
}

Value model_space_unpack(ModelSpace *space, const Word *state) {
  if (model_space_is_interned(space, state))
    return value_retain(space->interned.values.items[*state - space->first_interned]);
  uint64_t digits[space->layout->digits.count + 1];
  Compound *position = compound_new(VALUE_POSITION, &space->instance->key, space->layout->field_count);
  unpack_values(space, state, digits, position->items);
  return value_of_compound(position);
}

/* ---- Successors ---- */

static bool uses_symmetry(const ModelSpace *space) {
  return !space->options.without_symmetry && !space->options.policy;
}

bool model_space_met_symmetry(const ModelSpace *space) {
  bool met = space->instance && space->model->symmetry_count;
  ARRAY_EACH (position, &space->interned.values)
    met |= value_is_stored_as(*position, VALUE_POSITION) && position_model(*position)->symmetry_count;
  return met && uses_symmetry(space);
}

static inline Word *new_successor(const ModelSpace *space, Expansion *expansion) {
  ARRAY_RESERVE(&expansion->successors, expansion->successors.count + space->space.words);
  expansion->successors.count += space->space.words;
  return expansion->successors.items + expansion->successors.count - space->space.words;
}

static Value reduce_part(Machine *machine, Span span, Value part) {
  if (value_is_stored_as(part, VALUE_POSITION)) return position_reduce(machine, part);
  if (!value_is_stored_as(part, VALUE_NEGATIVE)) return value_retain(part);
  Value reduced = position_reduce(machine, value_compound(part)->items[0]);
  if (!value_is_none(reduced)) value_replace(&reduced, sum_negate(machine, span, reduced));
  return reduced;
}

static Value reduce(const ModelSpace *space, Value position) {
  Machine *machine = space->machine;
  if (uses_symmetry(space) && !value_is_stored_as(position, VALUE_SUM))
    return reduce_part(machine, space->span, position);
  Value reduced =
      uses_symmetry(space) ? sum_map(machine, space->span, position, reduce_part) : value_retain(position);
  if (!space->options.unordered || !value_is_stored_as(reduced, VALUE_SUM)) return reduced;
  value_replace(&reduced, sum_map(machine, space->span, reduced, moves_unless_ended));
  /* The sum is new, so no one else sees it change. */
  if (value_is_stored_as(reduced, VALUE_SUM))
    value_sort(value_compound(reduced)->items, value_compound(reduced)->count);
  return reduced;
}

bool model_space_add_parts(ModelSpace *space, Value position, Expansion *expansion) {
  size_t count = 1;
  const Value *parts = model_space_has_one_part(space) ? &position : sum_parts(&position, &count);
  for (size_t i = 0; i < count; i++) {
    Value reduced = reduce(space, parts[i]);
    if (value_is_none(reduced)) return false;
    model_space_pack(space, reduced, new_successor(space, expansion));
    value_release(reduced);
  }
  return true;
}

typedef struct PackingSink {
  MoveSink sink;
  ModelSpace *space;
  const Word *state; /* which is being expanded */
  const uint64_t *digits;
} PackingSink;

static bool add_position(MoveSink *sink, Value position) {
  ModelSpace *space = ((PackingSink *)sink)->space;
  bool fine = model_space_add_parts(space, position, sink->expansion);
  sink->part_count = sink->expansion->successors.count / space->space.words;
  return fine;
}

static bool add_reduced_state(MoveSink *sink, const Scope *scope, const Value *next) {
  ModelSpace *space = ((PackingSink *)sink)->space;
  size_t count = scope->model->state_count;
  Value state[count + 1], reduced[count + 1];
  state[count] = VALUE_NONE;
  scope_next_state(scope, next, state);
  if (!position_reduce_state(space->machine, space->instance, state, reduced)) return false;
  pack_values(space, reduced, new_successor(space, sink->expansion));
  value_release_all(reduced, count);
  sink->part_count++;
  return true;
}

static bool add_whole_state(MoveSink *sink, const Scope *scope, const Value *next) {
  ModelSpace *space = ((PackingSink *)sink)->space;
  Value state[scope->model->state_count + 1];
  scope_next_state(scope, next, state);
  pack_values(space, state, new_successor(space, sink->expansion));
  sink->part_count++;
  return true;
}

static bool add_state(MoveSink *sink, const Scope *scope, const Value *next) {
  const PackingSink *packing = (PackingSink *)sink;
  ModelSpace *space = packing->space;
  if (space->layout->may_pass_limit) return add_whole_state(sink, scope, next);
  uint64_t digits[space->layout->digits.count + 1];
  memcpy(digits, packing->digits, space->layout->digits.count * sizeof *digits);
  for (size_t i = 0; i < scope->model->state_count; i++)
    if (!value_is_none(next[i]) && !layout_encode(space->layout, i, next[i], digits))
      return add_whole_state(sink, scope, next);
  layout_join(space->layout, digits, new_successor(space, sink->expansion));
  sink->part_count++;
  return true;
}

static bool try_changes(MoveSink *sink, const Changes *changes) {
  const PackingSink *packing = (PackingSink *)sink;
  ModelSpace *space = packing->space;
  Word *next = new_successor(space, sink->expansion);
  words_copy(next, packing->state, space->space.words);
  bool fits = true;
  ARRAY_EACH (change, &changes->list)
    fits = fits && layout_change(space->layout, change->assignment->state, changes_path(changes, change),
                                 change->path_length, change->value, packing->digits, next);
  if (!fits || !layout_is_within_limit(space->layout, next)) {
    sink->expansion->successors.count -= space->space.words;
    return false;
  }
  sink->part_count++;
  return true;
}

/* ---- Expanding ---- */

static Value interned_at(const ModelSpace *space, const Word *state) {
  return space->interned.values.items[*state - space->first_interned];
}

static bool expand_own(ModelSpace *space, const Word *state, Expansion *expansion) {
  const IrModel *model = space->instance->key.model;
  uint64_t digits[space->layout->digits.count + 1];
  SCOPE_OPEN(scope, model, space->instance, NULL);
  bool is_misfit = model_space_is_interned(space, state);
  space->trial.met_misfit = is_misfit;
  if (LIKELY(!is_misfit)) unpack_values(space, state, digits, scope.state);
  for (size_t i = 0; is_misfit && i < model->state_count; i++)
    scope.state[i] = value_retain(value_compound(interned_at(space, state))->items[i]);
  Word own[space->space.words]; /* a copy: a question inside a decision may reallocate the caller's table */
  words_copy(own, state, space->space.words);
  bool reduces = model->symmetry_count && uses_symmetry(space);
  PackingSink sink = {{.expansion = expansion,
                       .simple = space->space.simple,
                       .for_solver = true,
                       .policy = space->options.policy,
                       .needs_chance = space->space.has_chance ? NULL : &space->needs_chance,
                       .sharing = expansion->may_share ? space->sharing : NULL,
                       .add_state = reduces     ? add_reduced_state
                                    : is_misfit ? add_whole_state
                                                : add_state,
                       .try_changes = reduces || is_misfit ? NULL : try_changes,
                       .add_position = add_position},
                      space,
                      own,
                      digits};
  bool fine = decisions_expand(space->machine, &scope, &sink.sink);
  if (sink.sink.sharing) sharing_count_moves(space->sharing, expansion->move_count);
  scope_close(space->machine, &scope);
  value_release_all(scope.state, model->state_count);
  return fine;
}

bool model_space_moves(ModelSpace *space, Value position, Moves *moves) {
  MoveFilter filter = {.policy = space->options.policy,
                       .needs_chance = space->space.has_chance ? NULL : &space->needs_chance,
                       .for_both_players = subject_has_sides(space->subject)};
  return moves_filter(space->machine, space->span, position, filter, moves);
}

static bool pack_outcome(ModelSpace *space, const Moves *moves, Outcome outcome, Expansion *expansion) {
  bool is_leaf = outcome.kind == OUTCOME_CERTAIN;
  size_t first_part = expansion->successors.count / space->space.words;
  if (is_leaf && !model_space_add_parts(space, moves_position(moves, &outcome), expansion)) return false;
  outcome.amount =
      expansion_keep(expansion, space->model ? model_flip_step(space->model, outcome.amount) : NUMBER_ZERO);
  if (space->space.simple) {
    ARRAY_PUSH(&expansion->amounts, outcome.amount);
    return true;
  }
  outcome.probability = expansion_keep(expansion, number_retain(outcome.probability));
  outcome.first_part = (uint32_t)first_part;
  outcome.part_count = (uint32_t)(expansion->successors.count / space->space.words - first_part);
  ARRAY_PUSH(&expansion->outcomes, outcome);
  return true;
}

static bool pack_moves(ModelSpace *space, const Moves *moves, Expansion *expansion) {
  expansion->move_count = moves->tree.move_count;
  expansion->terminal = moves->tree.terminal;
  if (expansion->terminal)
    expansion->terminal_amount =
        expansion_keep(expansion, model_flip(space->model, moves->tree.terminal_amount));
  if (!space->space.simple)
    ARRAY_EACH (move, &moves->tree.moves) ARRAY_PUSH(&expansion->moves, *move);
  ARRAY_EACH (outcome, &moves->tree.outcomes)
    if (!pack_outcome(space, moves, *outcome, expansion)) return false;
  return true;
}

static bool expand_interned(ModelSpace *space, Value position, Expansion *expansion) {
  expansion->mover = PLAYER_LEFT;
  if (sum_is_empty(position)) {
    expansion->terminal = space->subject == SUBJECT_MODEL || space->subject == SUBJECT_MINIMAX;
    expansion->terminal_amount = space->space.objective.empty;
    return true;
  }
  if (!space->options.whole && !value_has_positions(position))
    return (expansion->constant = sum_constant(space->machine, space->span, position));
  Moves moves = {0};
  bool fine = model_space_moves(space, position, &moves) && pack_moves(space, &moves, expansion);
  moves_free(&moves);
  return fine;
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  ModelSpace *space = context;
  if (UNLIKELY(model_space_is_interned(space, state)) &&
      !model_space_is_own(space, interned_at(space, state)))
    return expand_interned(space, interned_at(space, state), expansion);
  if (!space->trial.is_first && !space->layout->guessed) return expand_own(space, state, expansion);
  WorkLimit limit = trial_before_expansion(&space->trial, space->machine->budget);
  bool fine = expand_own(space, state, expansion);
  return trial_after_expansion(&space->trial, space->machine, space->span, limit, fine);
}

static bool expand_unreduced(void *context, const Word *state, Expansion *expansion) {
  ModelSpace *space = context;
  SpaceOptions options = space->options;
  space->options.without_symmetry = true;
  expansion->may_share = false; /* shared draws lead to reduced states */
  bool fine = expand(space, state, expansion);
  space->options = options;
  return fine;
}

Space model_space_plain(ModelSpace *space) {
  Space plain = space->space;
  if (!plain.reduce) return plain;
  plain.context = space;
  plain.expand = expand_unreduced;
  plain.bound = plain.estimate = NULL;
  plain.reduce = NULL;
  return plain;
}

/* ---- The other lines that solvers use ---- */

static bool evaluate_line(ModelSpace *space, Value position, const IrCode *line, const char *role,
                          Number *number) {
  Machine *machine = space->machine;
  *number = evaluate_as_number(machine, line->expr->span, position_evaluate(machine, position, line), role);
  return !number_is_none(*number);
}

static bool bound(void *context, const Word *state, Number *number) {
  ModelSpace *space = context;
  Value position = model_space_unpack(space, state);
  bool fine = true;
  *number = position.bits == VALUE_ZERO.bits ? space->space.objective.empty : NUMBER_MINUS_INFINITY;
  if (value_is_stored_as(position, VALUE_POSITION) && position_model(position)->bound.expr) {
    fine = evaluate_line(space, position, &position_model(position)->bound, "a bound", number);
    if (fine) number_replace(number, model_flip(space->model, *number));
  }
  value_release(position);
  return fine;
}

static bool estimate(void *context, const Word *state, Number *number) {
  ModelSpace *space = context;
  Value position = model_space_unpack(space, state);
  *number = NUMBER_ZERO;
  bool fine = !model_space_is_own(space, position) ||
              evaluate_line(space, position, &space->model->estimate, "an estimate", number);
  value_release(position);
  return fine;
}

static bool known(void *context, const Word *state, const Game **value) {
  ModelSpace *space = context;
  Machine *machine = space->machine;
  Value part = model_space_unpack(space, state), position = sum_unsigned_part(part);
  const IrKnown *line;
  *value = value_is_stored_as(position, VALUE_POSITION) ? position_known(machine, position, &line) : NULL;
  if (*value && value_is_stored_as(part, VALUE_NEGATIVE)) *value = game_negate(machine->games, *value);
  value_release(part);
  return !machine->error && machine_check_games(machine, space->span);
}

static bool reduce_state(void *context, Word *state) {
  ModelSpace *space = context;
  Value position = model_space_unpack(space, state);
  value_replace(&position, reduce(space, position));
  if (!value_is_none(position)) model_space_pack(space, position, state);
  value_release(position);
  return !value_is_none(position);
}

/* ---- Setting up ---- */

void model_space_allow_stop(ModelSpace *space, bool may_stop) {
  space->trial.may_stop = may_stop;
  space->space.finite =
      space->is_closed &&
      (space->instance->layout->bounded || (may_stop && (space->trial.is_hopeful || space->layout->bounded)));
}

static void describe(ModelSpace *space, Value position) {
  const Instance *instance = sum_instance(position);
  Traits traits = traits_of(space->machine->program, position);
  Space *shape = &space->space;
  if (instance) {
    space->model = instance->key.model;
    shape->objective = instance_objective(instance);
  }
  shape->has_chance = traits.has_chance || (space->options.policy && !space->options.pure &&
                                            policy_may_mix(space->options.policy));
  shape->has_adversary = traits.has_adversary;
  shape->may_split = traits.may_split && !space->options.whole;
  shape->simple =
      !shape->has_chance && !shape->has_adversary && !shape->may_split && !subject_has_sides(space->subject);
  shape->unit_steps = space->subject == SUBJECT_MODEL && !traits.has_amounts &&
                      !space->model->objective.maximize && shape->objective.total == TOTAL_SUM;
  space->is_closed = space->layout && !traits.may_leave && !(space->options.whole && traits.may_split);
  model_space_allow_stop(space, false);

  if (space->instance) model_space_read_preference(space, position);

  /* A space for a sum of games goes on to serve other sums, whose parts may have a symmetry. */
  bool may_be_symmetric = traits.has_symmetry || (!space->instance && space->subject != SUBJECT_MODEL);
  if ((may_be_symmetric && uses_symmetry(space)) || space->options.unordered) shape->reduce = reduce_state;
  if (traits.has_known && !space->options.without_known && !space->options.whole) shape->known = known;
}

static uint64_t digit_at(const void *layout, const Word *state, size_t index) {
  const Digit *place = &((const Layout *)layout)->digits.items[index];
  return state[place->word] / place->weight % place->radix;
}

static void adopt_instance(ModelSpace *space, Instance *instance) {
  const IrModel *model = instance->key.model;
  space->instance = instance;
  space->layout = layout_acquire(instance);
  if (space->options.layout) space->layout = space->options.layout;
  space->may_intern = model->has_become || model->has_finish || space->layout->guessed;
  space->first_interned = space->layout->first_word_limit;
  space->space.words = space->layout->words;
  space->space.digits = (Digits){space->layout->digits.count, space->layout, digit_at};
  space->space.key_count = space->layout->dense ? space->layout->first_word_limit : 0;
  if (model->bound.expr && !space->options.without_bound && !space->options.policy)
    space->space.bound = bound;
  if (model->estimate.expr) space->space.estimate = estimate;
}

ModelSpace *model_space_new(Machine *machine, Span span, Value position, SpaceOptions options) {
  ModelSpace *space = memory_new(1, sizeof *space);
  *space = (ModelSpace){.space = {.words = 1,
                                  .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                                  .context = space,
                                  .expand = expand},
                        .machine = machine,
                        .span = span,
                        .options = options,
                        .subject = subject_of(position),
                        .may_intern = true};
  if (value_is_stored_as(position, VALUE_POSITION))
    adopt_instance(space, position_instance(position));
  else
    space->options.whole = true;
  describe(space, position);
  if (space->instance) space->sharing = sharing_new(space->model, &space->space);
  return space;
}

void model_space_free(ModelSpace *space) {
  if (space->options.layout) layout_free(space->options.layout);
  if (space->instance) layout_release(space->instance);
  sharing_free(space->sharing);
  pool_free(&space->interned);
  pool_free(&space->preferred_elements);
  free(space);
}

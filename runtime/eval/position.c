/* Positions: making them, and reading a model's lines in them. */
#include <string.h>

#include "runtime/eval/evaluate.h"
#include "runtime/eval/games.h"

Value position_of(const Instance *instance, const Value *state) {
  Compound *position = compound_new(VALUE_POSITION, &instance->key, instance->key.model->state_count);
  for (size_t i = 0; i < position->count; i++) position->items[i] = value_retain(state[i]);
  return value_of_compound(position);
}

/* A position whose arguments are being found, in order. */
typedef struct PositionBuilder {
  Machine *machine;
  Span span;
  Scope scope;
  Value *params, *state; /* owned */
} PositionBuilder;

/* Once the parameters are known, the defaults that follow share the instance's `let`s. */
static bool enter_instance(PositionBuilder *builder) {
  Scope *scope = &builder->scope;
  Instance *instance = instance_get(builder->machine, builder->span, scope->model, builder->params);
  if (!instance) return false;
  scope_close(builder->machine, scope);
  scope_open(scope, scope->model, instance, builder->state, scope->state);
  return true;
}

static bool bind_argument(PositionBuilder *builder, const IrVariable *argument, Value given) {
  Machine *machine = builder->machine;
  if (value_is_none(given) && !argument->value.expr) {
    machine_fail(machine, builder->span, "`%s` needs a value for `%s`", builder->scope.model->name,
                 argument->name);
    return false;
  }
  Value value =
      value_is_none(given) ? evaluate_code(machine, &builder->scope, &argument->value) : value_retain(given);
  (argument->is_state ? builder->state : builder->params)[argument->index] = value;
  if (argument->is_state) builder->scope.state[argument->index] = value;
  return !value_is_none(value);
}

static bool bind_arguments(PositionBuilder *builder, const Value *arguments) {
  const IrModel *model = builder->scope.model;
  size_t unbound_params = model->param_count;
  if (!unbound_params && !enter_instance(builder)) return false;
  for (size_t i = 0; i < model->argument_count; i++) {
    if (!bind_argument(builder, model->arguments[i], arguments[i])) return false;
    if (!model->arguments[i]->is_state && !--unbound_params && !enter_instance(builder)) return false;
  }
  return true;
}

static bool check_start(const PositionBuilder *builder, const Value *arguments) {
  const IrModel *model = builder->scope.model;
  for (size_t i = 0; i < model->argument_count; i++) {
    const IrVariable *state = model->arguments[i];
    if (!state->is_state) continue;
    const Domain *domain = builder->scope.instance->domains[state->index];
    Value value = builder->state[state->index];
    if (domain_contains(domain, value)) continue;
    bool given = !value_is_none(arguments[i]);
    domain_refuse(builder->machine, given ? builder->span : state->span, state->name,
                  given ? "would be" : "would start as", domain, value);
    diagnostic_place(builder->machine->error, given ? state->span : builder->span,
                     given ? "the domain is declared here" : "for this position");
    machine_help(builder->machine, "give it a value in the domain, or widen the domain");
    return false;
  }
  return true;
}

/* For an error in a default or a domain, which is written far from the arguments that may have caused it. */
static void note_arguments(Machine *machine, Span span, const IrModel *model, const Value *arguments) {
  Span at = machine->error->span;
  if (!machine_wants_context(machine) || (at.source == span.source && at.start == span.start)) return;
  Buffer given = {0};
  for (size_t i = 0; i < model->argument_count; i++)
    if (!value_is_none(arguments[i]))
      buffer_format(&given, "%s%s = %s", given.length ? ", " : "", model->arguments[i]->name,
                    machine_show(machine, arguments[i]));
  if (given.length) diagnostic_context(machine->error, "while setting up %s(%s)", model->name, given.bytes);
  buffer_free(&given);
}

Value position_new(Machine *machine, Span span, const IrModel *model, const Value *arguments) {
  if (!evaluate_has_stack(machine, span)) return VALUE_NONE;
  size_t count = (size_t)model->param_count + model->state_count;
  Value storage[scope_size(model)], bound[count + 1];
  memset(bound, 0, sizeof bound);
  PositionBuilder builder = {
      .machine = machine, .span = span, .params = bound, .state = bound + model->param_count};
  scope_open(&builder.scope, model, NULL, NULL, storage);
  builder.scope.params = bound;
  bool fine = bind_arguments(&builder, arguments) && check_start(&builder, arguments);
  Value position = fine ? position_of(builder.scope.instance, builder.state) : VALUE_NONE;
  if (!fine) note_arguments(machine, span, model, arguments);
  scope_close(machine, &builder.scope);
  value_release_all(bound, count);
  return position;
}

void scope_note(Machine *machine, const Scope *scope, const char *detail) {
  if (!machine_wants_context(machine)) return;
  Value position = position_of(scope->instance, scope->state);
  diagnostic_context(machine->error, "in %s%s", machine_show(machine, position), detail);
  value_release(position);
}

Value position_evaluate(Machine *machine, Value position, const IrCode *code) {
  SCOPE_OPEN_AT(scope, position);
  Value value =
      evaluate_has_stack(machine, code->expr->span) ? evaluate_code(machine, &scope, code) : VALUE_NONE;
  if (value_is_none(value)) scope_note(machine, &scope, "");
  scope_close(machine, &scope);
  return value;
}

static Value refuse_field(Machine *machine, Span span, const IrModel *model, const char *name) {
  machine_fail(machine, span, "`%s` has no param, state or let named `%s`", model->name, name);
  Buffer names = {0};
  for (size_t i = 0; i < (size_t)model->argument_count + model->let_count; i++) {
    const IrVariable *variable =
        i < model->argument_count ? model->arguments[i] : model->lets[i - model->argument_count];
    if (variable->name) buffer_format(&names, "%s`%s`", names.length ? ", " : "", variable->name);
  }
  if (names.length) machine_help(machine, "it has %s", names.bytes);
  buffer_free(&names);
  return VALUE_NONE;
}

Value position_field(Machine *machine, Span span, Value position, const char *name) {
  if (!value_is_stored_as(position, VALUE_POSITION))
    return machine_fail(machine, span, "`.%s` reads from a single position, but this is %s", name,
                        machine_describe(machine, position));
  const IrModel *model = position_model(position);
  for (size_t i = 0; i < model->argument_count; i++)
    if (!strcmp(model->arguments[i]->name, name))
      return value_retain(position_argument(position, model->arguments[i]));
  for (uint32_t i = 0; i < model->let_count; i++)
    if (model->lets[i]->name && !strcmp(model->lets[i]->name, name))
      return position_evaluate(machine, position,
                               &(IrCode){.expr = &(IrExpr){.op = IR_MODEL_LET, .index = i, .span = span}});
  return refuse_field(machine, span, model, name);
}

static bool apply_symmetry(Machine *machine, Scope *scope, const IrSymmetry *line, Value *reduced) {
  Value value = evaluate_code(machine, scope, &line->value);
  if (value_is_none(value)) return false;
  value_replace(&reduced[line->state], value);
  const Domain *domain = scope->instance->domains[line->state];
  return domain_contains(domain, value) ||
         domain_refuse(machine, line->span, scope->model->states[line->state]->name, "would be stored as",
                       domain, value);
}

bool position_reduce_state(Machine *machine, Instance *instance, const Value *state, Value *reduced) {
  const IrModel *model = instance->key.model;
  SCOPE_OPEN(scope, model, instance, state);
  for (size_t i = 0; i < model->state_count; i++) reduced[i] = value_retain(state[i]);
  bool fine = true;
  for (size_t i = 0; i < model->symmetry_count && fine; i++)
    fine = apply_symmetry(machine, &scope, &model->symmetries[i], reduced);
  if (!fine) {
    scope_note(machine, &scope, "");
    value_release_all(reduced, model->state_count);
  }
  scope_close(machine, &scope);
  return fine;
}

Value position_reduce(Machine *machine, Value position) {
  const IrModel *model = position_model(position);
  if (!model->symmetry_count) return value_retain(position);
  Value reduced[model->state_count + 1];
  if (!position_reduce_state(machine, position_instance(position), value_compound(position)->items, reduced))
    return VALUE_NONE;
  return compound_of(VALUE_POSITION, position_key(position), reduced, model->state_count);
}

static const Game *known_value(Machine *machine, Scope *scope, const IrCode *code) {
  Value value = evaluate_code(machine, scope, code);
  if (value_is_none(value)) return NULL;
  Span span = code->expr->span;
  const Game *game = games_form(machine, span, value);
  uint32_t heap;
  if (game && scope->model->kind == IR_IMPARTIAL && !game_as_nimber(game, &heap)) {
    machine_fail(machine, span, "a position of an impartial game is worth a nimber, but this is %s",
                 machine_describe(machine, value));
    machine_help(machine, "for the Grundy number `g`, write `*(g)`");
    game = NULL;
  }
  value_release(value);
  return game;
}

const Game *position_known(Machine *machine, Value position, const IrKnown **line) {
  const IrModel *model = position_model(position);
  if (!model->known_count || !evaluate_has_stack(machine, model->knowns->span)) return NULL;
  SCOPE_OPEN_AT(scope, position);
  const Game *game = NULL;
  for (uint32_t i = 0; i < model->known_count && !game && !machine->error; i++) {
    *line = &model->knowns[i];
    if (!(*line)->unless.expr || evaluate_code(machine, &scope, &(*line)->unless).bits == VALUE_FALSE.bits)
      game = known_value(machine, &scope, &(*line)->value);
  }
  if (machine->error) scope_note(machine, &scope, "");
  scope_close(machine, &scope);
  machine->cache.used_known |= game != NULL;
  return game;
}

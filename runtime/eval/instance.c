#include "runtime/eval/instance.h"

#include "runtime/eval/evaluate.h"

static Instance *find_or_add(Machine *machine, const IrModel *model, const Value *params) {
  Compound *key = compound_new(VALUE_LIST, NULL, (size_t)model->param_count + 1);
  key->items[0] = value_of_int(model->index);
  for (size_t i = 0; i < model->param_count; i++) key->items[i + 1] = value_retain(params[i]);
  size_t index = pool_add(&machine->cache.instance_keys, value_of_compound(key));
  if (index == machine->cache.instances.count) {
    Instance *instance = memory_new(1, sizeof *instance);
    *instance = (Instance){.key = {model, key->items + 1}, /* the pool keeps them alive */
                           .index = index,
                           .lets = memory_zeroed(model->let_count, sizeof(Value)),
                           .domains = memory_zeroed(model->state_count, sizeof(Domain *)),
                           .discount = NUMBER_ONE};
    ARRAY_PUSH(&machine->cache.instances, instance);
  }
  value_release(value_of_compound(key));
  return machine->cache.instances.items[index];
}

static bool find_discount(Machine *machine, Scope *scope) {
  const IrCode *code = &scope->model->discount;
  if (!code->expr) return true;
  Number discount =
      evaluate_as_number(machine, code->expr->span, evaluate_code(machine, scope, code), "a discount");
  if (number_is_none(discount)) return false;
  number_replace(&scope->instance->discount, discount);
  if (number_sign(discount) > 0 && !number_less(NUMBER_ONE, discount)) return true;
  machine_fail(machine, code->expr->span, "a discount must be above 0 and at most 1, but this is %s",
               machine_show(machine, value_of_number(discount)));
  machine_help(machine, "for 5%% less each step, write `discount 0.95`");
  return false;
}

static bool evaluate_constant_lines(Machine *machine, Span span, Scope *scope) {
  const IrModel *model = scope->model;
  for (size_t i = 0; i < model->param_count; i++)
    if (!domain_check_param(machine, scope, span, model->params[i], scope->params[i])) return false;
  Domain **domains = scope->instance->domains;
  for (size_t i = 0; i < model->state_count; i++)
    if (!domains[i] && !(domains[i] = domain_new(machine, scope, model->states[i]->domain))) return false;
  return find_discount(machine, scope);
}

static bool prepare(Machine *machine, Span span, Instance *instance) {
  const IrModel *model = instance->key.model;
  if (instance->preparing) {
    machine_fail(machine, span, "a domain or the discount of `%s` needs a position of that same model",
                 model->name);
    return false;
  }
  SCOPE_OPEN(scope, model, instance, NULL);
  instance->preparing = true;
  instance->ready = evaluate_constant_lines(machine, span, &scope);
  instance->preparing = false;
  scope_close(machine, &scope);
  return instance->ready;
}

Instance *instance_get(Machine *machine, Span span, const IrModel *model, const Value *params) {
  Instance **recent = &machine->cache.recent_instances[model->index];
  if (*recent && value_all_equal((*recent)->key.params, params, model->param_count)) return *recent;
  Instance *instance = find_or_add(machine, model, params);
  return instance->ready || prepare(machine, span, instance) ? *recent = instance : NULL;
}

void instance_forget(Instance *instance) {
  if (instance->open_scopes || instance->layout) return;
  for (size_t i = 0; i < instance->key.model->let_count; i++) value_replace(&instance->lets[i], VALUE_NONE);
}

void instance_free(Instance *instance) {
  const IrModel *model = instance->key.model;
  value_release_all(instance->lets, model->let_count);
  for (size_t i = 0; i < model->state_count; i++) domain_free(instance->domains[i]);
  number_release(instance->discount);
  free(instance->lets);
  free(instance->domains);
  free(instance);
}

Value instance_evaluate(Machine *machine, Instance *instance, const IrExpr *expr, uint32_t slot_count) {
  SCOPE_OPEN(scope, instance->key.model, instance, NULL);
  Value value = evaluate_code(machine, &scope, &(IrCode){(IrExpr *)expr, slot_count});
  scope_close(machine, &scope);
  return value;
}

static bool is_flipped(const IrModel *model) {
  return model->kind == IR_MODEL && model->objective.maximize;
}

Objective instance_objective(const Instance *instance) {
  const IrModel *model = instance->key.model;
  Objective objective = {.discount = instance->discount,
                         .empty = model_flip(model, model_neutral_amount(model))};
  switch (model->objective.total) {
  case IR_TOTAL_SUM: objective.total = TOTAL_SUM; break;
  case IR_TOTAL_MAX: objective.total = is_flipped(model) ? TOTAL_MIN : TOTAL_MAX; break;
  case IR_TOTAL_MIN: objective.total = is_flipped(model) ? TOTAL_MAX : TOTAL_MIN; break;
  case IR_TOTAL_PRODUCT: objective.total = TOTAL_PRODUCT; break;
  case IR_TOTAL_AVERAGE: objective.total = TOTAL_AVERAGE; break;
  }
  return objective;
}

Number model_flip(const IrModel *model, Number total) {
  return is_flipped(model) ? number_negate(total) : number_retain(total);
}

Number model_flip_step(const IrModel *model, Number amount) {
  return model->objective.total == IR_TOTAL_PRODUCT ? number_retain(amount) : model_flip(model, amount);
}

Number model_neutral_amount(const IrModel *model) {
  switch (model->objective.total) {
  case IR_TOTAL_MAX: return NUMBER_MINUS_INFINITY;
  case IR_TOTAL_MIN: return NUMBER_INFINITY;
  case IR_TOTAL_PRODUCT: return NUMBER_ONE;
  default: return NUMBER_ZERO;
  }
}

const IrDecision *model_decision(const IrModel *model, Value decision) {
  for (size_t i = 0; i < model->decision_count; i++)
    if (model->decisions[i].name == decision_name(decision)) return &model->decisions[i];
  UNREACHABLE();
}

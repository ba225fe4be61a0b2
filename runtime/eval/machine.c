#include "runtime/eval/machine.h"

#include "runtime/conway/game.h"
#include "runtime/eval/changes.h"
#include "runtime/value/text.h"

static Value literal_value(const IrLiteral *literal) {
  if (literal->kind == IR_LITERAL_TEXT) return text_of(literal->text, literal->length);
  if (literal->kind == IR_LITERAL_INFINITY) return value_of_number(NUMBER_INFINITY);
  return value_of_number(number_parse(literal->text, literal->length));
}

Machine *machine_new(const IrProgram *program, Budget *budget, size_t stack_bytes) {
  Machine *machine = memory_zeroed(1, sizeof *machine);
  machine->program = program;
  machine->budget = budget;
  machine->games = game_store_new(budget);
  machine->cache.literals = memory_new(program->literal_count, sizeof(Value));
  for (size_t i = 0; i < program->literal_count; i++)
    machine->cache.literals[i] = literal_value(&program->literals[i]);
  machine->cache.constants = memory_zeroed(program->constant_count, sizeof(Value));
  machine->cache.memos = memory_zeroed(program->function_count, sizeof(Memo));
  machine->cache.recent_instances = memory_zeroed(program->model_count, sizeof(Instance *));
  machine->cache.offered = memory_zeroed(program->model_count, sizeof(bool *));
  machine->enclosing.constants = memory_zeroed(program->constant_count, sizeof(Ball));
  machine->enclosing.tables = memory_zeroed(program->constant_count, sizeof(Value));
  machine_set_stack(machine, stack_bytes);
  return machine;
}

void machine_set_stack(Machine *machine, size_t stack_bytes) {
  /* The stack is checked only at calls; the rest is for what runs between two checks, GMP included. */
  machine->limits.stack_room = stack_bytes / 4 * 3;
  machine->limits.stack_floor = (uintptr_t)__builtin_frame_address(0) - machine->limits.stack_room;
}

void memo_empty(Memo *memo) {
  pool_free(&memo->keys);
  values_free(&memo->results);
  ARRAY_FREE(&memo->balls);
  values_free(&memo->tables);
}

void memos_free(Memo *memos, size_t count) {
  for (size_t i = 0; i < count; i++) memo_empty(&memos[i]);
  free(memos);
}

void machine_forget(Machine *machine) {
  for (size_t i = 0; i < machine->program->function_count; i++)
    if (!machine->cache.memos[i].is_in_use) memo_empty(&machine->cache.memos[i]);
  for (size_t i = 0; i < machine->program->constant_count; i++)
    value_replace(&machine->enclosing.tables[i], VALUE_NONE);
  ARRAY_EACH (instance, &machine->cache.instances) instance_forget(*instance);
  filters_forget(machine);
  game_store_forget(machine->games);
}

void machine_free(Machine *machine) {
  const IrProgram *program = machine->program;
  value_release_all(machine->cache.literals, program->literal_count);
  value_release_all(machine->cache.constants, program->constant_count);
  value_release_all(machine->enclosing.tables, program->constant_count);
  memos_free(machine->cache.memos, program->function_count);
  memo_empty(&machine->cache.layouts);
  filters_forget(machine);
  free(machine->cache.filters);
  ARRAY_EACH (instance, &machine->cache.instances) instance_free(*instance);
  ARRAY_FREE(&machine->cache.instances);
  pool_free(&machine->cache.instance_keys);
  values_free(&machine->scratch);
  if (machine->spare_changes) changes_free(machine->spare_changes);
  free(machine->cache.literals);
  free(machine->cache.constants);
  free(machine->enclosing.constants);
  free(machine->enclosing.tables);
  free(machine->cache.recent_instances);
  for (size_t i = 0; i < program->model_count; i++) free(machine->cache.offered[i]);
  free(machine->cache.offered);
  game_store_free(machine->games);
  machine_drop_error(machine);
  diagnostics_free(&machine->messages.warnings);
  ARRAY_FREE(&machine->messages.warned);
  arena_free(&machine->messages.texts);
  free(machine);
}

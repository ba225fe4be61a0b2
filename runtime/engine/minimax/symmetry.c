#include "runtime/engine/minimax/symmetry.h"

#include "runtime/engine/game/symmetry.h"
#include "runtime/engine/minimax/task.h"
#include "runtime/eval/position.h"
#include "runtime/solve/graph/explorer.h"

/* `image` is room for a state. */
static bool check_state(Task *task, const Word *state, Word *image) {
  Machine *machine = task->session->machine;
  MinimaxSolver *solver = minimax_task_solver(task);
  Value position = model_space_unpack(task->space, state), stored = position_reduce(machine, position);
  Number value = NUMBER_NONE, other = NUMBER_NONE;
  if (!value_is_none(stored)) model_space_pack(task->space, stored, image);
  bool ok = !value_is_none(stored) && minimax_value(solver, &task->context, state, &value) &&
            minimax_value(solver, &task->context, image, &other) &&
            game_symmetry_agrees(machine, position, value_of_number(value), stored, value_of_number(other));
  if (!ok && task->context.failure == FAILURE_NONE) solve_fail(&task->context, FAILURE_MODEL, state);
  value_release_all((Value[]){position, stored, value_of_number(value), value_of_number(other)}, 4);
  return ok;
}

static void free_checked(void *memory) {
  table_free(memory);
  free(memory);
}

/* The states checked so far are kept, so that each is checked once. */
static bool check_all(Task *task) {
  const Space *space = task->context.space;
  void **kept = task_kept(task, free_checked);
  if (!*kept) *kept = memory_copy((StateTable[]){table_new(space)}, 1, sizeof(StateTable));
  Word *image = memory_new(space->words, sizeof *image);
  Explorer explorer = explorer_start(&task->context, *kept, task->start);
  EXPLORE (&explorer) {
    if (model_space_is_interned(task->space, explorer_state(&explorer))) continue;
    if (!check_state(task, explorer_state(&explorer), image) || !explorer_expand(&explorer)) break;
    explorer_follow_all(&explorer);
  }
  explorer_free(&explorer);
  free(image);
  return explorer_is_complete(&explorer);
}

bool minimax_symmetry_verify(Session *session, Span span, Value position) {
  if (!session->settings.verify || !position_model(position)->symmetry_count) return true;
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.without_symmetry = true});
  bool ok = check_all(&task);
  minimax_task_close(&task, minimax_task_solver(&task)->fault);
  return ok;
}

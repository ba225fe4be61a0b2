#include "runtime/query/minimax_task.h"

#include "runtime/eval/position.h"

static void free_solver(void *memory) {
  minimax_solver_free(memory);
  free(memory);
}

MinimaxSolver *minimax_task_solver(Task *task) {
  void **kept = task_kept(task, free_solver);
  if (!*kept) {
    MinimaxSolver solver = minimax_solver_new(task->inquiry.space);
    *kept = memory_copy(&solver, 1, sizeof solver);
  }
  return *kept;
}

static const char *show_state(Task *task, const Word *state) {
  Value position = model_space_unpack(task->space, state);
  const char *text = machine_show(task->session->machine, position);
  value_release(position);
  return text;
}

static void refuse_cycle(Task *task) {
  Machine *machine = task->session->machine;
  Buffer decisions = {0};
  task_write_trail(task, &task->inquiry.cycle, &decisions);
  machine_fail(machine, task->span, "play can go round a cycle whose first step has a reward: %s",
               buffer_string(&decisions));
  buffer_free(&decisions);
  machine_help(machine,
               "in a minimax game no step on a cycle may have a reward, as it could be paid for ever; "
               "keep the score in a `state`, and pay it in a `terminal` line");
}

static void explain(Task *task, MinimaxFault fault) {
  Machine *machine = task->session->machine;
  if (fault == MINIMAX_REWARD_ON_CYCLE) {
    refuse_cycle(task);
    return;
  }
  machine_fail(machine, task->span,
               fault == MINIMAX_INFINITIES_CLASH
                   ? "a decision has no value, because it adds a reward of inf to one of -inf"
                   : "a cycle with chance in it leads to a reward of inf or -inf, which cannot be averaged");
  machine_help(machine, "use a large number in place of `inf`, such as `reward 1000`");
}

void minimax_task_close(Task *task, MinimaxFault fault) {
  Machine *machine = task->session->machine;
  if (task->inquiry.failure == FAILURE_SOLVER && !machine->error) {
    explain(task, fault);
    diagnostic_context(machine->error, "in %s", show_state(task, task->inquiry.culprit.items));
  }
  task_close(task);
}

/* ---- --verify ---- */

static bool refuse_symmetry(Task *task, const Word *state, Number value, const Word *image, Number other) {
  Machine *machine = task->session->machine;
  machine_fail(machine, position_model(task->position)->symmetries[0].span,
               "this `symmetry` is wrong: %s is worth %s, but it is stored as %s, which is worth %s",
               show_state(task, state), machine_show(machine, value_of_number(value)),
               show_state(task, image), machine_show(machine, value_of_number(other)));
  machine_help(machine, "`symmetry` must give a position with the same value for Left");
  return inquiry_fail(&task->inquiry, FAILURE_MODEL, state);
}

static bool check_state(Task *task, const Word *state, Word *image) {
  Value position = model_space_unpack(task->space, state);
  value_replace(&position, position_reduce(task->session->machine, position));
  if (value_is_none(position)) return inquiry_fail(&task->inquiry, FAILURE_MODEL, state);
  model_space_pack(task->space, position, image);
  value_release(position);
  MinimaxSolver *solver = minimax_task_solver(task);
  Number value = NUMBER_NONE, other = NUMBER_NONE;
  bool ok = minimax_value(solver, &task->inquiry, state, &value) &&
            minimax_value(solver, &task->inquiry, image, &other) &&
            (number_equal(value, other) || refuse_symmetry(task, state, value, image, other));
  number_release(value);
  number_release(other);
  return ok;
}

static void free_checked(void *memory) {
  table_free(memory);
  free(memory);
}

/* The states checked so far are kept, so that each is checked once. */
static bool check_all(Task *task) {
  const Space *space = task->inquiry.space;
  void **kept = task_kept(task, free_checked);
  if (!*kept) *kept = memory_copy((StateTable[]){table_new(space)}, 1, sizeof(StateTable));
  StateTable *checked = *kept;
  Word *image = memory_new(space->words, sizeof *image);
  Expansion expansion = {0};
  bool ok = true, is_new;
  StateId id = (StateId)checked->count;
  for (table_add(checked, task->start, &is_new); ok && id < checked->count; id++) {
    const Word *state = table_state(checked, id);
    if (model_space_is_guest(task->space, state)) continue;
    ok = check_state(task, state, image) && inquiry_expand(&task->inquiry, state, &expansion);
    for (size_t at = 0; ok && at < expansion.successors.count; at += space->words)
      table_add(checked, expansion.successors.items + at, &is_new);
  }
  expansion_free(&expansion);
  free(image);
  return ok;
}

bool minimax_verify_symmetry(Session *session, Span span, Value position) {
  if (!session->settings.verify || !position_model(position)->symmetry_count) return true;
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.without_symmetry = true});
  bool ok = check_all(&task);
  minimax_task_close(&task, minimax_task_solver(&task)->fault);
  return ok;
}

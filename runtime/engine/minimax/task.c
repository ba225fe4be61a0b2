#include "runtime/engine/minimax/task.h"

static void free_solver(void *memory) {
  minimax_solver_free(memory);
  free(memory);
}

MinimaxSolver *minimax_task_solver(Task *task) {
  void **kept = task_kept(task, free_solver);
  if (!*kept) {
    MinimaxSolver solver = minimax_solver_new(task->context.space);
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
  task_write_path(task, &task->context.cycle, &decisions);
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
  if (task->context.failure == FAILURE_SOLVER && !machine->error) {
    explain(task, fault);
    diagnostic_context(machine->error, "in %s", show_state(task, task->context.culprit.items));
  }
  task_close(task);
}

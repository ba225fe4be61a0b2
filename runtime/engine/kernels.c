/* What --stats says about native kernels. */
#include <inttypes.h>

#include "runtime/engine/task.h"

/* Over all the model's spaces. The reason is that of the one where the evaluator did most. */
static NativeWork work_on(const Session *session, const IrModel *model) {
  NativeWork total = {0};
  uint64_t most = 0;
  ARRAY_EACH (chain, &session->caches)
    for (const SpaceCache *cache = *chain; cache; cache = cache->next) {
      if (!cache->native || cache->space->model != model) continue;
      NativeWork work = native_work(cache->native);
      total.by_kernel += work.by_kernel;
      total.by_evaluator += work.by_evaluator;
      if (work.by_evaluator <= most) continue;
      most = work.by_evaluator;
      total.why_not = work.why_not;
      total.obstacle = work.obstacle;
      total.reason = work.reason;
    }
  return total;
}

static void remark_on(Session *session, const IrModel *model) {
  NativeWork work = work_on(session, model);
  restart_remark(session, model);
  if (work.by_kernel)
    session_remark(session, "%s: a native kernel expanded %" PRIu64 " states, and the evaluator %" PRIu64 ".",
                   model->name, work.by_kernel, work.by_evaluator);
  else if (work.by_evaluator)
    session_remark(session, "%s: the evaluator ran alone, as %s.", model->name,
                   work.why_not ? work.why_not : "the kernel took no state");
  if (work.obstacle.source)
    session_remark(session, "%s: only the evaluator can do `%s`, at %s:%zu%s%s.", model->name,
                   machine_quote(session->machine, work.obstacle), work.obstacle.source->name,
                   span_line(work.obstacle), work.reason ? ", as " : "", work.reason ? work.reason : "");
}

void session_remark_on_kernels(Session *session) {
  const IrProgram *program = session->machine->program;
  if (session->settings.native == ORMSC_NATIVE_NEVER)
    session_remark(session, "The evaluator ran alone, as `%s never` asks.",
                   machine_word(session->machine, ORMSC_WORD_NATIVE));
  for (size_t i = 0; i < program->model_count; i++) remark_on(session, program->models[i]);
}

const Statistics *session_statistics(const Session *session) {
  return &session->statistics;
}

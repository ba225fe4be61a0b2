#include "runtime/native/native.h"

#include "runtime/model/draws_shared.h"
#include "runtime/native/kernel.h"

/* About as long as the compiler takes, so that neither starting it nor doing without costs much. */
static const double SECONDS_BEFORE_COMPILING = 0.03;
/* The evaluator then goes on a little, in case it is nearly done. After that its work would be a trifle
   beside the kernel's, so it leaves the processor to the compiler, unless that is slow. */
static const double SECONDS_BEFORE_PAUSING = 0.04, SECONDS_TO_PAUSE = 0.6;
static const double SECONDS_TO_WAIT = 30, SECONDS_BETWEEN_LOOKS = 0.001;
enum { EARLY_STATES = 64, STATES_BETWEEN_TIMINGS = 16, FIRST_ROOM = 2 };

typedef enum Phase { PHASE_TIMING, PHASE_COMPILING, PHASE_KERNEL, PHASE_GIVEN_UP } Phase;

struct Native {
  ModelSpace *space;
  Budget *budget;
  Space evaluator; /* the space's own functions */
  OrmscNative mode;
  Phase phase;
  double seconds, last_look;
  bool has_paused;
  NativeWork work; /* but the kernel's states are counted in `kernel` */
  uint64_t declined, lines_evaluated;

  KernelSource source;
  const OrmscCompiler *compiler;
  void *job; /* the compiler's, which holds the kernel once it is loaded */
  PureKernel kernel;
  KernelLine line;
  Expansion checked;
};

/* ---- Getting a kernel ---- */

static void give_up(Native *native, const char *why) {
  if (native->job && native->phase == PHASE_COMPILING) {
    native->compiler->release(native->job);
    native->job = NULL;
  }
  native->phase = PHASE_GIVEN_UP;
  native->kernel.space.context = NULL;
  native->work.why_not = why;
}

/* ISO C has no cast from an object's pointer to a function's. */
static void find_function(const Native *native, const char *name, void *function) {
  void *address = native->compiler->find(native->job, name);
  memcpy(function, &address, sizeof address);
}

static void offer_batches(Native *native) {
  enum { PASSES_A_UNIT = 64, FEW_LINES = 100 };
  PureSpace *pure = &native->kernel.space;
  pure->parts_each = native->evaluator.simple ? 0 : native->source.parts_each;
  pure->work_each = native->source.passes / PASSES_A_UNIT;
  pure->is_light = !pure->work_each && native->source.lines <= FEW_LINES;
  pure->lends = native->source.lent.count;
  pure->tables = native->source.tables.items;
  pure->expand = kernel_expand_batch;
  pure->list_moves = kernel_list_moves;
  pure->bound = native->evaluator.bound ? native->line : NULL;
  find_function(native, KERNEL_MARK_NAME, (void *)&pure->mark_options);
  if (native->mode != ORMSC_NATIVE_CHECK) pure->context = native;
}

static void load(Native *native) {
  const char *problem = native->compiler->load(native->job);
  if (!problem) {
    find_function(native, KERNEL_EXPAND_NAME, (void *)&native->kernel.expand);
    find_function(native, KERNEL_LINE_NAME, (void *)&native->line);
    if (native->kernel.expand) offer_batches(native);
  }
  native->phase = native->kernel.expand ? PHASE_KERNEL : PHASE_GIVEN_UP;
  native->work.why_not = native->kernel.expand ? NULL
                         : problem             ? problem
                                               : "the compiled kernel could not be loaded";
}

/* Loads the kernel if the compiler is done in time. */
static bool wait_for_compiler(Native *native, double seconds) {
  enum { MILLISECONDS = 20 };
  for (double start = budget_now(native->budget); !native->compiler->is_done(native->job, MILLISECONDS);)
    if (!budget_poll(native->budget) || budget_now(native->budget) - start > seconds) return false;
  load(native);
  return true;
}

/* Where the domains allow millions of states, a solve that has lasted a while is likely to last. */
static double haste(const Native *native) {
  enum { MANY_STATES = 1 << 21 };
  return native->evaluator.key_count >= MANY_STATES ? 2 : 1;
}

/* Work that starts again knows some of what it will meet, and need not wait to see that it lasts. */
static double seconds_expected(const Native *native) {
  uint64_t done = native->work.by_evaluator, ahead = native->space->trial.states_ahead;
  return done < EARLY_STATES || ahead < done ? native->seconds
                                             : native->seconds * (double)ahead / (double)done;
}

/* Not if the domains leave room for only a few times the states that are done. */
static bool is_time_to_pause(const Native *native) {
  enum { FEW_TIMES = 4 };
  uint64_t states = native->evaluator.key_count;
  return !native->has_paused && native->seconds > SECONDS_BEFORE_PAUSING &&
         (!states || states / FEW_TIMES > native->work.by_evaluator);
}

static void start_compiler(Native *native, const Word *sample) {
  native->source = kernel_translate(native->space, sample);
  native->work.obstacle = native->source.obstacle;
  native->work.reason = native->source.reason;
  native->work.why_not = "the C compiler had not finished";
  native->phase = PHASE_COMPILING;
  if (!native->source.text.length)
    give_up(native, native->source.is_too_long ? "its kernel would take too long to make"
                                               : "the model could not be translated");
  else if (!(native->job = native->compiler->start(native->source.text.bytes)))
    give_up(native, "no process could be started for the C compiler");
  else if (native->mode != ORMSC_NATIVE_AUTO && !wait_for_compiler(native, SECONDS_TO_WAIT))
    give_up(native, "the C compiler took too long");
  buffer_free(&native->source.text);
}

static bool by_evaluator(Native *native, const Word *state, Expansion *expansion) {
  native->work.by_evaluator++;
  return native->evaluator.expand(native->evaluator.context, state, expansion);
}

/* Only the time spent in this space counts, and to keep the clock cheap only some calls are timed. */
static bool is_timed(uint64_t call) {
  return call < EARLY_STATES || call % STATES_BETWEEN_TIMINGS == 0;
}

/* Gives the time. The first call is left out, as it also pays for the model's constants. */
static double count_time(Native *native, uint64_t call, double start) {
  double now = budget_now(native->budget);
  if (call)
    native->seconds += (now - start) * (call < EARLY_STATES ? 1 : STATES_BETWEEN_TIMINGS) * haste(native);
  return now;
}

static bool while_waiting(Native *native, const Word *state, Expansion *expansion) {
  uint64_t call = native->work.by_evaluator;
  if (!is_timed(call)) return by_evaluator(native, state, expansion);
  double start = budget_now(native->budget);
  if (!by_evaluator(native, state, expansion)) return false;
  double now = count_time(native, call, start);
  if (native->phase == PHASE_TIMING) {
    if (native->mode != ORMSC_NATIVE_AUTO || seconds_expected(native) > SECONDS_BEFORE_COMPILING)
      start_compiler(native, state);
  } else if (is_time_to_pause(native)) {
    native->has_paused = true;
    wait_for_compiler(native, SECONDS_TO_PAUSE);
  } else if (now - native->last_look > SECONDS_BETWEEN_LOOKS) {
    native->last_look = now;
    if (native->compiler->is_done(native->job, 0)) load(native);
  }
  return true;
}

/* ---- Using it ---- */

static inline size_t room_in(const Native *native, const Expansion *expansion) {
  size_t words = native->evaluator.words,
         room = words == 1 ? expansion->successors.capacity : expansion->successors.capacity / words;
  if (native->evaluator.simple) return size_min(room, expansion->amounts.capacity);
  return native->source.parts_each
             ? room
             : size_min(room, size_min(expansion->moves.capacity, expansion->outcomes.capacity));
}

static bool add_room(const Native *native, Expansion *expansion) {
  size_t room = 2 * room_in(native, expansion) + FIRST_ROOM;
  if (room > LIMIT_ELEMENTS) return false;
  ARRAY_RESERVE(&expansion->successors, room * native->evaluator.words);
  if (native->evaluator.simple) ARRAY_RESERVE(&expansion->amounts, room);
  if (native->evaluator.simple || native->source.parts_each) return true;
  ARRAY_RESERVE(&expansion->moves, room);
  ARRAY_RESERVE(&expansion->outcomes, room);
  return true;
}

/* A kernel with long loops brings the budget's next look at the clock nearer. */
static inline void count_passes(const Native *native) {
  native->budget->until_poll -= native->kernel.space.work_each;
}

/* False, with the expansion still empty, if the kernel declines. */
static ALWAYS_INLINE bool by_kernel(Native *native, const Word *state, Expansion *expansion) {
  KernelOutput output;
  KernelStatus status;
  do {
    output.successors = expansion->successors.items;
    output.amounts = expansion->amounts.items;
    output.moves = expansion->moves.items;
    output.outcomes = expansion->outcomes.items;
    output.unreduced = NULL;
    output.room = room_in(native, expansion);
    status = native->kernel.expand(state, &output, native->source.tables.items);
  } while (UNLIKELY(status == KERNEL_FULL) && add_room(native, expansion));
  if (UNLIKELY(status > KERNEL_TERMINAL)) return false;
  count_passes(native);
  native->kernel.space.expanded++;
  expansion->mover = (Player)output.mover;
  if (status == KERNEL_TERMINAL) {
    expansion->terminal = true;
    expansion->terminal_amount = output.terminal_amount;
    pure_retain_amounts(&native->kernel.space, expansion);
    return true;
  }
  expansion->move_count = output.move_count;
  expansion->successors.count = output.part_count * native->evaluator.words;
  if (native->evaluator.simple) {
    expansion->amounts.count = output.move_count;
  } else if (!(expansion->parts_each = native->source.parts_each)) {
    expansion->moves.count = output.move_count;
    expansion->outcomes.count = output.outcome_count;
  }
  pure_retain_amounts(&native->kernel.space, expansion);
  return true;
}

static bool refuse_difference(Native *native, const Word *state) {
  Machine *machine = native->space->machine;
  if (machine->budget->overrun) return false;
  machine_drop_error(machine);
  Value position = model_space_unpack(native->space, state);
  machine_fail(machine, native->space->model->span, "the native kernel and the evaluator differ in %s",
               machine_show(machine, position));
  machine_help(machine, "this is a fault in ormsc, not in the model; `%s never` avoids it",
               machine_word(machine, ORMSC_WORD_NATIVE));
  value_release(position);
  return false;
}

static bool by_both(Native *native, const Word *state, Expansion *expansion) {
  Expansion *other = &native->checked;
  expansion_clear(other);
  expansion->may_share = false; /* a kernel lists every leaf */
  if (!by_kernel(native, state, other)) return by_evaluator(native, state, expansion);
  if (other->parts_each) expansion_spell_out(other);
  return (native->evaluator.expand(native->evaluator.context, state, expansion) &&
          expansion_equal(expansion, other)) ||
         refuse_difference(native, state);
}

static NEVER_INLINE bool after_decline(Native *native, const Word *state, Expansion *expansion) {
  enum { FAIR_TRIAL = 100000, FEWEST_TAKEN_IN = 20 };
  if (++native->declined > FAIR_TRIAL && native->kernel.space.expanded < native->declined / FEWEST_TAKEN_IN)
    give_up(native, "the kernel declined nearly every state");
  return by_evaluator(native, state, expansion);
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  Native *native = context;
  if (UNLIKELY(native->phase == PHASE_GIVEN_UP || *state > native->kernel.space.last_packed))
    return by_evaluator(native, state, expansion);
  if (UNLIKELY(expansion->may_share) && native->mode == ORMSC_NATIVE_AUTO &&
      sharing_pays(native->space->sharing)) {
    if (native->phase == PHASE_TIMING)
      native->work.why_not = "the evaluator shared the draws, which a kernel cannot";
    return by_evaluator(native, state, expansion);
  }
  if (UNLIKELY(native->phase != PHASE_KERNEL)) return while_waiting(native, state, expansion);
  if (UNLIKELY(native->mode == ORMSC_NATIVE_CHECK)) return by_both(native, state, expansion);
  return by_kernel(native, state, expansion) || after_decline(native, state, expansion);
}

static NEVER_INLINE bool line_by_evaluator(Native *native, const Word *state, Number *number,
                                           Number kernels) {
  const Space *evaluator = &native->evaluator;
  uint64_t call = native->lines_evaluated++;
  bool counts = native->phase < PHASE_KERNEL && is_timed(call);
  double start = counts ? budget_now(native->budget) : 0;
  bool fine = (evaluator->bound ? evaluator->bound : evaluator->estimate)(evaluator->context, state, number);
  if (counts) count_time(native, call, start);
  if (number_is_none(kernels) || (fine && number_equal(*number, kernels))) return fine;
  if (fine) number_release(*number);
  return refuse_difference(native, state);
}

/* The `bound` or the `estimate`: a model has at most one of them. */
static bool line(void *context, const Word *state, Number *number) {
  Native *native = context;
  bool has_kernel = native->line && *state <= native->kernel.space.last_packed;
  count_passes(native);
  *number = LIKELY(has_kernel) ? (Number){native->line(state, native->source.tables.items)} : NUMBER_NONE;
  return LIKELY(!number_is_none(*number) && native->mode != ORMSC_NATIVE_CHECK) ||
         line_by_evaluator(native, state, number, *number);
}

static bool reduce(void *context, Word *state) {
  const Native *native = context;
  return native->evaluator.reduce(native->evaluator.context, state);
}

static bool known(void *context, const Word *state, const struct Game **value) {
  const Native *native = context;
  return native->evaluator.known(native->evaluator.context, state, value);
}

/* The check of `known` is limited by counting work, which a kernel counts otherwise than the evaluator. */
Native *native_attach(ModelSpace *space, OrmscNative mode) {
  if (mode == ORMSC_NATIVE_NEVER || !space->instance || space->options.policy ||
      space->options.without_known || (space->options.whole && space->model->may_split))
    return NULL;
  Space *shape = space_of(space);
  Native *native = memory_new(1, sizeof *native);
  *native =
      (Native){.space = space,
               .budget = space->machine->budget,
               .evaluator = *shape,
               .kernel = {.words = shape->words,
                          .space.last_packed = space->may_intern ? space->first_interned - 1 : UINT64_MAX,
                          .unit_steps = shape->unit_steps},
               .mode = mode,
               .work.why_not = "it was done before a compiler would have paid"};
  const OrmscHost *host = native->budget->host;
  if (host && host->compiler.start)
    native->compiler = &host->compiler;
  else
    give_up(native, "there is no C compiler");
  shape->context = native;
  shape->expand = expand;
  shape->pure = &native->kernel.space;
  if (shape->bound) shape->bound = line;
  if (shape->estimate) shape->estimate = line;
  if (shape->known) shape->known = known;
  if (shape->reduce) shape->reduce = reduce;
  return native;
}

void native_free(Native *native) {
  if (!native) return;
  if (native->job) native->compiler->release(native->job);
  kernel_source_free(&native->source);
  expansion_free(&native->checked);
  free(native);
}

NativeWork native_work(const Native *native) {
  NativeWork work = native->work;
  work.by_kernel = native->kernel.space.expanded;
  return work;
}

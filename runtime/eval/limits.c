/* The limits on time, memory and the size of values. */
#include <string.h>

#include "runtime/conway/game.h"
#include "runtime/eval/machine.h"

enum { LARGEST_SPECULATIVE = 1 << 20, LARGE_COLLECTION = 1 << 16 };

/* ---- The profile ---- */

static HotSpot *spot_for(MachineLimits *limits, Span span) {
  HotSpot *coldest = limits->spots;
  for (HotSpot *spot = limits->spots; spot < limits->spots + PROFILE_SPOTS; spot++) {
    if (spot->span.source == span.source && spot->span.start == span.start) return spot;
    if (spot->work < coldest->work) coldest = spot;
  }
  *coldest = (HotSpot){.span = span};
  return coldest;
}

bool machine_poll(Machine *machine, Span span) {
  MachineLimits *limits = &machine->limits;
  uint64_t before = machine->budget->work;
  limits->polling = span;
  bool going = budget_poll(machine->budget);
  limits->polling = (Span){0};
  uint64_t work = machine->budget->work - before;
  /* A kernel's tables are made on a budget of their own, which counts no states. */
  if (span.source && (!limits->speculative || machine->budget->states)) {
    HotSpot *spot = spot_for(limits, span);
    spot->work += work;
    spot->period_work = work + (spot->period == limits->period ? spot->period_work : 0);
    spot->period = limits->period;
  }
  return going || machine_fail_budget(machine, span);
}

HotSpot machine_hottest_spot(const Machine *machine, bool in_this_period) {
  const MachineLimits *limits = &machine->limits;
  HotSpot hottest = {0};
  for (size_t i = 0; i < PROFILE_SPOTS; i++) {
    HotSpot spot = limits->spots[i];
    if (in_this_period) spot.work = spot.period == limits->period ? spot.period_work : 0;
    if (spot.work > hottest.work) hottest = spot;
  }
  return hottest;
}

void machine_note_hot_spot(Machine *machine, Diagnostic *error, Span spot) {
  const char *quoted = machine_quote(machine, spot);
  if (spot.source == error->span.source && span_line(spot) == span_line(error->span))
    diagnostic_context(error, "much of the work went into this line, at `%s`", quoted);
  else
    diagnostic_place(error, spot, "much of the work went into this");
}

/* ---- Messages ---- */

static size_t megabytes(size_t bytes) {
  return (bytes >> 20) + (bytes >> 19 & 1);
}

Diagnostic *machine_limit_error(const Budget *budget, Span span) {
  if (budget->overrun == OVERRUN_TIME)
    return diagnostic_new(SEVERITY_ERROR, span, "the time limit of %g s was reached", budget->time_limit);
  if (budget->overrun != OVERRUN_MEMORY) return diagnostic_new(SEVERITY_ERROR, span, "interrupted");
  bool is_full = !budget->memory_wanted || budget->memory_used >= budget->memory_limit;
  return diagnostic_new(SEVERITY_ERROR, span, "the memory limit of %zu MB %s", budget->memory_limit >> 20,
                        is_full ? "was reached" : "would be passed");
}

/* Whether the refused block was for the collection that was last allowed. Growing doubles it at most. */
static bool was_for_collection(const Machine *machine) {
  const MachineLimits *limits = &machine->limits;
  size_t wanted = machine->budget->memory_wanted;
  return limits->latest_large.work == machine->budget->work && wanted >= limits->latest_large.count &&
         wanted <= 4 * sizeof(Value) * limits->latest_large.count;
}

/* A `def` under way whose memo takes a good part of the memory, or NULL. */
static const IrFunction *largest_memo(const Machine *machine) {
  enum { LEAST_BYTES_PER_CALL = 32, GOOD_PART = 32 };
  const IrFunction *largest = NULL;
  size_t most = machine->budget->memory_used / GOOD_PART / LEAST_BYTES_PER_CALL;
  for (size_t i = 0; i < machine->program->function_count; i++) {
    if (!machine->cache.memos[i].is_in_use || machine->cache.memos[i].results.count <= most) continue;
    most = machine->cache.memos[i].results.count;
    largest = machine->program->functions[i];
  }
  return largest;
}

static void explain_memory(Machine *machine) {
  const Budget *budget = machine->budget;
  size_t wanted = budget->memory_wanted;
  Buffer text = {0};
  if (wanted == SIZE_MAX) {
    buffer_add(&text, "a table or a collection outgrew the largest size that it can have");
  } else if (megabytes(wanted)) {
    buffer_format(&text, "%zu MB were in use, and %zu MB more were asked for at once",
                  megabytes(budget->memory_used), megabytes(wanted));
    if (was_for_collection(machine))
      buffer_format(&text, ", for the %zu elements of `%s`", machine->limits.latest_large.count,
                    machine_quote(machine, machine->limits.latest_large.span));
  } else if (wanted) {
    buffer_format(&text, "%zu MB were in use", megabytes(budget->memory_used));
  }
  if (text.length) diagnostic_context(machine->error, "%s", text.bytes);
  buffer_free(&text);
  const IrFunction *function = largest_memo(machine);
  if (!function) return;
  diagnostic_context(machine->error, "`%s` remembers each of its calls, and had made %zu different ones",
                     function->name, machine->cache.memos[function->index].results.count);
  machine_help(machine, "give `%s` fewer or smaller arguments, or raise the limit with %s", function->name,
               machine_word(machine, ORMSC_WORD_MEMORY_LIMIT));
}

bool machine_fail_budget(Machine *machine, Span span) {
  if (machine->error) return false;
  machine->error = machine_limit_error(machine->budget, span);
  if (machine->budget->overrun == OVERRUN_MEMORY) explain_memory(machine);
  machine->messages.notes_on_limit = machine->error->notes.count;
  return false;
}

void machine_fail_system_memory(Machine *machine, Span span) {
  machine_fail(machine, span, "there is no memory left");
  explain_memory(machine);
  machine_help(machine, "try smaller parameters, or close other programs");
}

/* ---- Sizes ---- */

Value machine_fail_speculation(Machine *machine) {
  return machine_fail(machine, (Span){0}, "this is left until it is needed");
}

bool machine_check_games(Machine *machine, Span span) {
  if (!game_failed(machine->games)) return true;
  Buffer text = {0};
  GameFailure failure = game_take_failure(machine->games, &text);
  const char *reason = machine_keep(machine, &text);
  if (failure == GAME_OUT_OF_BUDGET) return machine_fail_budget(machine, span);
  machine_fail(machine, span, "%s", reason);
  return false;
}

/* A case that may never occur must not use up the time or the memory. */
static bool is_too_large_to_speculate(Machine *machine, double size) {
  if (!machine->limits.speculative || size <= LARGEST_SPECULATIVE) return false;
  machine_fail_speculation(machine);
  return true;
}

bool machine_allow_many(Machine *machine, Span span, double count, const char *advice) {
  if (is_too_large_to_speculate(machine, count)) return false;
  if (count <= LIMIT_ELEMENTS) {
    bool going = machine_spend(machine, span, (uint64_t)count / 8);
    if (UNLIKELY(count >= LARGE_COLLECTION))
      machine->limits.latest_large = (LargeCollection){span, (size_t)count, machine->budget->work};
    return going;
  }
  machine_fail(machine, span, "this would have more than %d elements, the limit for one collection",
               LIMIT_ELEMENTS);
  machine_help(machine, "%s", advice);
  return false;
}

bool machine_allow_elements(Machine *machine, Span span, double count) {
  return machine_allow_many(machine, span, count,
                            "go through the elements without keeping them, as in `sum(f(x) for x in 1..n)`; "
                            "a range is never built");
}

bool machine_allow_bits(Machine *machine, Span span, double bits) {
  if (is_too_large_to_speculate(machine, bits)) return false;
  if (bits <= LIMIT_NUMBER_BITS) return machine_spend(machine, span, (uint64_t)bits / 64);
  machine_fail(machine, span,
               "this number would have more than ten million digits, the limit for one number");
  const char *source = machine_quote(machine, span);
  if (strchr(source, '^') != strrchr(source, '^'))
    machine_help(machine, "`^` groups from the right: a^b^c is a^(b^c)");
  else
    machine_help(machine, "check the formula for a value that is too large, or that keeps growing");
  return false;
}

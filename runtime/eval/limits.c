/* What the machine says when a limit on time or memory is reached, and the profile that tells where the work
   went. */
#include "runtime/eval/machine.h"

/* ---- The profile ---- */

static HotSpot *spot_for(Profile *profile, Span span) {
  HotSpot *coldest = profile->spots;
  for (HotSpot *spot = profile->spots; spot < profile->spots + PROFILE_SPOTS; spot++) {
    if (spot->span.source == span.source && spot->span.start == span.start) return spot;
    if (spot->work < coldest->work) coldest = spot;
  }
  *coldest = (HotSpot){.span = span};
  return coldest;
}

bool machine_poll(Machine *machine, Span span) {
  Profile *profile = &machine->profile;
  uint64_t before = machine->budget->work;
  bool going = budget_poll(machine->budget);
  uint64_t work = machine->budget->work - before;
  if (span.source && !machine->on_trial) {
    HotSpot *spot = spot_for(profile, span);
    spot->work += work;
    spot->period_work = work + (spot->period == profile->period ? spot->period_work : 0);
    spot->period = profile->period;
  }
  return going || machine_fail_budget(machine, span);
}

HotSpot machine_hottest_spot(const Machine *machine, bool in_this_period) {
  const Profile *profile = &machine->profile;
  HotSpot hottest = {0};
  for (size_t i = 0; i < PROFILE_SPOTS; i++) {
    HotSpot spot = profile->spots[i];
    if (in_this_period) spot.work = spot.period == profile->period ? spot.period_work : 0;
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
  const Profile *profile = &machine->profile;
  size_t wanted = machine->budget->memory_wanted;
  return profile->collection.work == machine->budget->work && wanted >= profile->collection.count &&
         wanted <= 4 * sizeof(Value) * profile->collection.count;
}

/* A `def` under way whose memo takes a good part of the memory, or NULL. */
static const IrFunction *largest_memo(const Machine *machine) {
  enum { LEAST_BYTES_PER_CALL = 32, GOOD_PART = 32 };
  const IrFunction *largest = NULL;
  size_t most = machine->budget->memory_used / GOOD_PART / LEAST_BYTES_PER_CALL;
  for (size_t i = 0; i < machine->program->function_count; i++) {
    if (!machine->memos[i].is_in_use || machine->memos[i].results.count <= most) continue;
    most = machine->memos[i].results.count;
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
      buffer_format(&text, ", for the %zu elements of `%s`", machine->profile.collection.count,
                    machine_quote(machine, machine->profile.collection.span));
  } else if (wanted) {
    buffer_format(&text, "%zu MB were in use", megabytes(budget->memory_used));
  }
  if (text.length) diagnostic_context(machine->error, "%s", text.bytes);
  buffer_free(&text);
  const IrFunction *function = largest_memo(machine);
  if (!function) return;
  diagnostic_context(machine->error, "`%s` remembers each of its calls, and had made %zu different ones",
                     function->name, machine->memos[function->index].results.count);
  machine_help(machine, "give `%s` fewer or smaller arguments, or raise the limit with --memory-limit",
               function->name);
}

bool machine_fail_budget(Machine *machine, Span span) {
  if (machine->error) return false;
  machine->error = machine_limit_error(machine->budget, span);
  if (machine->budget->overrun == OVERRUN_MEMORY) explain_memory(machine);
  machine->notes_on_limit = machine->error->notes.count;
  return false;
}

void machine_fail_system_memory(Machine *machine, Span span) {
  machine_fail(machine, span, "there is no memory left");
  explain_memory(machine);
  machine_help(machine, "try smaller parameters, or close other programs");
}

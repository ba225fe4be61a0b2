/* The summary of a task that reached a limit: how far it came, where its work went, and what to try. It is
   judged from counts of work, which a busy machine does not change. */
#include "runtime/engine/answers.h"

#include <inttypes.h>
#include <string.h>

#include "support/buffer.h"

enum { MOST_VARIABLES_SHOWN = 3, MOST_TASKS_SHOWN = 3, MOST_NOTES = 12 };

/* An ordinary state takes some tens of units of work, and has as many moves. */
enum {
  COSTLY_WORK = 500,
  MANY_BRANCHES = 500,
  LONG_WORDS = 16,
  MANY_NUMBER_WORDS = 32,
  DIGITS_IN_A_WORD = 19
};

static const double COSTLY_SECONDS = 1e-4;
static const uint64_t SLOW_WORK = 100000000; /* some seconds */

typedef enum Cause {
  CAUSE_MANY_STATES,
  CAUSE_EARLIER_WORK,
  CAUSE_INNER_QUESTIONS,
  CAUSE_DRAWS,
  CAUSE_DECISIONS,
  CAUSE_LONG_NUMBERS,
  CAUSE_COSTLY_LINE,
  CAUSE_CALCULATION,
} Cause;

static Counts counts_now(const Budget *budget) {
  return (Counts){budget->work, budget->work_between_states, budget->states, number_tally.words};
}

void summary_start(Task *task) {
  Machine *machine = task->session->machine;
  task->at_start = counts_now(machine->budget);
  if (task->outer) return;
  machine->limits.period++;
  number_tally.longest = 0;
}

/* ---- How far it came ---- */

typedef struct Growth {
  const char *name;
  Value seen; /* the set of its values among the samples */
} Growth;

static Growth growth_of(Task *task, size_t variable) {
  ModelSpace *space = task->space;
  const StateList *samples = &task->context.samples;
  Values seen = {0};
  for (size_t at = 0; at < samples->count; at += space_of(space)->words) {
    if (model_space_is_interned(space, samples->items + at)) continue;
    Value position = model_space_unpack(space, samples->items + at);
    ARRAY_PUSH(&seen, value_retain(value_compound(position)->items[variable]));
    value_release(position);
  }
  return (Growth){space->model->states[variable]->name, set_take(&seen)};
}

static bool is_long(Value value) {
  return value_is_number(value) && number_size(value_number(value)) > LONG_WORDS * GMP_NUMB_BITS;
}

static void write_growth(Machine *machine, Growth growth, Buffer *out) {
  const Compound *seen = value_compound(growth.seen);
  Value least = seen->items[0], greatest = seen->items[seen->count - 1];
  buffer_format(out, "%s`%s` (", out->length ? ", " : "", growth.name);
  if (is_long(least) || is_long(greatest))
    buffer_add(out, "to very long numbers)");
  else if (value_is_number(least) && value_is_number(greatest))
    buffer_format(out, "from %s to %s)", machine_show(machine, least), machine_show(machine, greatest));
  else
    buffer_format(out, "such as %s)", machine_show(machine, greatest));
}

/* Gives whether a variable holds long numbers. */
static bool add_growth(Task *task, Diagnostic *diagnostic) {
  size_t count = task->space->model->state_count;
  Growth growths[count + 1];
  for (size_t i = 0; i < count; i++) {
    Growth growth = growth_of(task, i);
    size_t at = i;
    for (; at && collection_count(growths[at - 1].seen) < collection_count(growth.seen); at--)
      growths[at] = growths[at - 1];
    growths[at] = growth;
  }
  Buffer text = {0};
  bool has_long = false;
  for (size_t i = 0; i < count; i++) {
    const Compound *seen = value_compound(growths[i].seen);
    for (size_t at = 0; at < seen->count; at++) has_long |= is_long(seen->items[at]);
    if (i < MOST_VARIABLES_SHOWN && collection_count(growths[i].seen) > 1)
      write_growth(task->session->machine, growths[i], &text);
    value_release(growths[i].seen);
  }
  if (text.length) diagnostic_context(diagnostic, "the variables that grew most: %s", text.bytes);
  buffer_free(&text);
  return has_long;
}

/* A* and IDA* take turns, and the context names only the last. A* visits a state about once. */
static Method main_method(const SolveContext *context) {
  bool took_turns = context->method == METHOD_A_STAR && context->expansions / 16 > context->states;
  return took_turns ? METHOD_IDA_STAR : context->method;
}

/* Gives whether the states could be counted. They cannot if the solver was stopped inside an allocation. */
static bool add_states(const Task *task, Diagnostic *diagnostic) {
  const SolveContext *context = &task->context;
  Method method = main_method(context);
  bool is_counted = method && context->states && method_stores_states(method);
  Buffer text = {0};
  if (is_counted)
    buffer_format(&text, "%" PRIu64 " state%s of %s %s seen", context->states, plural(context->states),
                  task_subject(task), context->states == 1 ? "was" : "were");
  else
    buffer_format(&text, "%" PRIu64 " visit%s to states of %s %s made", context->expansions,
                  plural(context->expansions), task_subject(task), context->expansions == 1 ? "was" : "were");
  if (is_counted && context->expansions / 2 > context->states)
    buffer_format(&text, " in %" PRIu64 " visits", context->expansions);
  if (method) buffer_format(&text, ", by %s", method_title(method));
  if (!method_stores_states(method)) buffer_add(&text, ", which may visit one state many times");
  diagnostic_context(diagnostic, "%s", text.bytes);
  buffer_free(&text);
  return is_counted;
}

/* NULL if it is too long to be of use. A long fraction, as sums of roots give, is rounded. */
static const char *show_total(const Task *task, Number total) {
  enum { LONGEST_FRACTION = 12 };
  Machine *machine = task->session->machine;
  Value value = value_of_number(model_flip(task->space->model, total));
  const char *shown = is_long(value) ? NULL : machine_show(machine, value);
  if (shown && strchr(shown, '/') && strlen(shown) > LONGEST_FRACTION) {
    Buffer text = {0};
    buffer_add(&text, "≈ ");
    number_write_estimate(&text, value_number(value));
    shown = machine_keep(machine, &text);
  }
  value_release(value);
  return shown;
}

static void add_incumbent(const Task *task, Diagnostic *diagnostic) {
  const char *absence = task_why_no_incumbent(task);
  if (absence) {
    diagnostic_context(diagnostic, "there is no best plan so far: %s", absence);
    return;
  }
  Number achieved = task->context.upper;
  if (task->space->subject != SUBJECT_MODEL || number_is_none(achieved) || task->context.on_plan) return;
  const char *total = show_total(task, achieved);
  if (total)
    diagnostic_context(diagnostic, "the best plan so far comes to %s; at a limit, `solve` shows that plan",
                       total);
}

static void add_bound(const Task *task, Diagnostic *diagnostic) {
  const ModelSpace *space = task->space;
  Number proven = task->context.lower;
  if (space->subject != SUBJECT_MODEL || number_is_none(proven) || number_is_infinite(proven)) return;
  const char *bound = show_total(task, proven);
  if (bound)
    diagnostic_context(diagnostic, "the best bound so far: the value is at %s %s",
                       space->model->objective.maximize ? "most" : "least", bound);
}

/* ---- Where the work went ---- */

static bool is_draw(const IrModel *model, Span span) {
  for (size_t i = 0; model && i < model->decision_count; i++)
    for (size_t at = 0; at < model->decisions[i].step_count; at++) {
      const IrStep *step = &model->decisions[i].steps[at];
      if (step->span.source == span.source && step->span.start == span.start)
        return step->kind == IR_STEP_CHANCE || step->kind == IR_STEP_ADVERSARY;
    }
  return false;
}

/* `spot` is set if one place in the model took much of the work. */
static Cause find_cause(const Task *task, Span *spot) {
  const Machine *machine = task->session->machine;
  const Space *space = space_of(task->space);
  Counts now = counts_now(machine->budget), start = task->at_start;
  uint64_t work = now.work - start.work, by_method = task->context.expansions ? task->context.expansions : 1,
           visits = by_method + task->context.expansions_in_turns;
  if (!task->outer && machine->budget->overrun != OVERRUN_MEMORY && work < now.work / 4)
    return CAUSE_EARLIER_WORK;
  if (now.states - start.states > 8 * visits) return CAUSE_INNER_QUESTIONS;
  HotSpot hottest = machine_hottest_spot(machine, true);
  if (hottest.work >= work / 4 && hottest.work / visits >= COSTLY_WORK) *spot = hottest.span;
  if (spot->source && is_draw(task->space->model, *spot)) return CAUSE_DRAWS;
  if (number_tally.longest >= LONG_WORDS &&
      (now.number_words - start.number_words) / visits >= MANY_NUMBER_WORDS)
    return CAUSE_LONG_NUMBERS;
  if (task->context.branches / by_method >= MANY_BRANCHES &&
      (!spot->source || task->context.branches >= hottest.work / 4))
    return space->has_chance || space->has_adversary ? CAUSE_DRAWS : CAUSE_DECISIONS;
  if (spot->source) return CAUSE_COSTLY_LINE;
  bool has_stalled = (work / visits >= COSTLY_WORK || task->context.method == METHOD_FLOATING_POINT) &&
                     now.work_between_states - start.work_between_states > work / 2;
  if (has_stalled) return CAUSE_CALCULATION;
  /* A kernel has no profile, and charges for the longest that its loops could be; so the clock must agree. */
  bool is_slow =
      work / visits >= COSTLY_WORK &&
      (budget_now(task->session->machine->budget) - task->started) / (double)visits >= COSTLY_SECONDS;
  return is_slow ? CAUSE_COSTLY_LINE : CAUSE_MANY_STATES;
}

static void add_cause(const Task *task, Cause cause, Diagnostic *diagnostic) {
  const SolveContext *context = &task->context;
  uint64_t finished = context->expansions - (context->culprit.count > 0);
  uint64_t each = finished ? context->branches / finished : 0;
  switch (cause) {
  case CAUSE_MANY_STATES:
    if (task->session->machine->budget->overrun == OVERRUN_MEMORY)
      diagnostic_context(
          diagnostic, "the solver keeps the states that it meets, in tables that double when they are full");
    break;
  case CAUSE_EARLIER_WORK:
    diagnostic_context(diagnostic, "most of the work was done before this question was asked");
    break;
  case CAUSE_INNER_QUESTIONS:
    diagnostic_context(diagnostic, "most of the work went into the questions that its lines ask");
    break;
  case CAUSE_DRAWS:
    if (each < MANY_BRANCHES)
      diagnostic_context(diagnostic, "the work went into the draws, which have very many outcomes together");
    else
      diagnostic_context(diagnostic,
                         "the work went into the draws: a state has about %" PRIu64 " decisions and outcomes",
                         each);
    break;
  case CAUSE_DECISIONS:
    diagnostic_context(diagnostic, "the work went into the decisions: a state has very many");
    break;
  case CAUSE_LONG_NUMBERS:
    diagnostic_context(diagnostic,
                       "the work went into exact numbers, which had grown to about %" PRIu64 " digits",
                       number_tally.longest * DIGITS_IN_A_WORD / 100 * 100);
    break;
  case CAUSE_COSTLY_LINE: diagnostic_context(diagnostic, "each state takes much work"); break;
  case CAUSE_CALCULATION:
    diagnostic_context(diagnostic,
                       "the work went into calculating their values%s, and not into finding more states",
                       context->method == METHOD_FLOATING_POINT ? "" : " exactly");
    break;
  }
}

static const char *advice_on(const Task *task, Cause cause) {
  const ModelSpace *space = task->space;
  switch (cause) {
  case CAUSE_EARLIER_WORK:
  case CAUSE_INNER_QUESTIONS: return "ask fewer or smaller questions, or raise the limit";
  case CAUSE_DRAWS:
    return "draws in one decision multiply: draw from fewer outcomes, or draw just what matters, such as the "
           "total of "
           "several dice";
  case CAUSE_DECISIONS: return "offer fewer decisions, or split one large choice into several steps";
  case CAUSE_COSTLY_LINE:
    return "look for a long loop or a slow `def` in the decisions; a table in a `let` is worked out only "
           "once";
  case CAUSE_LONG_NUMBERS:
  case CAUSE_CALCULATION:
    if (task->context.method == METHOD_FLOATING_POINT) return "try smaller parameters, or a larger `within`";
    if (space->subject != SUBJECT_MODEL && space->subject != SUBJECT_MINIMAX) return "try smaller parameters";
    return "fractions grow with every step and every digit: try fewer states or steps, and rounder "
           "probabilities and "
           "discounts, such as 0.95 for 0.9537";
  case CAUSE_MANY_STATES: break;
  }
  if (space->subject == SUBJECT_MINIMAX && !method_stores_states(task->context.method))
    return "search less deeply; `value` visits each position only once";
  if (!space->instance) return "try smaller parameters";
  if (space->instance->layout->bounded)
    return space->model->symmetry_count
               ? "try smaller parameters, or fewer state variables"
               : "try smaller parameters, fewer state variables, or a `symmetry` line";
  return "if the states never run out, stop their growth with a `when` line; otherwise try smaller "
         "parameters";
}

static void add_help_once(Diagnostic *diagnostic, const char *help) {
  ARRAY_EACH (note, &diagnostic->notes)
    if (!strcmp(note->text, help)) return;
  diagnostic_help(diagnostic, "%s", help);
}

/* ---- Suggesting an estimate ---- */

static bool is_slowed_by_exactness(const Task *task, Cause cause) {
  const Space *space = space_of(task->space);
  Counts now = counts_now(task->session->machine->budget), start = task->at_start;
  bool has_explored = now.work_between_states - start.work_between_states > (now.work - start.work) / 2;
  bool calculates = cause == CAUSE_LONG_NUMBERS || cause == CAUSE_CALCULATION ||
                    (cause == CAUSE_MANY_STATES && has_explored);
  bool has_nature =
      task->space->subject == SUBJECT_MODEL ? family_of_model(space) == FAMILY_MDP : space->has_chance;
  return calculates && task->takes_within && has_nature && task->context.method != METHOD_FLOATING_POINT &&
         (space->objective.total == TOTAL_SUM || space->objective.total == TOTAL_AVERAGE);
}

static void suggest_within(const Task *task, Diagnostic *diagnostic) {
  Machine *machine = task->session->machine;
  Buffer help = {0};
  if (task->within > 0 && session_method(task->session))
    buffer_format(&help, "`within` has no effect under `%s`", machine_word(machine, ORMSC_WORD_METHOD));
  else if (task->within > 0)
    buffer_add(&help, "floating point could not prove that error here, so the exact method took over; "
                      "a larger `within` may help");
  else
    buffer_add(&help, "if a few decimal places will do, `value(…, within = 1e-6)` is far faster");
  if (task->within <= 0 && task->session->settings.within <= 0)
    buffer_format(&help, ", and so is a run with `%s 1e-6`", machine_word(machine, ORMSC_WORD_WITHIN));
  add_help_once(diagnostic, machine_keep(machine, &help));
}

bool session_would_gain_by_estimate(const Session *session) {
  const Task *task = session->task;
  return task && !task->outer && task->within <= 0 && session->settings.within <= 0 &&
         is_slowed_by_exactness(task, find_cause(task, &(Span){0}));
}

void summary_warn_if_slow(Task *task) {
  Machine *machine = task->session->machine;
  if (task->outer || machine->budget->work - task->at_start.work < SLOW_WORK ||
      !is_slowed_by_exactness(task, find_cause(task, &(Span){0})))
    return;
  Diagnostic *warning =
      machine_warn(machine, task->span, "finding the exact value of %s was slow", task_subject(task));
  if (warning) suggest_within(task, warning);
}

/* ---- The whole ---- */

static void summarize(Task *task, Diagnostic *diagnostic) {
  Machine *machine = task->session->machine;
  Span spot = {0};
  Cause cause = find_cause(task, &spot);
  bool is_counted = add_states(task, diagnostic);
  bool has_long_state = task->space->instance &&
                        (cause == CAUSE_MANY_STATES || cause == CAUSE_LONG_NUMBERS) &&
                        add_growth(task, diagnostic);
  /* An inner question is only the one that happened to be open, unless it took the work itself. */
  if (task->outer &&
      machine->budget->work - task->at_start.work < (machine->budget->work - task->outer->at_start.work) / 4)
    return;
  add_cause(task, cause, diagnostic);
  add_bound(task, diagnostic);
  add_incumbent(task, diagnostic);
  if (spot.source) machine_note_hot_spot(machine, diagnostic, spot);
  if (!has_long_state && is_slowed_by_exactness(task, cause)) suggest_within(task, diagnostic);
  if (machine->budget->overrun == OVERRUN_INTERRUPT) return;
  if (has_long_state) {
    add_help_once(diagnostic,
                  "keep the state short, as with `round(…)`, and stop its growth with a `when` line");
  } else if (cause == CAUSE_MANY_STATES && !is_counted && task->context.method &&
             space_of(task->space)->bound) {
    Buffer help = {0};
    buffer_format(&help,
                  "try smaller parameters or a tighter `bound`; if many ways lead to one state, "
                  "`%s astar` is faster",
                  machine_word(machine, ORMSC_WORD_METHOD));
    add_help_once(diagnostic, machine_keep(machine, &help));
  } else {
    add_help_once(diagnostic, advice_on(task, cause));
  }
}

void session_summarize(Session *session, Diagnostic *diagnostic) {
  Task *task = session->task;
  for (size_t shown = 0; task && shown < MOST_TASKS_SHOWN; task = task->outer, shown++)
    summarize(task, diagnostic);
}

void summary_complete_error(Task *task) {
  Machine *machine = task->session->machine;
  Diagnostic *error = machine->error;
  /* Wherever the limit struck, it is the question that took too long. */
  if (error && !error->notes.count)
    machine_drop_error(machine);
  else if (error && error->notes.count == machine->messages.notes_on_limit)
    error->span = task->span;
  machine_fail_budget(machine, task->span);
  if (machine->error->notes.count < MOST_NOTES) summarize(task, machine->error);
}

#include "runtime/library/profile.h"

#include <inttypes.h>
#include <string.h>

#include "lang/passes/passes.h"
#include "runtime/eval/evaluate.h"

static const double LEAST_SECONDS = 0.2, NOTABLE_SHARE = 0.15;

/* An ordinary state takes some tens of units of work. */
enum { MOST_LINES = 3, QUOTED_BYTES = 60, COSTLY_WORK = 200, DIGITS_IN_A_WORD = 19 };

/* ---- Sampling ---- */

Profile profile_start(const Budget *budget) {
  return (Profile){.now = budget_clock(budget, ORMSC_CLOCK_PROCESSOR),
                   .work = budget->work,
                   .states = budget->states,
                   .number_words = number_tally.words};
}

/* A new place takes the entry that has least. */
static ProfileEntry *entry_for(Profile *profile, Span span) {
  ProfileEntry *least = profile->places;
  for (ProfileEntry *entry = least; entry < profile->places + PROFILE_PLACES; entry++) {
    if (entry->span.source == span.source && entry->span.start == span.start) return entry;
    if (entry->seconds < least->seconds) least = entry;
  }
  *least = (ProfileEntry){.span = span};
  return least;
}

void profile_sample(Profile *profile, const Session *session) {
  const Machine *machine = session_machine(session);
  const Budget *budget = machine->budget;
  double now = budget_clock(budget, ORMSC_CLOCK_PROCESSOR), seconds = now - profile->now;
  /* Each call of the library may run on a thread of its own, with a new tally. */
  uint64_t words =
      number_tally.words - (number_tally.words < profile->number_words ? 0 : profile->number_words);
  uint64_t work = budget->work - profile->work;
  bool is_solving = session_is_solving(session);
  ProfileEntry *entry = machine->limits.polling.source      ? entry_for(profile, machine->limits.polling)
                        : !is_solving                       ? &(ProfileEntry){0}
                        : budget->states != profile->states ? &profile->exploring
                                                            : &profile->calculating;
  entry->seconds += seconds;
  entry->work += work;
  if (words > work / 4) entry->on_numbers += seconds;
  profile->seconds += seconds;
  if (is_solving) profile->solving += seconds;
  if (is_solving && entry != &profile->calculating) profile->solving_work += work;
  if (number_tally.longest > profile->longest_number) profile->longest_number = number_tally.longest;
  profile->now = now;
  profile->work = budget->work;
  profile->states = budget->states;
  profile->number_words = number_tally.words;
}

/* ---- What stands at a place ---- */

static bool is_constant(const IrProgram *program, Span span) {
  for (size_t i = 0; i < program->constant_count; i++)
    if (program->constants[i]->value.expr && span_covers(program->constants[i]->value.expr->span, span))
      return true;
  return false;
}

static const IrFunction *function_at(const IrProgram *program, Span span) {
  for (size_t i = 0; i < program->function_count; i++)
    if (span_covers(program->functions[i]->body.expr->span, span)) return program->functions[i];
  return NULL;
}

static bool is_clause(const IrStep *step, IrClauseKind kind) {
  return step->kind == IR_STEP_CLAUSE && step->clause.kind == kind;
}

static void note_loop(void *has_loop, IrExpr *expr) {
  *(bool *)has_loop |= expr->op == IR_LOOP;
}

/* A draw that polls with this span, or a `for` of the header that does, or one of whose quick tests does. */
static const IrStep *branching_in(const IrDecision *decision, Span span) {
  const IrStep *loop = NULL;
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
    if (is_clause(step, IR_CLAUSE_FOR)) loop = step;
    if ((step == loop || step_is_draw(step)) && step->span.source == span.source &&
        step->span.start == span.start)
      return step;
    if (!is_clause(step, IR_CLAUSE_IF) || !span_covers(step->clause.expr->span, span)) continue;
    bool has_loop = false;
    walk_expression(step->clause.expr, note_loop, &has_loop);
    return has_loop ? NULL : loop;
  }
  return NULL;
}

static const IrStep *branching_at(const IrProgram *program, Span span) {
  const IrStep *step = NULL;
  for (size_t i = 0; i < program->model_count; i++)
    for (size_t at = 0; at < program->models[i]->decision_count && !step; at++)
      step = branching_in(&program->models[i]->decisions[at], span);
  return step;
}

/* The model and the method that took longest. Either may be NULL. */
typedef struct MainSolve {
  const IrModel *model;
  const char *method;
} MainSolve;

static MainSolve main_solve(Session *session) {
  const IrProgram *program = session_machine(session)->program;
  const Statistic *longest = NULL;
  ARRAY_EACH (statistic, &session_statistics(session)->methods)
    if (!longest || statistic->seconds > longest->seconds) longest = statistic;
  for (size_t i = 0; longest && i < program->model_count; i++)
    if (!strcmp(program->models[i]->name, longest->subject))
      return (MainSolve){program->models[i], longest->method};
  return (MainSolve){0};
}

/* ---- Remarks ---- */

static int percent(const Profile *profile, double seconds) {
  return (int)(100 * seconds / profile->seconds + 0.5);
}

static bool is_notable(const Profile *profile, double seconds) {
  return seconds >= NOTABLE_SHARE * profile->seconds;
}

static bool has_costly_states(const Profile *profile) {
  return profile->solving_work / (profile->states + 1) >= COSTLY_WORK;
}

static bool is_estimated(MainSolve solve) {
  return solve.method && strstr(solve.method, "floating");
}

/* `solve` is empty for the numbers of a line. */
static void advise_on_numbers(const Profile *profile, MainSolve solve, Buffer *out) {
  uint64_t words =
      profile->longest_number > number_tally.longest ? profile->longest_number : number_tally.longest;
  uint64_t digits = words * DIGITS_IN_A_WORD, unit = digits < 200 ? 10 : 100;
  if (solve.model && solve.model->has_chance && !is_estimated(solve)) {
    buffer_add(out, " That was arithmetic on long exact fractions. If a few decimal places will do, ask for "
                    "`value(p, within = 1e-6)`.");
    return;
  }
  if (digits < 100) {
    buffer_add(out,
               " That was arithmetic on numbers too long for a machine word. Try fewer of them, or shorter "
               "ones, as in `round(1000 * x)`.");
    return;
  }
  buffer_format(out,
                " That was arithmetic on exact numbers of up to about %" PRIu64
                " digits. Try fewer steps or rounder "
                "figures, or cut fractions short, as in `round(1000 * x) / 1000`.",
                digits / unit * unit);
}

static void advise_on_function(const Machine *machine, const IrFunction *function, uint64_t work,
                               Buffer *out) {
  size_t calls = machine->cache.memos[function->index].results.count;
  if (!function->recursive)
    buffer_format(
        out,
        " `%s` is worked out anew at each call. If its arguments repeat, keep its results in a `let`, "
        "as a list or a map; else give it smaller collections to go through.",
        function->name);
  else if (function->model && function->reads & IR_READS_STATE)
    buffer_format(out,
                  " `%s` reads the state, so it remembers its results only within one state. Pass it just "
                  "the values that it needs.",
                  function->name);
  else if (calls && work / calls >= COSTLY_WORK)
    buffer_format(out, " `%s` has only %zu different calls, but each runs long loops. Narrow their ranges.",
                  function->name, calls);
  else
    buffer_format(
        out,
        " `%s` was worked out for %zu different calls. Try smaller cases, or fewer arguments: if one "
        "is a running total, return it instead.",
        function->name, calls);
}

static void advise_on_place(const Profile *profile, const Machine *machine, ProfileEntry line, Buffer *out) {
  Span span = line.span;
  const IrFunction *function = function_at(machine->program, span);
  const IrStep *step = branching_at(machine->program, span);
  bool is_once = is_constant(machine->program, span);
  bool is_in_model = !is_once && profile->solving > profile->seconds / 2;
  if (is_in_model && !has_costly_states(profile)) return; /* the line is quick, and the states are many */
  if (function && !is_once)
    advise_on_function(machine, function, line.work, out);
  else if (step && step_is_draw(step))
    buffer_add(
        out,
        " The draws of one decision multiply. Draw just what matters, such as the total of several dice.");
  else if (step)
    buffer_add(out,
               " Each state tries all these values. Work out the right ones from the state, as in `to in "
               "neighbours(at, open)`, or put first a `when` like `road[1] == at`, which is looked up.");
  else if (is_in_model)
    buffer_add(out,
               " It runs again in every state. Work it out beforehand as a table in a `let`, or keep its "
               "result in a `state` that each decision updates. If it searches or filters a list whose order "
               "does not matter, use a set.");
  else
    buffer_add(
        out,
        " It goes through many elements. Narrow its ranges, and put each `if` straight after the `for` that "
        "it needs.");
}

/* Adds up the entries of one line, and empties them. The span is that of the largest. */
static ProfileEntry take_line(ProfileEntry *places, Span span) {
  ProfileEntry line = {0};
  double most = 0;
  for (ProfileEntry *entry = places; entry < places + PROFILE_PLACES; entry++) {
    if (entry->span.source != span.source || span_line(entry->span) != span_line(span)) continue;
    if (entry->seconds > most) line.span = entry->span;
    if (entry->seconds > most) most = entry->seconds;
    line.seconds += entry->seconds;
    line.work += entry->work;
    line.on_numbers += entry->on_numbers;
    *entry = (ProfileEntry){0};
  }
  return line;
}

static int by_falling_seconds(const void *a, const void *b) {
  double x = ((const ProfileEntry *)a)->seconds, y = ((const ProfileEntry *)b)->seconds;
  return (x < y) - (x > y);
}

static void remark_on_line(const Profile *profile, Session *session, ProfileEntry line) {
  Machine *machine = session_machine(session);
  Span whole = source_line(line.span.source, span_line(line.span));
  while (whole.source->text[whole.start] == ' ' || whole.source->text[whole.start] == '\t') whole.start++;
  Buffer text = {0};
  buffer_format(&text, "%d%% of the time went to %s:%zu", percent(profile, line.seconds), whole.source->name,
                span_line(whole));
  if (!machine->program->is_sealed)
    buffer_format(&text, ", `%s`", machine_quote_up_to(machine, whole, QUOTED_BYTES));
  buffer_add_char(&text, '.');
  if (line.on_numbers > line.seconds / 2)
    advise_on_numbers(profile, (MainSolve){0}, &text);
  else if (!machine->program->is_sealed)
    advise_on_place(profile, machine, line, &text);
  session_remark(session, "%s", text.bytes);
  buffer_free(&text);
}

/* Gives whether there were any. */
static bool remark_on_lines(const Profile *profile, Session *session) {
  Profile rest = *profile;
  ProfileEntry lines[PROFILE_PLACES] = {0};
  double total = 0;
  for (size_t i = 0; i < PROFILE_PLACES; i++) {
    if (rest.places[i].seconds > 0) lines[i] = take_line(rest.places, rest.places[i].span);
    total += lines[i].seconds;
  }
  if (!is_notable(profile, total)) return false;
  qsort(lines, PROFILE_PLACES, sizeof *lines, by_falling_seconds);
  for (size_t i = 0; i < MOST_LINES && (!i || is_notable(profile, lines[i].seconds)); i++)
    remark_on_line(profile, session, lines[i]);
  return true;
}

/* Only lines that the model may have, and has not. */
static void advise_on_many_states(const IrModel *model, Buffer *out) {
  buffer_add(
      out, " It is their number that counts: try smaller parameters, or fewer or narrower state variables.");
  if (!model) return;
  if (!model->symmetry_count) buffer_add(out, " If some states are alike, add a `symmetry` line.");
  if (model->kind == IR_MODEL && !model->has_chance && !model->has_adversary && !model->bound.expr)
    buffer_add(out, " A `bound` line lets a search skip states.");
  if ((model->kind == IR_IMPARTIAL || model->kind == IR_PARTIZAN) && !model->misere && !model->may_split)
    buffer_add(out, " If positions fall into parts, say so with `become A + B`.");
}

static void remark_on_states(const Profile *profile, Session *session) {
  const Machine *machine = session_machine(session);
  double each = (profile->solving - profile->calculating.seconds) / (double)profile->states;
  Buffer text = {0};
  if (is_notable(profile, profile->exploring.seconds))
    buffer_format(&text, "%d%% of the time went to the solver, and to any kernel. ",
                  percent(profile, profile->exploring.seconds));
  buffer_format(&text, "There were %" PRIu64 " visits to states, of %.2f µs each.", machine->budget->states,
                1e6 * each);
  if (profile->exploring.on_numbers > profile->exploring.seconds / 2)
    advise_on_numbers(profile, main_solve(session), &text);
  else if (!has_costly_states(profile))
    advise_on_many_states(main_solve(session).model, &text);
  else if (session_settings(session)->native != ORMSC_NATIVE_NEVER)
    buffer_format(&text,
                  " A state has many moves or long loops; with `%s never`, the statistics name the line.",
                  machine_word(machine, ORMSC_WORD_NATIVE));
  else
    buffer_add(&text, " A state has many moves: offer fewer decisions, or draw from fewer outcomes.");
  session_remark(session, "%s", text.bytes);
  buffer_free(&text);
}

static void remark_on_calculation(const Profile *profile, Session *session) {
  Buffer text = {0};
  buffer_format(&text,
                "%d%% of the time went to the solver's calculation of values, and not to the model's lines.",
                percent(profile, profile->calculating.seconds));
  MainSolve solve = main_solve(session);
  if (is_estimated(solve))
    buffer_add(&text, " Try smaller parameters, or a larger `within`.");
  else if (profile->calculating.on_numbers > profile->calculating.seconds / 2)
    advise_on_numbers(profile, solve, &text);
  else if (solve.model && solve.model->kind == IR_MODEL && solve.model->has_chance)
    buffer_add(&text,
               " Try smaller parameters, rounder probabilities and discounts, or `value(p, within = 1e-6)`.");
  else
    buffer_add(&text, " Try smaller parameters.");
  session_remark(session, "%s", text.bytes);
  buffer_free(&text);
}

void profile_remark(const Profile *profile, Session *session) {
  if (profile->seconds <= (session_machine(session)->budget->eager ? 0 : LEAST_SECONDS)) return;
  bool is_explained = remark_on_lines(profile, session);
  bool has_many_states =
      is_notable(profile, profile->solving - profile->calculating.seconds) && !has_costly_states(profile);
  if (profile->states && (has_many_states || is_notable(profile, profile->exploring.seconds))) {
    remark_on_states(profile, session);
    is_explained = true;
  }
  if (is_notable(profile, profile->calculating.seconds))
    remark_on_calculation(profile, session);
  else if (!is_explained)
    session_remark(session,
                   "The time went to no line of the program, but to work on matrices, game values or "
                   "reports. Try smaller parameters.");
}

/* Stepping through a position: a match whose moves the caller chooses. */
#include "runtime/library/context.h"

#include "runtime/tools/match.h"
#include "runtime/value/text.h"

typedef struct Stepper {
  Match match; /* it owns its `start` */
  MatchState state;
  Document *texts; /* holds those of `position` */
  OrmscPosition position;
} Stepper;

void stepper_free(Stepper *stepper) {
  if (!stepper) return;
  match_state_free(&stepper->state);
  match_close(&stepper->match);
  value_release(stepper->match.start);
  document_free(stepper->texts);
  free(stepper);
}

static const char *text_of_value(Stepper *stepper, Value value) {
  Buffer text = {0};
  value_print(&text, value);
  return document_take(stepper->texts, &text);
}

/* Sets `position`, or hands on the machine's error. */
static OrmscStatus describe(Ormsc *ormsc, bool is_fine) {
  Stepper *stepper = ormsc->stepper;
  const MatchState *state = &stepper->state;
  const LegalMoves *legal = is_fine && !state->ending ? match_state_moves(state, &stepper->match) : NULL;
  if (!is_fine || (!legal && !state->ending)) return context_fail(ormsc);
  document_free(stepper->texts);
  stepper->texts = document_new();
  size_t count = legal ? legal->count : 0;
  const char **decisions = arena_new(&stepper->texts->arena, count, sizeof *decisions);
  for (size_t i = 0; i < count; i++) decisions[i] = text_of_value(stepper, legal_decision(legal, i));
  stepper->position = (OrmscPosition){text_of_value(stepper, state->position),
                                      text_of_value(stepper, value_of_number(state->total)), state->ending,
                                      state->mover == PLAYER_RIGHT, .decisions = {decisions, count}};
  context_show_warnings(ormsc);
  return ORMSC_DONE;
}

static bool has_one_total(const Match *match) {
  if (match_has_pairs(match))
    machine_fail(match->machine, match->span, "a position has one total, but this game has two payoffs");
  return !match_has_pairs(match);
}

static OrmscStatus start(Ormsc *ormsc, Span span, Value subject) {
  Stepper *stepper = ormsc->stepper = memory_zeroed(1, sizeof *stepper);
  stepper->texts = document_new();
  ormsc->query = NULL;
  OrmscOptions options = {.first = ormsc->options->first, .seed = ormsc->options->seed};
  return describe(ormsc,
                  match_open(&stepper->match, ormsc->session, span, value_retain(subject), options, false) &&
                      has_one_total(&stepper->match) && match_state_start(&stepper->state, &stepper->match));
}

/* The step is made on a copy, so that a failure leaves the position as it was. */
static OrmscStatus take(Ormsc *ormsc, void *decision) {
  Stepper *stepper = ormsc->stepper;
  size_t move = *(size_t *)decision, count = stepper->position.decisions.count;
  if (move >= count)
    return output_message(
        ormsc,
        PLACELESS_ERROR("there is no decision %zu: this position has %zu, counted from 0", move, count));
  MatchState spare = match_state_copy(&stepper->state);
  OrmscStatus status = describe(ormsc, match_state_step(&stepper->state, &stepper->match, move, NULL));
  match_state_free(status ? &stepper->state : &spare);
  if (status) stepper->state = spare;
  return status;
}

static OrmscStatus advise(Ormsc *ormsc, void *unused) {
  (void)unused;
  Stepper *stepper = ormsc->stepper;
  if (stepper->state.ending) return ORMSC_DONE;
  Number value = optimum_now(&stepper->match, &stepper->state);
  size_t best = 0;
  OrmscStatus status =
      describe(ormsc, !number_is_none(value) && agents_move(&stepper->match, &stepper->state, &best));
  if (!status) stepper->position.value = text_of_value(stepper, value_of_number(value));
  stepper->position.best = best;
  number_release(value);
  return status;
}

static OrmscStatus conclude(const Ormsc *ormsc, OrmscStatus status, OrmscPosition *position) {
  *position = status ? (OrmscPosition){0} : ormsc->stepper->position;
  return status;
}

static OrmscStatus refuse(Ormsc *ormsc) {
  return output_message(ormsc, PLACELESS_ERROR("no position has been started"));
}

OrmscStatus ormsc_start(Ormsc *ormsc, const char *path, const char *text, OrmscPosition *position) {
  return conclude(ormsc, subject_run(ormsc, path, text, start), position);
}

OrmscStatus ormsc_take(Ormsc *ormsc, size_t decision, OrmscPosition *position) {
  return conclude(ormsc, ormsc->stepper ? context_call(ormsc, take, &decision) : refuse(ormsc), position);
}

OrmscStatus ormsc_advise(Ormsc *ormsc, OrmscPosition *position) {
  return conclude(ormsc, ormsc->stepper ? context_call(ormsc, advise, NULL) : refuse(ormsc), position);
}

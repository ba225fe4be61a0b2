#include "runtime/engine/answers.h"

#include <string.h>

#include "runtime/engine/hidden/hidden.h"
#include "runtime/eval/evaluate.h"

/* A question that is being answered, and the one that waits for it. */
typedef struct Asked {
  const Call *call;
  const struct Asked *outer;
  size_t depth;
  const struct Asked *mark; /* the last one whose depth is a power of 2, which a circle must come back to */
} Asked;

enum {
  MODELS = 1 << SUBJECT_MODEL,
  MINIMAX = 1 << SUBJECT_MINIMAX,
  MATRICES = 1 << SUBJECT_MATRIX,
  GAMES = 1 << SUBJECT_GAME | 1 << SUBJECT_IMPARTIAL | 1 << SUBJECT_MISERE | 1 << SUBJECT_PARTIZAN,
  PLAYABLE = MODELS | MINIMAX | GAMES,
};

static Value answer_by_kind(Session *session, const Call *call) {
  return subject_operations(call->arguments[0])->answer(session, call);
}

static bool has_horizon(const Call *call) {
  return call->builtin == BUILTIN_VALUE && call->count > 2 && !value_is_none(call->arguments[2]);
}

static Value answer_value(Session *session, const Call *call) {
  Subject subject = subject_of(call->arguments[0]);
  if (subject == SUBJECT_MODEL || !has_horizon(call)) return answer_by_kind(session, call);
  machine_fail(call->machine, call_span(call, 2), "`value` takes a horizon only for a position of a `model`");
  if (subject != SUBJECT_MINIMAX || position_has_secrets(call->arguments[0])) return VALUE_NONE;
  return machine_help(call->machine, "`search(p, depth)` looks so many moves ahead in a minimax game");
}

static Value answer_choice(Session *session, const Call *call) {
  Value decisions = answer_by_kind(session, call);
  if (value_is_none(decisions)) return VALUE_NONE;
  Value first = collection_count(decisions) ? collection_at(decisions, 0) : VALUE_NONE;
  value_release(decisions);
  if (!value_is_none(first)) return first;
  return machine_fail(call->machine, call->span,
                      "%s has no optimal decision: it is terminal, or no end can be reached",
                      machine_show(call->machine, call->arguments[0]));
}

typedef struct Question {
  unsigned subjects;
  Answerer *answerer;
} Question;

static const Question QUESTIONS[BUILTIN_COUNT] = {
    [BUILTIN_VALUE] = {PLAYABLE | MATRICES, answer_value},
    [BUILTIN_DECISIONS] = {PLAYABLE, navigation_decisions},
    [BUILTIN_BEST] = {PLAYABLE, answer_by_kind},
    [BUILTIN_AFTER] = {PLAYABLE, navigation_after},
    [BUILTIN_OUTCOMES] = {MODELS | MINIMAX, navigation_outcomes},
    [BUILTIN_PLAN] = {MODELS | MINIMAX, answer_by_kind},
    [BUILTIN_PLANS] = {MODELS, answer_by_kind},
    [BUILTIN_WAYS] = {MODELS, answer_by_kind},
    [BUILTIN_DISTRIBUTION] = {MODELS, chain_answer},
    [BUILTIN_STATIONARY] = {MODELS, chain_answer},
    [BUILTIN_ABSORPTION] = {MODELS, chain_answer},
    [BUILTIN_TOTALS] = {MODELS, chain_answer},
    [BUILTIN_BIAS] = {MODELS, chain_answer},
    [BUILTIN_STATES] = {PLAYABLE, navigation_states},
    [BUILTIN_STATE_COUNT] = {PLAYABLE, navigation_states},
    [BUILTIN_TERMINAL] = {PLAYABLE, navigation_terminal},
    [BUILTIN_GRUNDY] = {GAMES, games_answer},
    [BUILTIN_OUTCOME] = {GAMES, games_answer},
    [BUILTIN_COMPARE] = {GAMES, games_answer},
    [BUILTIN_FUZZY] = {GAMES, games_answer},
    [BUILTIN_OPTIONS] = {GAMES, games_answer},
    [BUILTIN_STOPS] = {GAMES, games_answer},
    [BUILTIN_MEAN] = {GAMES, games_answer},
    [BUILTIN_TEMPERATURE] = {GAMES, games_answer},
    [BUILTIN_BIRTHDAY] = {GAMES, games_answer},
    [BUILTIN_ALPHABETA] = {MINIMAX, minimax_search_answer},
    [BUILTIN_LEAVES] = {MINIMAX, minimax_search_answer},
    [BUILTIN_SEARCH] = {MINIMAX, minimax_search_answer},
    [BUILTIN_LOWER] = {MATRICES, matrices_answer},
    [BUILTIN_UPPER] = {MATRICES, matrices_answer},
    [BUILTIN_SADDLES] = {MATRICES, matrices_answer},
    [BUILTIN_STRATEGY] = {MATRICES, matrices_answer},
    [BUILTIN_DOMINATED] = {MATRICES, matrices_answer},
    [BUILTIN_EQUILIBRIA] = {MATRICES, matrices_answer},
    [BUILTIN_EQUIVALENT] = {PLAYABLE, equivalent_answer},
    [BUILTIN_CHOICE] = {PLAYABLE, answer_choice},
};

static const char *name_subjects(unsigned subjects) {
  switch (subjects) {
  case MODELS: return "a position of a `model`";
  case MINIMAX: return "a position of a `minimax game`";
  case MODELS | MINIMAX: return "a position of a `model` or a `minimax game`";
  case MATRICES: return "a matrix game";
  case GAMES: return "an impartial or partizan game";
  default: return "a position of a model or a game";
  }
}

static Value refuse_subject(const Call *call, unsigned subjects) {
  Machine *machine = call->machine;
  call_refuse(call, 0, name_subjects(subjects));
  if (subjects & MODELS && value_has_positions(call->arguments[0]) &&
      subject_of(call->arguments[0]) > SUBJECT_GAME)
    return machine_help(machine, "`best(p)` lists the winning moves, and `solve` explains them");
  if (call->builtin == BUILTIN_STRATEGY && subject_of(call->arguments[0]) == SUBJECT_MINIMAX)
    return machine_help(machine,
                        "without a `sees` line nothing is hidden, and `best(p)` lists the optimal decisions");
  if (value_kind(call->arguments[0]) != VALUE_LIST) return VALUE_NONE;
  if (call->builtin == BUILTIN_MEAN)
    return machine_help(machine, "the average of a list is `sum(xs) / len(xs)`");
  if (subjects & MATRICES)
    return machine_help(machine, "`matrix(payoffs)` makes a matrix game of a table of payoffs");
  return VALUE_NONE;
}

static bool is_same_question(const Call *a, const Call *b) {
  return a->builtin == b->builtin && value_all_equal(a->arguments, b->arguments, a->count);
}

static bool is_being_asked(const Asked *innermost, const Call *call) {
  enum { SHORT_CIRCLE = 16 };
  const Asked *asked = innermost;
  for (size_t i = 0; asked && i < SHORT_CIRCLE; i++, asked = asked->outer)
    if (is_same_question(asked->call, call)) return true;
  return innermost && is_same_question(innermost->mark->call, call);
}

static Value refuse_depth(const Call *call) {
  Machine *machine = call->machine;
  machine_fail(machine, call->span, "%d questions are waiting for each other, the last about %s",
               LIMIT_NESTED_QUESTIONS, machine_show(machine, call->arguments[0]));
  return machine_help(machine, "a question inside a model must be about a position nearer to the end");
}

/* After `finish` play is in the empty sum, whose one plan is to do nothing. */
static Value plan_of_nothing(Builtin question) {
  if (question == BUILTIN_WAYS) return value_of_int(1);
  Value plan = list_of(NULL, 0);
  return question == BUILTIN_PLAN ? plan : list_of(&plan, 1);
}

static Value refuse_circle(const Call *call) {
  Machine *machine = call->machine;
  machine_fail(machine, call->span, "this question about %s needs its own answer",
               machine_show(machine, call->arguments[0]));
  return machine_help(
      machine, "the solver adds the value of the next state by itself: a decision gives only its own step");
}

static Diagnostic *copy_of(const Diagnostic *original) {
  Diagnostic *copy = diagnostic_new(original->severity, original->span, "%s", original->message);
  ARRAY_EACH (note, &original->notes)
    ARRAY_PUSH(&copy->notes, {note->kind, note->span, memory_string(note->text, strlen(note->text))});
  return copy;
}

static Value key_of(const Call *call) {
  Values parts = {0};
  ARRAY_PUSH(&parts, value_of_int(call->builtin));
  for (size_t i = 0; i < call->count; i++) {
    ARRAY_PUSH(&parts, value_of_bool(value_is_none(call->arguments[i])));
    if (!value_is_none(call->arguments[i])) ARRAY_PUSH(&parts, value_retain(call->arguments[i]));
  }
  return list_take(&parts);
}

/* A solver may meet a failing state several times, as when it looks for the way there. If the failure is an
   inner question's, asking that afresh each time would multiply the work at every level. */
static bool fails_as_before(Session *session, const Call *call) {
  if (!session->failures.count) return false;
  Value key = key_of(call);
  size_t entry = pool_find(&session->failed_questions, key);
  value_release(key);
  if (entry != NOT_FOUND) session->machine->error = copy_of(session->failures.items[entry]);
  return entry != NOT_FOUND;
}

static void note_failure(Session *session, const Call *call) {
  Value key = key_of(call);
  if (pool_add(&session->failed_questions, key) == session->failures.count)
    ARRAY_PUSH(&session->failures, copy_of(session->machine->error));
  value_release(key);
}

static void forget_failures(Session *session) {
  pool_free(&session->failed_questions);
  diagnostics_free(&session->failures);
}

typedef struct Answer {
  Session *session;
  const Call *call;
  Answerer *answerer;
  Value result;
} Answer;

static bool attempt_answer(void *context) {
  Answer *answer = context;
  answer->result = answer->answerer(answer->session, answer->call);
  return !value_is_none(answer->result);
}

static void discard_answer(void *context) {
  Answer *answer = context;
  value_release(answer->result);
  forget_failures(answer->session);
}

static Value answer_with_restarts(Session *session, const Call *call, Answerer *answerer) {
  Answer answer = {session, call, answerer, VALUE_NONE};
  restart_run(session, attempt_answer, discard_answer, &answer);
  return answer.result;
}

static Value answer_within(Session *session, const Call *call, Answerer *answerer) {
  Asked asked = {call, session->asked, session->asked ? session->asked->depth + 1 : 1, NULL};
  if (asked.depth > LIMIT_NESTED_QUESTIONS) return refuse_depth(call);
  asked.mark = asked.outer && asked.depth & (asked.depth - 1) ? asked.outer->mark : &asked;
  session->asked = &asked;
  Value result = answer_with_restarts(session, call, answerer);
  if (!asked.outer && session_recover(session) && value_is_none(result)) {
    forget_failures(session);
    result = answer_with_restarts(session, call, answerer);
    session->may_recover = false;
  }
  session->asked = asked.outer;
  if (asked.outer && value_is_none(result)) note_failure(session, call);
  if (!asked.outer && session->failures.count) forget_failures(session);
  return result;
}

/* Only the questions that follow the rules are the same in a game with secrets, and so is the refusal of a
 * horizon. */
static Question question_about(const Call *call) {
  Question question = QUESTIONS[call->builtin];
  Answerer *usual = question.answerer;
  if (!position_has_secrets(call->arguments[0]) || has_horizon(call) || usual == navigation_decisions ||
      usual == navigation_after || usual == navigation_outcomes || usual == navigation_states ||
      usual == navigation_terminal)
    return question;
  return (Question){call->builtin == BUILTIN_STRATEGY ? MINIMAX : question.subjects, hidden_answer};
}

Value questions_answer(void *context, const Call *call) {
  Session *session = context;
  Question question = question_about(call);
  Subject subject = subject_of(call->arguments[0]);
  bool wants_plans =
      call->builtin == BUILTIN_PLAN || call->builtin == BUILTIN_PLANS || call->builtin == BUILTIN_WAYS;
  if (wants_plans && call->arguments[0].bits == VALUE_ZERO.bits) return plan_of_nothing(call->builtin);
  if (!(question.subjects & 1U << subject)) return refuse_subject(call, question.subjects);
  if (call->builtin == BUILTIN_VALUE && !estimates_check_argument(call)) return VALUE_NONE;
  if (!evaluate_has_stack(session->machine, call->span)) return VALUE_NONE;
  if (is_being_asked(session->asked, call)) return refuse_circle(call);
  if (fails_as_before(session, call)) return VALUE_NONE;
  return answer_within(session, call, question.answerer);
}

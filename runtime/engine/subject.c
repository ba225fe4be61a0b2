#include "runtime/engine/answers.h"

/* ---- The kinds of subject ---- */

static const SubjectOperations MODELS = {"models", FAMILY_PATHS, models_answer, verify_position,
                                         position_solve},
                               MINIMAX = {"minimax games", FAMILY_MINIMAX, minimax_answer, verify_position,
                                          position_solve},
                               GAMES = {"impartial and partizan games", FAMILY_COMBINATORIAL, games_answer,
                                        verify_games, games_solve},
                               MATRICES = {"matrix games", FAMILY_MATRIX, matrices_answer, NULL,
                                           matrices_solve};

const SubjectOperations *subject_operations(Value subject) {
  switch (subject_of(subject)) {
  case SUBJECT_OTHER: UNREACHABLE();
  case SUBJECT_MODEL: return &MODELS;
  case SUBJECT_MINIMAX: return &MINIMAX;
  case SUBJECT_MATRIX: return &MATRICES;
  default: return &GAMES;
  }
}

/* The method holds for the whole file, in which there may be several kinds of model and game. */
static bool may_be_meant_elsewhere(const IrProgram *program, Method method) {
  for (size_t i = 0; i < program->model_count; i++) {
    IrModelKind kind = program->models[i]->kind;
    if (kind == IR_MODEL ? method_serves(method, FAMILY_PATHS) || method_serves(method, FAMILY_MDP)
                         : kind != IR_MINIMAX && method_serves(method, FAMILY_COMBINATORIAL))
      return true;
  }
  return false;
}

/* Whether a method fits a model depends on its space, so there the solver decides. */
bool subject_check_method(Session *session, Span span, Value subject) {
  const SubjectOperations *kind = subject_operations(subject);
  Method method = session_method(session);
  if (kind == &MODELS || method_serves(method, kind->family)) return true;
  Machine *machine = session->machine;
  if (kind == &GAMES ? session->task || !value_has_positions(subject)
                     : may_be_meant_elsewhere(machine->program, method))
    return true;
  machine_fail(machine, span, "there is no method `%s` for %s", session->settings.method, kind->plural);
  if (kind == &GAMES)
    machine_help(machine, "leave `%s` out, or choose `retrograde`", machine_word(machine, ORMSC_WORD_METHOD));
  else
    machine_help(machine, "leave `%s` out: the method for %s is chosen by itself",
                 machine_word(machine, ORMSC_WORD_METHOD), kind->plural);
  return false;
}

Verified subject_prepare(Session *session, Span span, Value subject) {
  const SubjectOperations *kind = subject_operations(subject);
  if (!subject_check_method(session, span, subject)) return VERIFIED_FAILED;
  return session->settings.verify && kind->verify ? kind->verify(session, span, subject) : VERIFIED_NOTHING;
}

/* ---- Solutions ---- */

static bool attempt_solution(void *context) {
  Solution *solution = context;
  solution->verified = subject_prepare(solution->session, solution->span, solution->subject);
  return solution->verified && subject_operations(solution->subject)->solve(solution);
}

static void discard_solution(void *context) {
  Solution *solution = context;
  Solution fresh = {
      .session = solution->session, .span = solution->span, .subject = value_retain(solution->subject)};
  solution_free(solution);
  *solution = fresh;
}

bool solution_find(Session *session, Span span, Value subject, Solution *solution) {
  *solution = (Solution){.session = session, .span = span, .subject = value_retain(subject)};
  return restart_run(session, attempt_solution, discard_solution, solution);
}

void solution_free(Solution *solution) {
  if (solution->cache) solution->cache->solutions--;
  value_release(solution->subject);
  value_release(solution->plan);
  result_free(&solution->result);
  written_game_free(&solution->written);
  ARRAY_FREE(&solution->part_forms);
  game_moves_free(&solution->moves[PLAYER_LEFT]);
  game_moves_free(&solution->moves[PLAYER_RIGHT]);
}

bool solution_look_up(const Solution *solution, Value position, Request request, Result *result) {
  Task task;
  task_open_in(&task, solution->session, solution->span, solution->subject, solution->cache);
  request.within = solution->result.error;
  bool solved = task_solve_position(&task, position, request, result);
  if (solved) task.context.method = METHOD_AUTOMATIC; /* showing the work is not counted as part of it */
  task_close(&task);
  return solved;
}

Solution solution_view_without_symmetry(const Solution *solution) {
  Task task;
  task_open(&task, solution->session, solution->span, solution->subject,
            (SpaceOptions){.without_symmetry = true});
  Solution view = *solution;
  view.cache = task.cache;
  view.cache->solutions++;
  task_close(&task);
  return view;
}

void solution_free_view(Solution *view) {
  view->cache->solutions--;
}

size_t solution_state_count(const Solution *solution, const Result *result) {
  return result->states.count / space_of(solution->cache->space)->words;
}

Value solution_position(const Solution *solution, const Result *result, size_t index) {
  ModelSpace *space = solution->cache->space;
  return model_space_unpack(space, result->states.items + index * space_of(space)->words);
}

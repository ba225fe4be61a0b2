#include "runtime/tools/match.h"

#include "runtime/data/payoffs.h"
#include "runtime/model/traits.h"
#include "runtime/tools/agents.h"

/* Some tens of megabytes. */
enum { MOST_KEPT_OUTCOMES = 200000 };

Value help_to_name_position(Machine *machine) {
  const char *word = machine_word(machine, ORMSC_WORD_EXPRESSION);
  const IrProgram *program = machine->program;
  for (size_t i = program->model_count; i--;)
    if (program->models[i]->span.source == program->source)
      return machine_help(machine, "name a position with %s, such as one of `%s`", word,
                          program->models[i]->name);
  return machine_help(machine, "write a `model` or a `game`, or name a position with %s", word);
}

bool match_open(Match *match, Session *session, Span span, Value start, OrmscOptions settings, bool humans) {
  *match = (Match){session, session_machine(session), span, start, .rules = play_rules_of(start)};
  match->random.state = match->seed = settings.seed;
  match->graph = (PositionGraph){match->machine, span, .rules = match->rules};
  if (match->rules.kind == PLAY_MINIMAX) match->first = minimax_mover(start);
  if (match->rules.kind == PLAY_MATRIX && payoffs_are_pairs(start)) {
    match->pairs.game = payoffs_of_both(start);
    match->payoffs = match->pairs.game.own[MATRIX_ROWS];
    return agents_assign(match, settings, humans) && pairs_open(match);
  }
  if (match->rules.kind == PLAY_MATRIX) match->payoffs = payoffs_of_value(start);
  if (position_has_secrets(start))
    return (match->hidden = hidden_unfold(session, span, start)) && agents_assign(match, settings, humans) &&
           secrets_open(match);
  if (subject_of(start) != SUBJECT_OTHER) return agents_assign(match, settings, humans);
  machine_fail(match->machine, span, "only a position, a game or a matrix game can be played, but this is %s",
               machine_describe(match->machine, start));
  help_to_name_position(match->machine);
  return false;
}

static void forget_positions(Match *match) {
  ARRAY_EACH (draw, &match->draws) sampler_free(&draw->sampler);
  ARRAY_FREE(&match->draws);
  ARRAY_FREE(&match->choices);
  position_graph_free(&match->graph);
  match->recent = (LegalMoves){0};
}

void match_close(Match *match) {
  secrets_close(match);
  forget_positions(match);
  ARRAY_FREE(&match->best_line);
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    sampler_free(&match->mixes[player]);
    q_table_free(match->agents[player].table);
  }
  if (match_has_pairs(match))
    pairs_close(match);
  else if (match->rules.kind == PLAY_MATRIX)
    matrix_free(&match->payoffs);
}

/* ---- Totals ---- */

bool match_prefers(const Match *match, Player player, Number a, Number b) {
  return match->rules.objective.maximize == (player == PLAYER_LEFT) ? number_less(b, a) : number_less(a, b);
}

Number match_payoff_if_stuck(const Match *match, Player mover) {
  return number_of_small((mover == PLAYER_LEFT) == match->rules.misere ? 1 : -1);
}

/* ---- Moves ---- */

/* An adversary needs all the outcomes. In endless play, a tree search's choices last as long as the graph. */
bool match_should_skip_draws(const Match *match) {
  if (match->waste <= 2 * (int64_t)MOST_KEPT_OUTCOMES || match->graph.skips_draws ||
      match->rules.kind != PLAY_MODEL ||
      (match->agents[PLAYER_LEFT].kind == AGENT_MCTS && match_is_endless(match)))
    return false;
  Traits traits = traits_of(match->machine->program, match->start);
  return traits.has_chance && !traits.has_adversary;
}

void match_skip_draws(Match *match) {
  forget_positions(match);
  match->graph.skips_draws = true;
}

static bool add_strategies(Match *match, PositionId id, Value position, Player mover) {
  Value labels = payoffs_labels(match->start, (MatrixSide)mover);
  for (size_t i = 0; i < collection_count(labels); i++) {
    PositionMove move = {collection_at(labels, i), .player = mover};
    Number payoff = mover == PLAYER_LEFT
                        ? NUMBER_ZERO
                        : matrix_payoff(&match->payoffs, MATRIX_ROWS, (size_t)value_small(position) - 1, i);
    Value next = mover == PLAYER_LEFT ? value_of_int((int64_t)i + 1)
                 : match->repeats     ? match->start
                                      : VALUE_ZERO;
    if (!position_graph_add_move(&match->graph, id, move, payoff, next)) {
      position_graph_retract(&match->graph, id);
      return false;
    }
  }
  return true;
}

static bool find_expanded(Match *match, Value position, Player mover, PositionId *id) {
  PositionGraph *graph = &match->graph;
  if (!position_graph_add(graph, position, id)) return false;
  if (graph->nodes.items[*id].expanded) return true;
  size_t kept = graph->outcomes.count;
  if (kept > MOST_KEPT_OUTCOMES || (graph->skips_draws && graph->nodes.count > MOST_KEPT_OUTCOMES)) {
    forget_positions(match);
    return find_expanded(match, position, mover, id);
  }
  bool expanded = match->rules.kind == PLAY_MATRIX ? add_strategies(match, *id, position, mover)
                                                   : position_graph_expand(graph, *id);
  match->waste += (int64_t)(graph->outcomes.count - kept);
  return expanded;
}

const LegalMoves *match_legal_moves(Match *match, Value position, Player mover) {
  LegalMoves *legal = &match->recent;
  if (legal->position.bits == position.bits && legal->mover == mover) return legal;
  const PositionGraph *graph = &match->graph;
  PositionId id = match->reached;
  bool is_known = id < graph->nodes.count && graph_position(graph, id).bits == position.bits &&
                  graph->nodes.items[id].expanded;
  if (!is_known && !find_expanded(match, position, mover, &id)) return NULL;
  const PositionNode *node = &graph->nodes.items[id];
  *legal =
      (LegalMoves){graph, id, graph_position(graph, id), mover, node->first_move, node->move_count, NULL};
  if (match->rules.kind != PLAY_PARTIZAN) return legal;
  size_t lefts = 0;
  while (lefts < legal->count && graph_moves(graph, id)[lefts].player == PLAYER_LEFT) lefts++;
  legal->first += mover == PLAYER_LEFT ? 0 : lefts;
  legal->count = mover == PLAYER_LEFT ? lefts : legal->count - lefts;
  return legal;
}

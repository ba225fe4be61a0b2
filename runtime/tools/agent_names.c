/* From names to agents. */
#include "runtime/tools/agents.h"

#include <ctype.h>
#include <strings.h>

#include "runtime/data/payoffs.h"
#include "runtime/value/text.h"
#include "support/spelling.h"

enum { DEEPEST_SEARCH = 1000, GREATEST_EFFORT = 1000000000 };

static const char SEARCH[] = "search", MCTS[] = "mcts", Q_LEARNING[] = "q-learning",
                  EQUILIBRIUM[] = "equilibrium";

const Agent USUAL_SEARCHER = {AGENT_SEARCH, "search:4", .depth = 4};

#define WORD(name) machine_word(match->machine, ORMSC_WORD_##name)

bool match_can_search(const Match *match) {
  return match->rules.is_combinatorial || (match->rules.kind == PLAY_MINIMAX && !match->hidden);
}

static bool policy_applies(const Match *match, const IrPolicy *policy) {
  size_t count;
  const Value *parts = sum_parts(&match->start, &count);
  for (size_t i = 0; i < count; i++) {
    if (value_kind(parts[i]) != VALUE_POSITION) continue;
    const IrModel *model = position_model(parts[i]);
    if (model == policy->model || (model->has_become && model->kind == policy->model->kind)) return true;
  }
  return false;
}

/* Why that player makes no sense here; NULL if it does. */
static const char *obstacle(const Match *match, AgentKind kind) {
  if (match->hidden) return "would see what is hidden in this game";
  if (match->rules.kind == PLAY_MATRIX)
    return "needs moves that are made in turn, but in a matrix game both players choose at once";
  if (kind != AGENT_Q_LEARNING) return NULL;
  if (!match_adds(match))
    return "learns a sum or an average of amounts, but this model has another objective";
  const IrModel *averaged = match_is_average(match) ? position_model(match->start) : NULL;
  if (averaged && (averaged->terminal_count || averaged->has_finish))
    return "learns an average only of a process that never ends, but this one can";
  return NULL;
}

static const char *solver_name(const Match *match) {
  return match_has_pairs(match) ? "equilibrium:1" : "optimal";
}

static bool refuse_name(const Match *match, const char *name, bool humans) {
  const IrProgram *program = match->machine->program;
  Spelling spelling = {.word = name};
  Buffer known = {0};
  buffer_format(&known, "%s%s, random", humans ? "human, " : "",
                match_has_pairs(match) ? "equilibrium:NUMBER" : "optimal");
  spelling_offer(&spelling, solver_name(match));
  spelling_offer(&spelling, "random");
  for (size_t i = 0; i < program->policy_count; i++) {
    if (!policy_applies(match, program->policies[i])) continue;
    spelling_offer(&spelling, program->policies[i]->name);
    buffer_format(&known, ", %s", program->policies[i]->name);
  }
  if (match_can_search(match)) buffer_add(&known, ", search:DEPTH, search:DEPTH:random");
  if (!obstacle(match, AGENT_MCTS)) buffer_format(&known, ", %s:PLAYOUTS", MCTS);
  if (!obstacle(match, AGENT_Q_LEARNING)) buffer_format(&known, ", %s:EPISODES", Q_LEARNING);
  if (match->rules.kind == PLAY_MATRIX) buffer_add(&known, ", the label of one of that player's strategies");
  machine_fail(match->machine, (Span){0}, "there is no player `%s`", name);
  diagnostic_context(match->machine->error, "the players here: %s", known.bytes);
  if (spelling.best) machine_help(match->machine, "did you mean `%s`?", spelling.best);
  buffer_free(&known);
  return false;
}

static bool read_search(const Match *match, Agent *agent) {
  if (!match_can_search(match)) {
    machine_fail(match->machine, (Span){0}, "a search %s",
                 match->hidden ? obstacle(match, AGENT_SEARCH)
                               : "needs a game in which two players take turns");
    machine_help(match->machine, "choose optimal, random or a policy's name");
    return false;
  }
  const char *rest = agent->name + strlen(SEARCH);
  char *end = NULL;
  agent->kind = AGENT_SEARCH;
  if (*rest == ':' && isdigit((unsigned char)rest[1])) agent->depth = strtoul(rest + 1, &end, 10);
  agent->random_estimate = end && strcmp(end, ":random") == 0;
  if (end && (!*end || agent->random_estimate) && agent->depth && agent->depth <= DEEPEST_SEARCH) return true;
  machine_fail(match->machine, (Span){0}, "`%s` needs a depth from 1 to %d", agent->name, DEEPEST_SEARCH);
  machine_help(match->machine, "write search:4, or search:4:random for a random static evaluation");
  return false;
}

static bool read_effort(const Match *match, AgentKind kind, Agent *agent) {
  bool learns = kind == AGENT_Q_LEARNING;
  const char *name = learns ? Q_LEARNING : MCTS, *rest = agent->name + strlen(name);
  const char *why = obstacle(match, kind);
  if (why) {
    machine_fail(match->machine, (Span){0}, "`%s` %s", name, why);
    machine_help(match->machine, "choose another player, such as %s",
                 obstacle(match, AGENT_MCTS) ? "optimal or random" : "mcts:100");
    return false;
  }
  char *end = NULL;
  agent->kind = kind;
  if (*rest == ':' && isdigit((unsigned char)rest[1])) agent->effort = strtoull(rest + 1, &end, 10);
  if (learns) agent->table = q_table_new(match);
  if (end && !*end && agent->effort && agent->effort <= GREATEST_EFFORT) return true;
  machine_fail(match->machine, (Span){0}, "`%s` needs a number of %s, from 1 to %d", agent->name,
               learns ? "episodes to learn from" : "playouts for each move", GREATEST_EFFORT);
  machine_help(match->machine, "write %s:%d", name, learns ? 10000 : 100);
  return false;
}

static bool read_equilibrium(const Match *match, Agent *agent) {
  const char *rest = agent->name + strlen(EQUILIBRIUM);
  char *end = NULL;
  size_t number = *rest == ':' && isdigit((unsigned char)rest[1]) ? strtoul(rest + 1, &end, 10) : 0;
  agent->strategy = number - 1;
  if (number && !*end) return true;
  machine_fail(match->machine, (Span){0}, "`%s` needs the number that `solve` gives the equilibrium",
               agent->name);
  machine_help(match->machine, "write %s", solver_name(match));
  return false;
}

static bool starts_with(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool find_label(const Match *match, Player player, Agent *agent) {
  Value labels = payoffs_labels(match->start, (MatrixSide)player);
  for (size_t i = 0; i < collection_count(labels) && agent->kind != AGENT_PURE; i++) {
    Buffer text = {0};
    value_print(&text, payoffs_label(match->start, (MatrixSide)player, i));
    if (strcmp(buffer_string(&text), agent->name) == 0)
      *agent = (Agent){AGENT_PURE, agent->name, .strategy = i};
    buffer_free(&text);
  }
  return agent->kind == AGENT_PURE;
}

/* Of several with the name, one that applies. */
static const IrPolicy *find_policy(const Match *match, const char *name) {
  const IrProgram *program = match->machine->program;
  const IrPolicy *found = NULL;
  for (size_t i = 0; i < program->policy_count; i++)
    if (strcmp(program->policies[i]->name, name) == 0 && (!found || !policy_applies(match, found)))
      found = program->policies[i];
  return found;
}

static bool read_policy(const Match *match, const IrPolicy *policy, Agent *agent) {
  *agent = (Agent){AGENT_POLICY, agent->name, .policy = policy};
  if (policy_applies(match, policy)) return true;
  machine_fail(match->machine, (Span){0}, "`%s` is a policy for `%s`, but play starts in %s", policy->name,
               policy->model->name, machine_show(match->machine, match->start));
  machine_help(match->machine, "choose the start with %s, as in %s '%s'", WORD(EXPRESSION), WORD(EXPRESSION),
               policy->model->name);
  return false;
}

static bool assign(Match *match, Player player, const char *name, bool humans) {
  Agent *agent = &match->agents[player];
  *agent = (Agent){.name = name};
  agent->varies = strcmp(name, "optimal:random") == 0;
  if ((agent->varies || strcmp(name, "optimal") == 0) && !match_has_pairs(match)) return true;
  if (strcmp(name, "random") == 0 || (humans && strcmp(name, "human") == 0)) {
    agent->kind = *name == 'r' ? AGENT_RANDOM : AGENT_HUMAN;
    return true;
  }
  const IrPolicy *policy = find_policy(match, name);
  if (policy) return read_policy(match, policy, agent);
  if (match->rules.kind == PLAY_MATRIX && find_label(match, player, agent)) return true;
  if (match_has_pairs(match) && starts_with(name, EQUILIBRIUM)) return read_equilibrium(match, agent);
  if (starts_with(name, SEARCH)) return read_search(match, agent);
  if (starts_with(name, MCTS)) return read_effort(match, AGENT_MCTS, agent);
  if (starts_with(name, Q_LEARNING)) return read_effort(match, AGENT_Q_LEARNING, agent);
  return refuse_name(match, name, humans);
}

static bool choose_first(Match *match, const char *name) {
  if (!name) return true;
  Player first = strcasecmp(name, "right") == 0 ? PLAYER_RIGHT : PLAYER_LEFT;
  if (first == PLAYER_LEFT && strcasecmp(name, "left") != 0) {
    machine_fail(match->machine, (Span){0}, "%s needs left or right", WORD(FIRST));
    machine_help(match->machine, "to move second as Left, write %s right", WORD(FIRST));
    return false;
  }
  if (match->rules.kind == PLAY_MATRIX) {
    machine_fail(match->machine, (Span){0}, "in a matrix game both players choose at once");
    machine_help(match->machine, "leave %s out", WORD(FIRST));
    return false;
  }
  if (match->rules.kind == PLAY_MINIMAX && first != match->first) {
    machine_fail(match->machine, (Span){0}, "a position of a minimax game says itself who moves first");
    machine_help(match->machine,
                 "change sides with %s and %s, or give `turn` in the position, as in %s 'Pig(turn = Right)'",
                 WORD(LEFT), WORD(RIGHT), WORD(EXPRESSION));
    return false;
  }
  match->first = first;
  return true;
}

static bool assign_to_model(Match *match, OrmscOptions settings, bool humans) {
  if (settings.players[PLAYER_LEFT] || settings.players[PLAYER_RIGHT] || settings.first) {
    machine_fail(match->machine, (Span){0},
                 "%s, %s and %s are for games, but this is a model, which has one player", WORD(LEFT),
                 WORD(RIGHT), WORD(FIRST));
    machine_help(match->machine, "choose that player with %s", WORD(POLICY));
    return false;
  }
  return assign(match, PLAYER_LEFT, settings.policy ? settings.policy : humans ? "human" : "optimal", humans);
}

bool agents_assign(Match *match, OrmscOptions settings, bool humans) {
  if (match->rules.kind == PLAY_MODEL) return assign_to_model(match, settings, humans);
  if (settings.policy) {
    machine_fail(match->machine, (Span){0}, "%s is for models, but this is a game, which has two players",
                 WORD(POLICY));
    machine_help(match->machine, "choose them with %s and %s", WORD(LEFT), WORD(RIGHT));
    return false;
  }
  bool wants_human = humans;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    wants_human &= !settings.players[player] || strcmp(settings.players[player], "human") != 0;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    const char *name = settings.players[player];
    if (!assign(match, player, name ? name : wants_human ? "human" : solver_name(match), humans))
      return false;
    wants_human &= name != NULL;
  }
  return choose_first(match, settings.first);
}

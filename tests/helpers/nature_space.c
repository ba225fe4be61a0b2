#include "tests/helpers/nature_space.h"

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const NatureSpace *space = context;
  const Expansion *stored = &space->states[*state];
  expansion->terminal = stored->terminal;
  expansion->mover = stored->mover;
  if (stored->terminal) expansion->terminal_amount = stored->terminal_amount;
  expansion->move_count = stored->move_count;
  ARRAY_EACH (successor, &stored->successors) ARRAY_PUSH(&expansion->successors, *successor);
  ARRAY_EACH (move, &stored->moves) ARRAY_PUSH(&expansion->moves, *move);
  ARRAY_EACH (outcome, &stored->outcomes) ARRAY_PUSH(&expansion->outcomes, *outcome);
  return *state != space->failing;
}

NatureSpace *nature_space_new(size_t count) {
  NatureSpace *space = memory_new(1, sizeof *space);
  *space = (NatureSpace){{.words = 1,
                          .finite = true,
                          .has_chance = true,
                          .has_adversary = true,
                          .may_split = true,
                          .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                          .context = space,
                          .expand = expand},
                         count,
                         memory_zeroed(count, sizeof(Expansion)),
                         count};
  return space;
}

void nature_space_free(NatureSpace *space) {
  for (size_t state = 0; state < space->count; state++) expansion_free(&space->states[state]);
  free(space->states);
  free(space);
}

static bool skip(const char **text, char mark) {
  *text += strspn(*text, " ");
  if (**text != mark) return false;
  ++*text;
  return true;
}

static Number read_number(const char **text) {
  *text += strspn(*text, " ");
  const char *start = *text;
  *text += strspn(start, "-0123456789/inf");
  if ((*text)[-1] == 'f') return *start == '-' ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
  return number_parse(start, (size_t)(*text - start));
}

static void read_tree(Expansion *expansion, const char **text, Number probability) {
  size_t at = expansion->outcomes.count;
  Outcome outcome = {.probability = probability, .first_part = (uint32_t)expansion->successors.count};
  ARRAY_PUSH(&expansion->outcomes, outcome);
  if (skip(text, '(')) {
    outcome.kind = OUTCOME_CHANCE;
    while (!skip(text, ')')) {
      Number chance = read_number(text);
      skip(text, ':');
      read_tree(expansion, text, chance);
    }
  } else if (skip(text, '[')) {
    outcome.kind = OUTCOME_ADVERSARY;
    while (!skip(text, ']')) read_tree(expansion, text, NUMBER_ONE);
  } else {
    outcome.amount = read_number(text);
    for (; skip(text, '>') || skip(text, '+'); outcome.part_count++)
      ARRAY_PUSH(&expansion->successors, (Word)number_small(read_number(text)));
  }
  outcome.size = (uint32_t)(expansion->outcomes.count - at);
  expansion->outcomes.items[at] = outcome;
}

static void read_move(Expansion *expansion, const char **text) {
  ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)expansion->outcomes.count});
  expansion->move_count++;
  read_tree(expansion, text, NUMBER_ONE);
}

void nature_space_add_move(NatureSpace *space, Word state, const char *tree) {
  read_move(&space->states[state], &tree);
}

NatureSpace *nature_space_parse(const char *text) {
  size_t count = 1;
  for (const char *at = text; *at; at++) count += *at == ';';
  NatureSpace *space = nature_space_new(count);
  for (Expansion *state = space->states; *text;) {
    if (skip(&text, ';')) {
      state++;
    } else if (skip(&text, '=')) {
      state->terminal = true;
      state->terminal_amount = read_number(&text);
    } else if (*text && !skip(&text, ',')) {
      read_move(state, &text);
    }
  }
  return space;
}

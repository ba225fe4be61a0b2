/* Gambit's extensive games, for two players with a constant sum and perfect recall:

     EFG 2 R "title" { "player" "player" } "optional comment" NODE ...

   Each node is followed by the subtrees of its actions, in order. It is one of

     c "name" SET "set's name" { "action" PROBABILITY ... } OUTCOME
     p "name" PLAYER SET "set's name" { "action" ... } OUTCOME
     t "name" OUTCOME

   where OUTCOME is 0, or a number and "name" { PAYOFF PAYOFF }. An information set or an outcome that has
   come before may be given by its number alone. Payoffs add up along a play.

   The result is the `nodes` of stdlib/gambit.orms. There chance belongs to the action before it, and all
   payoffs come at the end, so that a running total tells a player nothing. */
#include "runtime/data/gambit.h"
#include "runtime/data/payoffs.h"
#include "runtime/value/text.h"

/* Each of these numbers its own information sets, or outcomes. 1 and 2 are the players. */
enum { OF_CHANCE = 0, OF_OUTCOME = 3 };

/* A player's last action: 1 + its set's place in `descriptions`, or 0 before the first. */
typedef struct LastAction {
  size_t set, action;
} LastAction;

/* An information set, or an outcome. */
typedef struct Description {
  size_t owner, number;
  ByteRange at; /* where it first comes */
  Value name;
  Values actions, numbers; /* the numbers are probabilities, or payoffs */
  LastAction recalled;     /* with perfect recall, this is the same at each of a player's set's nodes */
} Description;

/* How play comes to a node. */
typedef struct Arrival {
  size_t branch;      /* that of the last action of a player */
  Number probability; /* of the draws since then */
  Number totals[2];
  LastAction last[2];
} Arrival;

typedef struct EfgNode {
  size_t set;          /* NOT_FOUND at the end of play */
  size_t first_branch; /* there is one for each action */
  Number payoff;
} EfgNode;

typedef struct EfgReader {
  GambitScanner scanner;
  Pool keys; /* (owner, number) of each description */
  ARRAY(Description) descriptions;
  ARRAY(Arrival) awaited; /* the last is that of the next node */
  ARRAY(EfgNode) nodes;
  ARRAY(Values) branches; /* node, probability, node, probability, ... */
  Number sum;             /* of the payoffs in the first play */
  ByteRange first_end;
} EfgReader;

static void description_free(Description *description) {
  value_release(description->name);
  values_free(&description->actions);
  values_free(&description->numbers);
}

static void arrival_free(Arrival *arrival) {
  number_release(arrival->probability);
  number_release(arrival->totals[0]);
  number_release(arrival->totals[1]);
}

/* ---- Information sets and outcomes ---- */

static bool add_number(GambitScanner *scanner, const char *wanted, Values *numbers) {
  Number number;
  bool good = gambit_read_number(scanner, wanted, &number);
  if (!number_is_none(number)) ARRAY_PUSH(numbers, value_of_number(number));
  return good;
}

static bool check_probabilities(DataFile *file, const Description *set) {
  Number sum = NUMBER_ZERO;
  bool has_negative = false;
  ARRAY_EACH (probability, &set->numbers) {
    has_negative |= number_sign(value_number(*probability)) < 0;
    number_replace(&sum, number_add(sum, value_number(*probability)));
  }
  Buffer text = {0};
  number_write(&text, sum);
  if (has_negative)
    data_fail(file, set->at, NULL, "a probability here is negative");
  else if (!number_equal(sum, NUMBER_ONE))
    data_fail(file, set->at, "write a rounded one, such as 0.3333, as a fraction: 1/3",
              "the probabilities here add up to %s, not to 1", text.bytes);
  buffer_free(&text);
  number_release(sum);
  return !file->error;
}

static bool read_details(GambitScanner *scanner, Description *description) {
  description->name = gambit_take_name(scanner);
  if (description->owner == OF_OUTCOME)
    return gambit_expect(scanner, "{", "`{` and the outcome's payoffs") &&
           add_number(scanner, "a payoff", &description->numbers) &&
           add_number(scanner, "a payoff", &description->numbers) &&
           gambit_expect(scanner, "}", "`}` after the outcome's two payoffs");
  if (!gambit_expect(scanner, "{", "`{` and the actions")) return false;
  if (!gambit_sees_name(scanner)) return gambit_unexpected(scanner, "an action's name in quotes");
  bool is_chance = description->owner == OF_CHANCE;
  while (gambit_sees_name(scanner)) {
    ARRAY_PUSH(&description->actions, gambit_take_name(scanner));
    if (is_chance && !add_number(scanner, "a probability", &description->numbers)) return false;
  }
  return gambit_expect(scanner, "}", "an action's name in quotes, or `}`") &&
         (!is_chance || check_probabilities(scanner->file, description));
}

static bool are_equal(const Values *a, const Values *b) {
  return a->count == b->count && value_all_equal(a->items, b->items, a->count);
}

/* The number of a set or an outcome, and its details if they follow. Gives its place in `descriptions`. */
static bool read_description(EfgReader *reader, size_t owner, LastAction recalled, size_t *place) {
  GambitScanner *scanner = &reader->scanner;
  const char *noun = owner == OF_OUTCOME ? "outcome" : "information set";
  Description given = {owner, .at = scanner->token, .recalled = recalled};
  if (!gambit_read_count(scanner, 1, INT32_MAX,
                         owner == OF_OUTCOME ? "an outcome's number" : "an information set's number",
                         &given.number))
    return false;
  Value key = pair_of(value_of_int((int64_t)owner), value_of_int((int64_t)given.number));
  *place = pool_add(&reader->keys, key);
  value_release(key);
  bool has_details = gambit_sees(scanner, '"'), good = !has_details || read_details(scanner, &given);
  if (*place == reader->descriptions.count) {
    ARRAY_PUSH(&reader->descriptions, given);
    return has_details ? good
                       : data_fail(scanner->file, given.at, NULL,
                                   "%s %zu is new here, so it needs a name in quotes and its %s in { }", noun,
                                   given.number, owner == OF_OUTCOME ? "payoffs" : "actions");
  }
  const Description *first = &reader->descriptions.items[*place];
  if (good && has_details &&
      !(are_equal(&given.actions, &first->actions) && are_equal(&given.numbers, &first->numbers)))
    good = data_fail(scanner->file, given.at, "make them agree, or give this one a number of its own",
                     "%s %zu differs here from what it is on line %zu", noun, given.number,
                     data_line(scanner->file, first->at));
  description_free(&given);
  return good;
}

static bool read_outcome(EfgReader *reader, Arrival *arrival) {
  GambitScanner *scanner = &reader->scanner;
  if (scanner->token.end == scanner->token.start + 1 && gambit_accept(scanner, "0")) return true;
  size_t place;
  if (!read_description(reader, OF_OUTCOME, (LastAction){0}, &place)) return false;
  const Value *payoffs = reader->descriptions.items[place].numbers.items;
  for (size_t i = 0; i < 2; i++)
    number_replace(&arrival->totals[i], number_add(arrival->totals[i], value_number(payoffs[i])));
  return data_spend(scanner->file, arrival->totals[0]) && data_spend(scanner->file, arrival->totals[1]);
}

/* ---- Nodes ---- */

static void add_node(EfgReader *reader, const Arrival *arrival, size_t set) {
  ARRAY_PUSH(&reader->nodes, {set, reader->branches.count, number_retain(arrival->totals[0])});
  Values *branch = &reader->branches.items[arrival->branch];
  ARRAY_PUSH(branch, value_of_int((int64_t)reader->nodes.count));
  ARRAY_PUSH(branch, value_of_number(number_retain(arrival->probability)));
}

static bool check_sum(EfgReader *reader, const Arrival *arrival, ByteRange at) {
  DataFile *file = reader->scanner.file;
  Number sum = number_add(arrival->totals[0], arrival->totals[1]);
  if (number_is_none(reader->sum)) {
    reader->sum = number_retain(sum);
    reader->first_end = at;
  }
  if (!number_equal(sum, reader->sum)) {
    Buffer sums = {0};
    number_write(&sums, sum);
    buffer_add(&sums, " in the play that ends here, but to ");
    number_write(&sums, reader->sum);
    data_fail(file, at, "Gambit can save it in strategic form, as .nfg, whose `equilibria` can be found",
              "this game is not constant-sum: the payoffs add up to %s in the one that ends on line %zu",
              sums.bytes, data_line(file, reader->first_end));
    buffer_free(&sums);
  }
  number_release(sum);
  return !file->error;
}

static bool check_recall(EfgReader *reader, const Description *set, LastAction last, ByteRange at) {
  DataFile *file = reader->scanner.file;
  return (last.set == set->recalled.set && last.action == set->recalled.action) ||
         data_fail(file, at, "split the information set, so that the player forgets nothing",
                   "this game does not have perfect recall: player %zu cannot tell this node from the one on "
                   "line %zu, yet saw or did something else on the way to it",
                   set->owner, data_line(file, set->at));
}

static bool await_children(EfgReader *reader, const Arrival *arrival, size_t place) {
  const Description *set = &reader->descriptions.items[place];
  size_t first_branch = reader->branches.count;
  for (size_t action = set->actions.count; action-- > 0;) {
    Arrival child = *arrival;
    for (size_t i = 0; i < 2; i++) number_retain(child.totals[i]);
    if (set->owner == OF_CHANCE) {
      child.probability = number_multiply(arrival->probability, value_number(set->numbers.items[action]));
    } else {
      child.probability = NUMBER_ONE;
      child.branch = first_branch + action;
      child.last[set->owner - 1] = (LastAction){place + 1, action};
      ARRAY_PUSH(&reader->branches, (Values){0});
    }
    ARRAY_PUSH(&reader->awaited, child);
    if (!data_spend(reader->scanner.file, child.probability)) return false;
  }
  return true;
}

static bool read_node(EfgReader *reader, Arrival *arrival) {
  GambitScanner *scanner = &reader->scanner;
  ByteRange at = scanner->token;
  bool is_end = gambit_sees(scanner, 't'), is_chance = gambit_sees(scanner, 'c');
  if (at.end != at.start + 1 || !(is_end || is_chance || gambit_sees(scanner, 'p')))
    return gambit_unexpected(scanner, "a node: `c`, `p` or `t`");
  gambit_advance(scanner);
  if (!gambit_expect(scanner, "\"", "the node's name in quotes")) return false;
  if (is_end) {
    if (!read_outcome(reader, arrival)) return false;
    add_node(reader, arrival, NOT_FOUND);
    return check_sum(reader, arrival, at);
  }
  size_t owner = OF_CHANCE, place;
  if (!is_chance && !gambit_read_count(scanner, 1, 2, "the player's number, 1 or 2,", &owner)) return false;
  LastAction last = is_chance ? (LastAction){0} : arrival->last[owner - 1];
  if (!read_description(reader, owner, last, &place) ||
      !check_recall(reader, &reader->descriptions.items[place], last, at) || !read_outcome(reader, arrival))
    return false;
  if (!is_chance) add_node(reader, arrival, place);
  return await_children(reader, arrival, place);
}

/* Only a decision can hold a draw, so a game that opens with one gets a first node for it. */
static void await_root(EfgReader *reader) {
  if (gambit_sees(&reader->scanner, 'c')) {
    Description opening = {.owner = 1, .name = text_of_string("the start")};
    ARRAY_PUSH(&opening.actions, text_of_string("begin"));
    pool_add(&reader->keys, opening.name);
    ARRAY_PUSH(&reader->descriptions, opening);
    ARRAY_PUSH(&reader->nodes, {.payoff = NUMBER_ZERO});
  }
  ARRAY_PUSH(&reader->branches, (Values){0});
  ARRAY_PUSH(&reader->awaited, {0, NUMBER_ONE, .totals = {NUMBER_ZERO, NUMBER_ZERO}});
}

static bool read_tree(EfgReader *reader) {
  GambitScanner *scanner = &reader->scanner;
  gambit_advance(scanner);
  bool good = gambit_expect(scanner, "EFG", "`EFG 2 R`") && gambit_expect(scanner, "2", "the version, 2,") &&
              gambit_read_players(scanner, "a game that can be solved");
  if (!good) return false;
  gambit_accept(scanner, "\"");
  await_root(reader);
  while (good && reader->awaited.count) {
    Arrival arrival = ARRAY_POP(&reader->awaited);
    good = read_node(reader, &arrival) && budget_spend(scanner->file->budget, 1);
    arrival_free(&arrival);
  }
  return good && (gambit_sees(scanner, '\0') ||
                  data_fail(scanner->file, scanner->token, "check the number of actions at the nodes above",
                            "the tree is complete, but the file goes on"));
}

/* ---- The result ---- */

static bool are_usable(const Values *names) {
  ARRAY_EACH (name, names)
    if (value_equal(*name, text_of_string(""))) return false;
  return labels_first_repeat(names->items, names->count) == NOT_FOUND;
}

/* Gambit lets names repeat, or be left empty; numbers then stand for them. */
static void settle_names(EfgReader *reader, size_t player) {
  Values names = {0};
  ARRAY_EACH (set, &reader->descriptions)
    if (set->owner == player && set->number) ARRAY_PUSH(&names, set->name);
  bool keeps_names = are_usable(&names);
  ARRAY_FREE(&names);
  ARRAY_EACH (set, &reader->descriptions) {
    if (set->owner != player || !set->number) continue;
    if (!keeps_names) value_replace(&set->name, value_of_int((int64_t)set->number));
    if (are_usable(&set->actions)) continue;
    for (size_t i = 0; i < set->actions.count; i++)
      value_replace(&set->actions.items[i], value_of_int((int64_t)i + 1));
  }
}

/* Takes the entries. */
static Value map_take(Values *entries) {
  Value repeated, map = map_of(entries->items, entries->count / 2, &repeated);
  ARRAY_FREE(entries);
  return map;
}

static Value value_of_node(EfgReader *reader, const EfgNode *node) {
  Description end = {.name = text_of_string("the end")}; /* so short a text needs no release */
  const Description *set = node->set == NOT_FOUND ? &end : &reader->descriptions.items[node->set];
  Values actions = {0}, draws = {0};
  for (size_t i = 0; i < set->actions.count; i++) {
    ARRAY_PUSH(&actions, value_retain(set->actions.items[i]));
    ARRAY_PUSH(&draws, value_retain(set->actions.items[i]));
    ARRAY_PUSH(&draws, map_take(&reader->branches.items[node->first_branch + i]));
  }
  Value items[] = {value_of_int((int64_t)set->owner), value_retain(set->name), list_take(&actions),
                   map_take(&draws), value_of_number(number_retain(node->payoff))};
  return tuple_of(items, COUNT_OF(items));
}

Value data_read_efg(DataFile *file) {
  EfgReader reader = {.scanner = {file, .format = "an .efg file"}, .sum = NUMBER_NONE};
  Values nodes = {0};
  if (read_tree(&reader)) {
    settle_names(&reader, 1);
    settle_names(&reader, 2);
    ARRAY_EACH (node, &reader.nodes) ARRAY_PUSH(&nodes, value_of_node(&reader, node));
  }
  pool_free(&reader.keys);
  ARRAY_EACH (description, &reader.descriptions) description_free(description);
  ARRAY_EACH (arrival, &reader.awaited) arrival_free(arrival);
  ARRAY_EACH (node, &reader.nodes) number_release(node->payoff);
  ARRAY_EACH (branch, &reader.branches) values_free(branch);
  ARRAY_FREE(&reader.descriptions);
  ARRAY_FREE(&reader.awaited);
  ARRAY_FREE(&reader.nodes);
  ARRAY_FREE(&reader.branches);
  number_release(reader.sum);
  return nodes.count ? list_take(&nodes) : VALUE_NONE;
}

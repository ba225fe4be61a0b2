/* Gambit's extensive games, for two players with a constant sum and perfect recall:

     EFG 2 R "title" { "player" "player" } "optional comment" NODE ...

   Each node is followed by the subtrees of its actions, in order. It is one of

     c "name" SET "set's name" { "action" PROBABILITY ... } OUTCOME
     p "name" PLAYER SET "set's name" { "action" ... } OUTCOME
     t "name" OUTCOME

   where OUTCOME is 0, or a number and "name" { PAYOFF PAYOFF }. An information set or an outcome that has
   come before may be given by its number alone, and its name may be left out. Payoffs add up along a play.

   The result is the `nodes` of stdlib/gambit.orms. There chance belongs to the action before it, and all
   payoffs come at the end, so that a running total tells a player nothing. */
#include <math.h>

#include "runtime/data/gambit.h"
#include "runtime/data/payoffs.h"
#include "runtime/value/text.h"

/* Each of these numbers its own information sets, or outcomes. 1 and 2 are the players. */
enum { OF_CHANCE = 0, OF_OUTCOME = 3 };

/* A player's last action: 1 + its set's place in `descriptions`, or 0 before the first. */
typedef struct LastAction {
  size_t set, action;
} LastAction;

enum { LONGEST_WAY = 12 };

/* The first actions on the way to a node, borrowed. Of a set, VALUE_NONE stands where its nodes' differ. */
typedef struct ActionsSoFar {
  Value actions[LONGEST_WAY];
  size_t count;
  bool goes_on;
} ActionsSoFar;

/* An information set, or an outcome. */
typedef struct Description {
  size_t owner, number;
  ByteRange at; /* where it first comes */
  Value name;
  Values actions, numbers; /* the numbers are probabilities, or payoffs */
  LastAction recalled;     /* with perfect recall, this is the same at each of a player's set's nodes */
  ActionsSoFar way;
} Description;

/* How play comes to a node. */
typedef struct Arrival {
  size_t branch;      /* that of the last action of a player */
  Number probability; /* of the draws since then */
  Number totals[2];
  LastAction last[2];
  ActionsSoFar way;
  Value outcome; /* the name of the node's own; borrowed */
} Arrival;

typedef struct EfgNode {
  size_t set;          /* NOT_FOUND at the end of play */
  size_t first_branch; /* there is one for each action */
  Number payoff;
  Value outcome; /* its name, borrowed, or VALUE_NONE */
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

static bool is_player(size_t owner) {
  return owner != OF_CHANCE && owner != OF_OUTCOME;
}

static bool is_named(Value name) {
  return !value_is_none(name) &&
         !value_equal(name, text_of_string("")); /* so short a text needs no release */
}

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

static Number sum_of(const Values *numbers) {
  Number sum = NUMBER_ZERO;
  ARRAY_EACH (number, numbers) number_replace(&sum, number_add(sum, value_number(*number)));
  return sum;
}

/* The first convergent of its continued fraction that is nearer to x than the tolerance. */
static Number fraction_near(double x, double tolerance) {
  int64_t tops[] = {0, 1}, bottoms[] = {1, 0};
  double rest = x;
  for (;;) {
    int64_t top = (int64_t)rest * tops[1] + tops[0], bottom = (int64_t)rest * bottoms[1] + bottoms[0];
    if (fabs((double)top / (double)bottom - x) < tolerance) return number_of_ratio(top, bottom);
    tops[0] = tops[1], bottoms[0] = bottoms[1];
    tops[1] = top, bottoms[1] = bottom;
    rest = 1 / (rest - floor(rest));
  }
}

/* Older programs write 1/3 as 0.333333. Where decimals of three places or more do not add up to 1, but the
   simplest fractions that agree with them to the last place do, these are taken. */
static bool undo_rounding(Values *probabilities) {
  enum { FEWEST_PLACES = 3, MOST_PLACES = 12 };
  int places = 0;
  ARRAY_EACH (probability, probabilities) {
    if (number_less(NUMBER_ONE, value_number(*probability))) return false;
    for (bool is_whole = false; !is_whole && places < MOST_PLACES; places += !is_whole) {
      Number scaled = number_multiply(value_number(*probability), number_of_small((int64_t)pow(10, places)));
      is_whole = number_is_integer(scaled);
      number_release(scaled);
    }
  }
  if (places < FEWEST_PLACES) return false;
  ARRAY_EACH (probability, probabilities)
    value_replace(probability, value_of_number(fraction_near(number_to_double(value_number(*probability)),
                                                             0.99 * pow(10, -places))));
  Number sum = sum_of(probabilities);
  bool adds_up = number_equal(sum, NUMBER_ONE);
  number_release(sum);
  return adds_up;
}

static bool check_probabilities(DataFile *file, Description *set) {
  ARRAY_EACH (probability, &set->numbers)
    if (number_sign(value_number(*probability)) < 0)
      return data_fail(file, set->at, NULL, "a probability here is negative");
  Number sum = sum_of(&set->numbers);
  if (number_equal(sum, NUMBER_ONE)) return true;
  Buffer text = {0};
  number_write(&text, sum);
  if (!undo_rounding(&set->numbers))
    data_fail(file, set->at, "write a rounded one, such as 0.33, as a fraction: 1/3",
              "the probabilities here add up to %s, not to 1", text.bytes);
  else if (!file->rounded.source)
    file->rounded = data_span(file, set->at);
  buffer_free(&text);
  number_release(sum);
  return !file->error;
}

static bool read_details(GambitScanner *scanner, Description *description) {
  description->name = gambit_sees(scanner, '"') ? gambit_take_name(scanner) : text_of_string("");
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
static bool read_description(EfgReader *reader, size_t owner, const Arrival *arrival, size_t *place) {
  GambitScanner *scanner = &reader->scanner;
  const char *noun = owner == OF_OUTCOME ? "outcome" : "information set";
  Description given = {owner, .at = scanner->token, .way = arrival->way};
  if (is_player(owner)) given.recalled = arrival->last[owner - 1];
  if (!gambit_read_count(scanner, 1, INT32_MAX,
                         owner == OF_OUTCOME ? "an outcome's number" : "an information set's number",
                         &given.number))
    return false;
  Value key = pair_of(value_of_int((int64_t)owner), value_of_int((int64_t)given.number));
  *place = pool_add(&reader->keys, key);
  value_release(key);
  bool has_details = gambit_sees(scanner, '"') || gambit_sees(scanner, '{');
  bool good = !has_details || read_details(scanner, &given);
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
  if (!read_description(reader, OF_OUTCOME, arrival, &place)) return false;
  arrival->outcome = reader->descriptions.items[place].name;
  const Value *payoffs = reader->descriptions.items[place].numbers.items;
  for (size_t i = 0; i < 2; i++)
    number_replace(&arrival->totals[i], number_add(arrival->totals[i], value_number(payoffs[i])));
  return data_spend(scanner->file, arrival->totals[0]) && data_spend(scanner->file, arrival->totals[1]);
}

/* ---- Nodes ---- */

static void add_node(EfgReader *reader, const Arrival *arrival, size_t set) {
  ARRAY_PUSH(&reader->nodes,
             {set, reader->branches.count, number_retain(arrival->totals[0]), arrival->outcome});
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

static void keep_what_agrees(ActionsSoFar *way, const ActionsSoFar *other) {
  way->goes_on |= other->goes_on || other->count != way->count;
  if (other->count < way->count) way->count = other->count;
  for (size_t i = 0; i < way->count; i++)
    if (is_named(way->actions[i]) && !value_equal(way->actions[i], other->actions[i]))
      way->actions[i] = VALUE_NONE;
}

static bool await_children(EfgReader *reader, const Arrival *arrival, size_t place) {
  const Description *set = &reader->descriptions.items[place];
  size_t first_branch = reader->branches.count;
  for (size_t action = set->actions.count; action-- > 0;) {
    Arrival child = *arrival;
    for (size_t i = 0; i < 2; i++) number_retain(child.totals[i]);
    child.outcome = VALUE_NONE;
    child.way.goes_on = child.way.count == LONGEST_WAY;
    if (!child.way.goes_on) child.way.actions[child.way.count++] = set->actions.items[action];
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
  if (!read_description(reader, owner, arrival, &place)) return false;
  Description *set = &reader->descriptions.items[place];
  keep_what_agrees(&set->way, &arrival->way);
  if (!(is_chance || check_recall(reader, set, arrival->last[owner - 1], at)) ||
      !read_outcome(reader, arrival))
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
    if (!is_named(*name)) return false;
  return labels_first_repeat(names->items, names->count) == NOT_FOUND;
}

/* "2: high, ?, bet", or the number alone if that is all there is to tell. */
static Value name_by_number(const Description *set) {
  Buffer text = {0};
  buffer_format(&text, "%zu", set->number);
  size_t bare = text.length;
  bool tells = is_named(set->name);
  if (tells) {
    buffer_add(&text, ": ");
    value_print(&text, set->name);
  }
  for (size_t i = 0; !is_named(set->name) && i < set->way.count; i++) {
    buffer_add(&text, text.length == bare ? ": " : ", ");
    tells |= is_named(set->way.actions[i]);
    if (is_named(set->way.actions[i]))
      value_print(&text, set->way.actions[i]);
    else
      buffer_add(&text, "?");
  }
  if (!is_named(set->name) && set->way.goes_on) buffer_add(&text, ", …");
  Value name = tells ? text_of_string(text.bytes) : value_of_int((int64_t)set->number);
  buffer_free(&text);
  return name;
}

/* Gambit lets names repeat, or be left empty. */
static void settle_set_names(EfgReader *reader, size_t player) {
  Values names = {0};
  ARRAY_EACH (set, &reader->descriptions)
    if (set->owner == player && set->number) ARRAY_PUSH(&names, set->name);
  bool keeps_names = are_usable(&names);
  ARRAY_FREE(&names);
  ARRAY_EACH (set, &reader->descriptions)
    if (!keeps_names && set->owner == player && set->number) value_replace(&set->name, name_by_number(set));
}

/* This comes last, since the ways borrow the actions. */
static void settle_action_names(EfgReader *reader) {
  ARRAY_EACH (set, &reader->descriptions) {
    if (!is_player(set->owner) || are_usable(&set->actions)) continue;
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
  Description end = {.name = is_named(node->outcome) ? node->outcome : text_of_string("the end")};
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
    settle_set_names(&reader, 1);
    settle_set_names(&reader, 2);
    settle_action_names(&reader);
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

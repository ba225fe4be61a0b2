/* Two-way tables of values and of decisions. A decision that mostly moves one way in the table is drawn as an
   arrow, as in Sutton and Barto's gridworlds and in the tables of an edit distance. */
#include "runtime/report/model/rows.h"

#include "runtime/report/words.h"

#include "runtime/value/collection.h"

enum {
  USUAL_COLUMNS = 16, /* with more, two numbers change places if that is narrower */
  MOST_COLUMNS = 24,
  MOST_ROWS = 40,
  MOST_COLUMNS_IN_FULL = 100,
  FEWEST_PAIRS = 6,
  PLACES_PER_STATE = 4, /* at most */
  MOST_TIES = 3,
  STAYS = 4, /* the directions are numbered as ARROWS has them */
  ELSEWHERE = 9,
};

static const char *const ARROWS[] = {"↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"};

/* ---- Places ---- */

/* Borrowed. */
static Value coordinate(const TwoWay *self, Value position, bool across) {
  Value value = value_compound(position)->items[across ? self->across : self->down];
  if (!self->of_cells) return value;
  return value_is_pair(value) ? value_of_int(across ? pair_second(value) : pair_first(value)) : VALUE_NONE;
}

/* VALUE_NONE unless all are numbers. */
static Value list_coordinates(const TwoWay *self, const StateRows *rows, bool across) {
  Values values = {0};
  ARRAY_EACH (row, &rows->list) {
    Value value = coordinate(self, row->position, across);
    if (!value_is_none(value) && value_is_number(value)) ARRAY_PUSH(&values, value_retain(value));
  }
  if (values.count == rows->list.count) return set_take(&values);
  values_free(&values);
  return VALUE_NONE;
}

static void transpose(TwoWay *self) {
  *self =
      (TwoWay){.down = self->across, .across = self->down, .downs = self->acrosses, .acrosses = self->downs};
}

TwoWay two_way_of(StateRows *rows) {
  uint32_t varying[2];
  size_t count = rows_varying(rows, varying), states = rows->list.count;
  if (!count || count > 2 || (count == 2 && states < FEWEST_PAIRS)) return (TwoWay){0};
  TwoWay self = {.of_cells = count == 1, .down = varying[0], .across = varying[count - 1]};
  self.downs = list_coordinates(&self, rows, false);
  self.acrosses = list_coordinates(&self, rows, true);
  if (value_is_none(self.downs) || value_is_none(self.acrosses)) return self;
  bool full = rows->report->options.full;
  bool is_plane = strcmp(rows->model->states[self.down]->name, "x") == 0 &&
                  strcmp(rows->model->states[self.across]->name, "y") == 0;
  size_t width = collection_count(self.acrosses);
  if (is_plane || (!self.of_cells && width > USUAL_COLUMNS && collection_count(self.downs) < width))
    transpose(&self);
  self.upwards = is_plane;
  size_t height = collection_count(self.downs);
  width = collection_count(self.acrosses);
  bool fits = full ? width <= MOST_COLUMNS_IN_FULL : width <= MOST_COLUMNS && height <= MOST_ROWS;
  if (fits && height > 1 && width > 1 && PLACES_PER_STATE * states >= height * width) self.rows = rows;
  return self;
}

void two_way_free(TwoWay *self) {
  value_release(self->downs);
  value_release(self->acrosses);
  pool_free(&self->decisions);
  ARRAY_FREE(&self->arrows);
}

/* From the top, or from the left; NOT_FOUND outside the table. */
static size_t place_of(const TwoWay *self, Value position, bool across) {
  Value value = coordinate(self, position, across), among = across ? self->acrosses : self->downs;
  size_t place = value_is_none(value) ? NOT_FOUND : collection_find(among, value);
  return place != NOT_FOUND && !across && self->upwards ? collection_count(among) - 1 - place : place;
}

/* ---- Arrows ---- */

/* Whether the decisions differ only in one number, as order(0), order(1), ... do, in a table that is no map.
 */
static bool are_amounts(const TwoWay *self) {
  const Values *decisions = &self->decisions.values;
  ARRAY_EACH (decision, decisions)
    if (decision_name(*decision) != decision_name(decisions->items[0]) ||
        value_compound(*decision)->count != 1 || !value_is_number(value_compound(*decision)->items[0]))
      return false;
  return decisions->count && !self->of_cells && !self->upwards;
}

/* How often a decision goes in each direction. */
typedef struct DirectionTally {
  double shares[ELSEWHERE + 1];
} DirectionTally;

static size_t direction_of(const TwoWay *self, Value from, Value to) {
  if (value_kind(to) != VALUE_POSITION || position_key(to) != position_key(from)) return ELSEWHERE;
  size_t direction = 0;
  for (int across = 0; across < 2; across++) {
    size_t before = place_of(self, from, across), after = place_of(self, to, across);
    if (after == NOT_FOUND || after > before + 1 || before > after + 1) return ELSEWHERE;
    direction = 3 * direction + (after + 1 - before);
  }
  return direction;
}

static void tally_outcome(const TwoWay *self, Value from, const Moves *moves, const Outcome *outcome,
                          double share, DirectionTally *tally) {
  if (outcome->kind == OUTCOME_CERTAIN)
    tally->shares[direction_of(self, from, moves_position(moves, outcome))] += share;
  EACH_BRANCH (branch, outcome)
    tally_outcome(self, from, moves, branch, share * number_to_double(branch->probability), tally);
}

/* The commonest way that it moves, with a slant only if that is clearly commoner. ELSEWHERE if there is none.
 */
static size_t usual_direction(const DirectionTally *tally) {
  size_t usual = ELSEWHERE;
  double most = tally->shares[ELSEWHERE] / 2;
  for (size_t direction = 0; direction < ELSEWHERE; direction++) {
    double share = tally->shares[direction] * (direction % 2 ? 2 : 1);
    if (direction == STAYS || share <= most) continue;
    most = share;
    usual = direction;
  }
  return usual;
}

/* Where all arrows count stages, as in a knapsack, the other number is an amount, whose steps differ in size.
   Arrows then serve only if they always point at the next state. */
static bool would_mislead(const TwoWay *self, const DirectionTally *tallies) {
  unsigned rows = 0, columns = 0; /* as bits: back, level and forwards */
  bool jumps = false;
  for (size_t i = 0; i < self->arrows.count; i++) {
    size_t arrow = self->arrows.items[i];
    if (arrow == ELSEWHERE) continue;
    rows |= 1U << arrow / 3;
    columns |= 1U << arrow % 3;
    for (size_t other = 0; other <= ELSEWHERE; other++)
      jumps |= other != arrow && tallies[i].shares[other] > 0;
  }
  return jumps && !self->of_cells && (__builtin_popcount(rows) == 1 || __builtin_popcount(columns) == 1);
}

/* Whether neighbours in the table are equally far apart, so that a step means one thing. */
static bool is_evenly_spaced(Value coordinates) {
  const Compound *set = value_compound(coordinates);
  Number first = number_subtract(value_number(set->items[1]), value_number(set->items[0]));
  bool even = true;
  for (size_t i = 2; even && i < set->count; i++) {
    Number gap = number_subtract(value_number(set->items[i]), value_number(set->items[i - 1]));
    even = number_equal(gap, first);
    number_release(gap);
  }
  number_release(first);
  return even;
}

/* An arrow must stand for one decision. There are none unless all decisions get one, or all but one. */
static void choose_arrows(TwoWay *self, const DirectionTally *tallies) {
  size_t uses[ELSEWHERE + 1] = {0}, count = self->decisions.values.count, drawn = 0;
  for (size_t i = 0; i < count; i++) {
    ARRAY_PUSH(&self->arrows, usual_direction(&tallies[i]));
    uses[ARRAY_LAST(&self->arrows)]++;
  }
  ARRAY_EACH (arrow, &self->arrows) {
    if (uses[*arrow] > 1) *arrow = ELSEWHERE;
    drawn += *arrow != ELSEWHERE;
  }
  if (drawn < 2 || drawn + 1 < count || would_mislead(self, tallies)) self->arrows.count = 0;
}

static bool tally_directions(StateRows *rows, const TwoWay *self, Moves *moves, DirectionTally *tallies) {
  ARRAY_EACH (row, &rows->list) {
    if (!rows_list_moves(rows, row, moves)) return false;
    for (size_t move = 0; move < row->decisions.count; move++)
      tally_outcome(self, row->position, moves, moves_outcome(moves, move), 1,
                    &tallies[pool_find(&self->decisions, row->decisions.items[move])]);
  }
  return true;
}

bool rows_list_decisions(StateRows *rows, TwoWay *self) {
  ARRAY(DirectionTally) tallies = {0};
  Moves moves = {0};
  bool ok = true;
  ARRAY_EACH (row, &rows->list) {
    ok = ok && rows_name_moves(rows, row, &moves);
    for (size_t move = 0; ok && self->rows && move < row->decisions.count; move++)
      if (pool_add(&self->decisions, row->decisions.items[move]) == tallies.count)
        ARRAY_PUSH(&tallies, {{0}});
  }
  self->by_amount = are_amounts(self);
  if (ok && tallies.count && !self->by_amount &&
      (self->of_cells || self->upwards ||
       (is_evenly_spaced(self->downs) && is_evenly_spaced(self->acrosses)))) {
    ok = tally_directions(rows, self, &moves, tallies.items);
    if (ok) choose_arrows(self, tallies.items);
  }
  ARRAY_FREE(&tallies);
  moves_free(&moves);
  return ok;
}

/* ---- The tables ---- */

const char *two_way_legend(const TwoWay *self) {
  Report *report = self->rows->report;
  const Values *decisions = &self->decisions.values;
  if (self->by_amount)
    return document_format(report->document, " (each entry is the number in %s(…))",
                           decision_name(decisions->items[0])->name);
  Buffer text = {0};
  for (size_t arrow = 0; arrow < ELSEWHERE; arrow++)
    for (size_t i = 0; i < self->arrows.count; i++)
      if (self->arrows.items[i] == arrow)
        buffer_format(&text, "%s%s %s", text.length ? ", " : " (", ARROWS[arrow],
                      report_value(report, decisions->items[i]));
  if (text.length) buffer_add(&text, ")");
  return document_take(report->document, &text);
}

static size_t arrow_of(const TwoWay *self, Value decision) {
  return self->arrows.count ? self->arrows.items[pool_find(&self->decisions, decision)] : ELSEWHERE;
}

static const char *name_entry(const TwoWay *self, const StateRow *row, Value decision) {
  Report *report = self->rows->report;
  if (self->by_amount) return report_value(report, value_compound(decision)->items[0]);
  const char *label = report_label(report, (NamedMove){row->position, decision, PLAYER_LEFT});
  return label ? label : report_value(report, decision);
}

/* The arrows, and then the other decisions. */
static const char *policy_entry(const TwoWay *self, const StateRow *row) {
  Report *report = self->rows->report;
  if (!row->chosen.count) return row->terminal ? "end" : "none";
  Buffer text = {0};
  for (size_t i = 0; i < ELSEWHERE; i++) {
    size_t arrow = i % 3 * 3 + i / 3; /* from left to right, so that they point away from each other */
    ARRAY_EACH (move, &row->chosen)
      if (arrow_of(self, row->decisions.items[*move]) == arrow) buffer_add(&text, ARROWS[arrow]);
  }
  size_t named = 0, most = report->options.full ? SIZE_MAX : MOST_TIES;
  ARRAY_EACH (move, &row->chosen) {
    Value decision = row->decisions.items[*move];
    if (arrow_of(self, decision) != ELSEWHERE || named++ > most) continue;
    buffer_format(&text, "%s%s", text.length ? ", " : "",
                  named > most ? "…" : name_entry(self, row, decision));
  }
  report->shortened |= named > most;
  return document_take(report->document, &text);
}

static const char *value_entry(const TwoWay *self, const StateRow *row) {
  return totals_number(self->rows->report, row->value);
}

typedef const char *EntryWriter(const TwoWay *self, const StateRow *row);

static bool is_silent(const TwoWay *self, const StateRow *row, EntryWriter *entry) {
  return row->terminal &&
         (entry != value_entry || number_equal(row->value, model_neutral_amount(self->rows->model)));
}

static Table *start_table(const TwoWay *self, const bool *columns) {
  Report *report = self->rows->report;
  IrVariable *const *variables = self->rows->model->states;
  Table *table = document_table(report->document);
  table_column(table, ALIGN_RIGHT,
               self->of_cells ? "row \\ column"
                              : document_format(report->document, "%s \\ %s", variables[self->down]->name,
                                                variables[self->across]->name));
  for (size_t i = 0; i < collection_count(self->acrosses); i++) {
    if (columns[i])
      table_column(table, ALIGN_RIGHT, report_value(report, value_compound(self->acrosses)->items[i]));
    if (table->columns.count == 2) table_rule_column(table);
  }
  return table;
}

/* Unless it is a map, it leaves out the rows and columns that have only ends with nothing to say. Where such
   ends also lie among the other states, as on the diagonal of a triangle, they all stay. */
static void write_table(const TwoWay *self, EntryWriter *entry, bool is_answer) {
  size_t height = collection_count(self->downs), width = collection_count(self->acrosses);
  const StateRow **at = memory_zeroed(height * width, sizeof(const StateRow *));
  bool *lines = memory_zeroed(height + width, sizeof *lines), *columns = lines + height;
  ARRAY_EACH (row, &self->rows->list) {
    size_t down = place_of(self, row->position, false), across = place_of(self, row->position, true);
    at[down * width + across] = row;
    if (self->of_cells || self->upwards || !is_silent(self, row, entry)) lines[down] = columns[across] = true;
  }
  bool has_inner_ends = false;
  for (size_t i = 0; i < height * width; i++)
    has_inner_ends |= at[i] && is_silent(self, at[i], entry) && lines[i / width] && columns[i % width];
  for (size_t i = 0; has_inner_ends && i < height + width; i++) lines[i] = true;
  Table *table = start_table(self, columns);
  for (size_t down = 0; down < height; down++) {
    if (!lines[down]) continue;
    table_row(table);
    if (table->rows.count == 1) table_rule_row(table);
    table_cell(table, "%s",
               report_value(self->rows->report,
                            value_compound(self->downs)->items[self->upwards ? height - 1 - down : down]));
    for (size_t across = 0; across < width; across++) {
      const StateRow *row = at[down * width + across];
      if (columns[across]) table_cell(table, "%s", row ? entry(self, row) : "");
      if (columns[across] && row && is_answer) table_answer(table);
      if (columns[across] && row && row->marked) table_mark(table);
    }
  }
  free(lines);
  free(at);
}

void two_way_policy(const TwoWay *self, bool is_answer) {
  write_table(self, policy_entry, is_answer);
}

void two_way_values(const TwoWay *self) {
  write_table(self, value_entry, true);
}

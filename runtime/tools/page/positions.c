/* The solved graph in a page. Its records are many short texts that resemble each other, so each is cut into
   phrases, such as a board's rows; each distinct phrase is stored once, and the text becomes a few numbers.
   web/solved_graph.js reads it back. Numbers are written in base 45, lowest digit first, with one alphabet
   for the last digit and another for those before it. None of the characters needs an escape in JSON or HTML.
 */
#include "runtime/tools/page/page.h"

#include "runtime/report/words.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

enum { BASE = 45 };
static const char ALPHABET[2 * BASE + 1] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghi"
                                           "jklmnopqrstuvwxyz!#$%'()*+,-./:;=>?@[]^_`{|}~";

typedef struct RecordWriter {
  const PositionGraph *graph;
  const PositionValue *values;
  uint32_t *records;       /* for each position, its record's number plus 1, or 0; NULL on a live page */
  Buffer text;             /* of the record, in which "\n" marks where a phrase ends */
  ARRAY(uint32_t) targets; /* for each leaf of the record's moves, in order */
  BoardSize board;
  PickCheck picks;
  Pool phrases;
  Buffer quoted; /* the phrases as JSON, to know their size */
  Buffer digits; /* of all records */
} RecordWriter;

/* ---- Packing ---- */

static void pack_number(Buffer *digits, size_t number) {
  for (; number >= BASE; number /= BASE) buffer_add_char(digits, ALPHABET[BASE + number % BASE]);
  buffer_add_char(digits, ALPHABET[number]);
}

static void pack_phrase(RecordWriter *writer, const char *start, size_t length) {
  Value phrase = text_of(start, length);
  size_t known = writer->phrases.values.count, number = pool_add(&writer->phrases, phrase);
  value_release(phrase);
  pack_number(&writer->digits, number + 1);
  if (number < known) return;
  json_write_string(&writer->quoted, start, length);
  buffer_add_char(&writer->quoted, ',');
}

/* A record is its phrases' numbers plus 1, a 0, the count of its targets, and those. */
static void pack_record(RecordWriter *writer) {
  for (const char *text = writer->text.bytes; *text; text = line_after(text))
    if (*text != '\n') pack_phrase(writer, text, line_length(text));
  pack_number(&writer->digits, 0);
  pack_number(&writer->digits, writer->targets.count);
  ARRAY_EACH (target, &writer->targets) pack_number(&writer->digits, *target);
}

/* ---- One record ---- */

static void write_number(Buffer *out, const char *key, Number number) {
  buffer_format(out, "%s\"", key);
  number_write(out, number);
  buffer_add_char(out, '"');
}

/* Nothing if there are none. */
static void write_texts(Buffer *out, const char *before, const Values *values, const char *after) {
  ARRAY_EACH (value, values) {
    Buffer text = {0};
    value_print(&text, *value);
    buffer_add(out, value == values->items ? before : ",");
    json_write_string(out, buffer_string(&text), text.length);
    buffer_free(&text);
  }
  if (values->count) buffer_add(out, after);
}

/* The words of a move, and how many of them the leaves so far have taken. */
typedef struct Narration {
  MoveWords words;
  const Outcome *root;
  size_t said, drawn;
} Narration;

static void write_narration(RecordWriter *writer, Narration *story, const Outcome *leaf) {
  Buffer *out = &writer->text;
  const MoveWords *words = &story->words;
  size_t offset = (size_t)(leaf - story->root), first_drawn = story->drawn;
  Values said = {0};
  for (; story->said < words->said.count && words->said.items[story->said].leaf == offset; story->said++)
    ARRAY_PUSH(&said, words->said.items[story->said].text);
  while (story->drawn < words->drawn.count && words->drawn.items[story->drawn].leaf == offset) story->drawn++;
  write_texts(out, "\n,\"said\":[", &said, "]");
  for (size_t i = first_drawn; !said.count && i < story->drawn; i++) {
    buffer_format(out, "%s[\"%s\",", i > first_drawn ? "," : ",\"drawn\":[", words->drawn.items[i].name);
    views_write_text(out, words->drawn.items[i].value);
    buffer_add(out, i + 1 < story->drawn ? "]" : "]]");
  }
  ARRAY_FREE(&said);
}

/* It recurses once for each draw that is written in the decision. */
static void write_outcome(RecordWriter *writer, Narration *story, const Outcome *node) {
  Buffer *out = &writer->text;
  if (node->kind == OUTCOME_CERTAIN) {
    write_number(out, "\"amount\":", node->amount);
    write_narration(writer, story, node);
    ARRAY_PUSH(&writer->targets, writer->records ? writer->records[node->first_part] : node->first_part + 1);
    return;
  }
  buffer_add(out, node->kind == OUTCOME_CHANCE ? "\"draw\":\"chance\"" : "\"draw\":\"adversary\"");
  buffer_add(out, ",\"branches\":[");
  EACH_BRANCH (branch, node) {
    write_number(out,
                 branch > node + 1 ? "\n,{\"probability\":" : "\n{\"probability\":", branch->probability);
    buffer_add_char(out, ',');
    write_outcome(writer, story, branch);
    buffer_add_char(out, '}');
  }
  buffer_add_char(out, ']');
}

static void write_label(RecordWriter *writer, NamedMove move, const MoveWords *words) {
  Buffer label = {0};
  words_write_label(&label, move, words, LONGEST_ARGUMENT, writer->graph->machine->digits);
  buffer_add(&writer->text, ",\"label\":");
  json_write_string(&writer->text, buffer_string(&label), label.length);
  write_texts(&writer->text, ",\"picks\":[", &words->picks, "]");
  buffer_free(&label);
}

static void write_own_amount(RecordWriter *writer, const Outcome *root) {
  Number least, most;
  if (!report_own_amounts(&writer->graph->rules, root, &least, &most)) return;
  write_number(&writer->text, "\"own\":[", least);
  write_number(&writer->text, ",", most);
  buffer_add(&writer->text, "],");
}

static bool write_move(RecordWriter *writer, Value position, const PositionMove *move) {
  Buffer *out = &writer->text;
  NamedMove named = {position, move->decision, move->player};
  Narration story = {.root = graph_outcome(writer->graph, move)};
  bool ok = words_of_move(writer->graph->machine, named, true, &story.words);
  bool in_sum = value_kind(position) == VALUE_SUM;
  Value decision = in_sum ? collection_at(move->decision, 1) : value_retain(move->decision);
  buffer_add(out, "{\"name\":");
  views_write_text(out, decision);
  size_t part = in_sum ? (size_t)value_small(collection_at(move->decision, 0)) - 1 : 0, count;
  ok = ok && picks_check(&writer->picks, writer->graph->machine, sum_parts(&position, &count)[part], decision,
                         &story.words.picks);
  value_release(decision);
  write_label(writer, named, &story.words);
  buffer_format(out, ",\"part\":%zu,\"player\":%d,", part, move->player);
  if (move->tag & MOVE_OPTIMAL) buffer_add(out, "\"optimal\":true,");
  if (move->tag & MOVE_LOSING) buffer_add(out, "\"losing\":true,");
  if (move->tag & MOVE_CHOSEN) buffer_add(out, "\"chosen\":true,");
  ok = ok && remains_write(out, writer->graph, position, move, writer->board);
  write_own_amount(writer, story.root);
  write_outcome(writer, &story, story.root);
  buffer_add_char(out, '}');
  words_free(&story.words);
  return ok;
}

static bool write_parts(RecordWriter *writer, Value position) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count; i++) {
    if (i) buffer_add(&writer->text, "\n,");
    if (!views_write_part(&writer->text, writer->graph, parts[i], writer->board)) return false;
  }
  return true;
}

static void write_verdict(Buffer *out, const PositionValue *entry) {
  if (entry->ended) buffer_add(out, "\"ended\":true,");
  if (entry->infeasible) buffer_add(out, "\"infeasible\":true,");
  if (entry->outcome) buffer_format(out, "\"outcome\":\"%c\",", entry->outcome);
  if (!number_is_none(entry->bias)) {
    write_number(out, "\"bias\":", entry->bias);
    buffer_add_char(out, ',');
  }
  if (value_is_none(entry->value)) return;
  if (entry->outcome) {
    buffer_add(out, "\"value\":");
    views_write_text(out, entry->value);
  } else {
    write_number(out, "\"value\":", value_number(entry->value));
  }
  buffer_add_char(out, ',');
}

static bool write_record(RecordWriter *writer, PositionId id, bool with_moves) {
  Value position = graph_position(writer->graph, id);
  Buffer *out = &writer->text;
  buffer_truncate(out, 0);
  writer->targets.count = 0;
  buffer_add_char(out, '{');
  write_verdict(out, &writer->values[id]);
  Values said = {0};
  bool ok = !writer->values[id].ended || words_of_ending(writer->graph->machine, position, &said);
  write_texts(out, "\n\"said\":[", &said, "],");
  values_free(&said);
  if (!with_moves) buffer_add(out, "\"unexpanded\":true,");
  buffer_add(out, "\"moves\":[");
  MOVES_EACH (move, writer->graph, id) {
    if (!with_moves || !ok) break;
    buffer_add(out, move > graph_moves(writer->graph, id) ? "\n," : "\n");
    ok = write_move(writer, position, move);
  }
  buffer_add(out, "\n],\"parts\":[");
  ok = ok && write_parts(writer, position);
  buffer_add(out, "]}");
  pack_record(writer);
  return ok && machine_spend(writer->graph->machine, writer->graph->span, out->length);
}

/* ---- The whole ---- */

static void add_objective(Json *play, const PlayRules *rules) {
  static const char *const totals[] = {[IR_TOTAL_SUM] = "sum",
                                       [IR_TOTAL_MAX] = "max",
                                       [IR_TOTAL_MIN] = "min",
                                       [IR_TOTAL_PRODUCT] = "product",
                                       [IR_TOTAL_AVERAGE] = "average"};
  Json *objective = json_object(play, "objective");
  json_text(objective, "amount", rules_amount_name(rules));
  json_bool(objective, "maximize", rules->objective.maximize);
  json_text(objective, "total", totals[rules->objective.total]);
  json_number(objective, "discount", rules->discount);
}

static void add_rules(Json *play, const SolvedGraph *solved) {
  static const char *const kinds[] = {[PLAY_MODEL] = "model",
                                      [PLAY_MINIMAX] = "minimax",
                                      [PLAY_IMPARTIAL] = "impartial",
                                      [PLAY_PARTIZAN] = "partizan"};
  bool has_draw[OUTCOME_ADVERSARY + 1] = {0};
  ARRAY_EACH (outcome, &solved->graph.outcomes) has_draw[outcome->kind] = true;
  json_text(play, "kind", kinds[solved->graph.rules.kind]);
  json_bool(play, "misere", solved->graph.rules.misere);
  json_bool(play, "chance", has_draw[OUTCOME_CHANCE]);
  json_bool(play, "adversary", has_draw[OUTCOME_ADVERSARY]);
  add_objective(play, &solved->graph.rules);
}

/* Frees the writer. */
static void add_records(Json *play, const SolvedGraph *solved, RecordWriter *writer) {
  add_rules(play, solved);
  json_text(play, "alphabet", ALPHABET);
  json_values(play, "phrases", writer->phrases.values.items, writer->phrases.values.count);
  json_text(play, "records", buffer_string(&writer->digits));
  picks_free(&writer->picks);
  pool_free(&writer->phrases);
  buffer_free(&writer->digits);
  buffer_free(&writer->text);
  buffer_free(&writer->quoted);
  ARRAY_FREE(&writer->targets);
  free(writer->records);
}

bool positions_add(Json *play, SolvedGraph *solved, size_t most_bytes) {
  RecordWriter writer = {&solved->graph, solved->values.items,
                         .records = memory_zeroed(solved->graph.nodes.count, sizeof(uint32_t))};
  for (uint32_t i = 0; i < solved->count; i++) writer.records[solved->expanded.items[i]] = i + 1;
  bool ok = solved_graph_fit_board(solved, &writer.board);
  writer.picks.board = writer.board;
  size_t count = 0;
  for (; ok && count < solved->count && writer.quoted.length + writer.digits.length < most_bytes; count++)
    ok = write_record(&writer, solved->expanded.items[count], true);
  solved->complete &= count == solved->count;
  solved->count = count;
  json_bool(play, "complete", solved->complete);
  add_records(play, solved, &writer);
  return ok;
}

bool positions_add_live(Json *play, const SolvedGraph *solved, const PositionId *ids, size_t count,
                        size_t whole) {
  RecordWriter writer = {.graph = &solved->graph, .values = solved->values.items};
  Json *numbers = json_array(play, "numbers");
  bool ok = solved_graph_fit_board(solved, &writer.board);
  writer.picks.board = writer.board;
  for (size_t i = 0; ok && i < count; i++) {
    json_count(numbers, NULL, ids[i]);
    ok = write_record(&writer, ids[i], i < whole);
  }
  add_records(play, solved, &writer);
  return ok;
}

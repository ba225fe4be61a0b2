#include "runtime/report/words.h"

#include "runtime/value/text.h"

const char *report_move(Report *report, NamedMove move) {
  MoveWords words;
  Buffer text = {0};
  words_of_move(report->machine, move, false, &words);
  words_write_label(&text, move, &words, report->options.full ? LIMIT_PRINTED_BYTES : LONGEST_ARGUMENT,
                    report->style);
  report->shortened |=
      value_is_none(words.label) && text.length > LONGEST_ARGUMENT && strstr(text.bytes, "…");
  if (value_is_stored_as(move.position, VALUE_SUM))
    buffer_format(&text, " in part %d", (int)value_small(collection_at(move.decision, 0)));
  words_free(&words);
  return document_take(report->document, &text);
}

const char *report_label(Report *report, NamedMove move) {
  MoveWords words;
  words_of_move(report->machine, move, false, &words);
  const char *label =
      value_is_none(words.label) ? NULL : report_sentences(report, &(Values){&words.label, 1, 1});
  words_free(&words);
  return label;
}

const char *report_sentences(Report *report, const Values *texts) {
  Buffer text = {0};
  ARRAY_EACH (sentence, texts) words_add_sentence(&text, *sentence);
  return document_take(report->document, &text);
}

const char *report_said(Report *report, NamedMove move) {
  MoveWords words;
  Buffer text = {0};
  words_of_move(report->machine, move, true, &words);
  ARRAY_EACH (saying, &words.said)
    if (saying->leaf == words.said.items[0].leaf) words_add_sentence(&text, saying->text);
  words_free(&words);
  return document_take(report->document, &text);
}

bool report_steps_speak(Report *report, const ReplaySteps *steps) {
  for (size_t i = 1; i < steps->count; i++)
    if (*report_said(report, step_move(&steps->items[i]))) return true;
  return false;
}

static const char *report_position(Report *report, Value position,
                                   bool (*find)(Machine *, Value position, Values *said)) {
  Values said = {0};
  if (value_has_positions(position)) find(report->machine, position, &said);
  const char *text = report_sentences(report, &said);
  values_free(&said);
  return text;
}

const char *report_ending(Report *report, Value position) {
  return report_position(report, position, words_of_ending);
}

const char *report_goal(Report *report, Value position) {
  return report_position(report, position, words_of_goal);
}

/* ---- A tree of outcomes ---- */

typedef struct NodeTexts {
  Report *report;
  MoveWords words;
  const Outcome *root;
  const char **texts;
  bool by_draws;
  size_t next; /* the first saying or draw that is not of an earlier leaf */
} NodeTexts;

/* A line depends only on the draws above it, so the first leaf below a node speaks for all. */
static void write_node(NodeTexts *self, size_t leaf, uint32_t draws, Buffer *text) {
  const MoveWords *words = &self->words;
  size_t count = self->by_draws ? words->drawn.count : words->said.count;
  for (size_t i = self->next; i < count; i++) {
    size_t own = self->by_draws ? words->drawn.items[i].leaf : words->said.items[i].leaf;
    if (own > leaf) return;
    if (own < leaf)
      self->next = i + 1;
    else if (!self->by_draws && words->said.items[i].draws_above == draws)
      words_add_sentence(text, words->said.items[i].text);
    else if (self->by_draws && words->drawn.items[i].draws_above + 1 == draws)
      buffer_format(text, "%s%s %s", text->length ? ", " : "", words->drawn.items[i].name,
                    report_is(self->report, words->drawn.items[i].value));
  }
}

static void fill_nodes(NodeTexts *self, const Outcome *node, uint32_t draws) {
  const Outcome *leaf = node;
  while (leaf->kind != OUTCOME_CERTAIN) leaf++;
  Buffer text = {0};
  write_node(self, (size_t)(leaf - self->root), draws, &text);
  self->texts[node - self->root] = text.length ? document_take(self->report->document, &text) : "";
  EACH_BRANCH (branch, node) fill_nodes(self, branch, draws + 1);
}

const char *const *report_said_at_nodes(Report *report, NamedMove move, const Outcome *root, bool or_draws) {
  NodeTexts self = {report, .root = root,
                    .texts = arena_new(&report->document->arena, root->size, sizeof(char *))};
  words_of_move(report->machine, move, true, &self.words);
  self.by_draws = or_draws && !self.words.said.count;
  fill_nodes(&self, root, 0);
  words_free(&self.words);
  return self.texts;
}

bool report_own_amounts(const PlayRules *rules, const Outcome *root, Number *least, Number *most) {
  bool is_shown = false;
  *least = NUMBER_INFINITY;
  *most = NUMBER_MINUS_INFINITY;
  LEAVES_EACH (leaf, root) {
    bool counts = rules_show_amount(rules, leaf->amount);
    is_shown |= counts;
    if (!counts && number_is_infinite(leaf->amount)) continue;
    *least = number_lesser(*least, leaf->amount);
    *most = number_greater(*most, leaf->amount);
  }
  return is_shown;
}

void report_tell(Report *report, const char *sentences) {
  Buffer text = {0};
  buffer_add(&text, sentences);
  words_end_sentence(&text);
  if (text.length) document_paragraph(report->document, "%s", text.bytes);
  buffer_free(&text);
}

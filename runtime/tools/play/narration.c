#include "runtime/tools/play/play.h"

#include "runtime/report/words.h"

static const char *describe_choice(Report *report, const MatchHistory *history, const HistoryEntry *entry) {
  const char *mover = mover_name(history, entry->before.mover);
  return document_format(report->document, "%s play%s %s", mover, strcmp(mover, "You") ? "s" : "",
                         move_name(report, history->match, &entry->before, entry->transition.decision));
}

static void write_round(Report *report, const MatchHistory *history, const HistoryEntry *second) {
  if (match_has_pairs(history->match)) {
    document_paragraph(report->document, "%s. %s. That is %s.", describe_choice(report, history, second - 1),
                       describe_choice(report, history, second),
                       pairs_totals(report, history, history->entries.count / 2 - 1, 1));
    return;
  }
  document_paragraph(report->document, "%s. %s. Left's payoff is %s, and the total %s after %s.",
                     describe_choice(report, history, second - 1), describe_choice(report, history, second),
                     report_fraction(report, second->transition.amount),
                     report_fraction(report, history->now.total),
                     report_counted(report, history->now.steps / 2, "round"));
}

/* What the model says of the outcome that happened, and what was drawn for it: "die = 4". */
typedef struct StepWords {
  const char *said, *drawn;
} StepWords;

static StepWords find_words(Report *report, const HistoryEntry *entry) {
  const MatchTransition *transition = &entry->transition;
  MoveWords words;
  Buffer said = {0}, drawn = {0};
  words_of_move(report->machine,
                (NamedMove){entry->before.position, transition->decision, entry->before.mover}, true, &words);
  ARRAY_EACH (saying, &words.said)
    if (saying->leaf == transition->leaf) words_add_sentence(&said, saying->text);
  ARRAY_EACH (draw, &words.drawn)
    if (draw->leaf == transition->leaf)
      buffer_format(&drawn, "%s%s %s", drawn.length ? ", " : "", draw->name, report_is(report, draw->value));
  words_free(&words);
  return (StepWords){document_take(report->document, &said), document_take(report->document, &drawn)};
}

/* "cost 3", or nothing if it is not worth a mention. */
static const char *describe_amount(Report *report, const Match *match, Number amount) {
  return rules_show_amount(&match->rules, amount)
             ? document_format(report->document, "%s %s", rules_amount_name(&match->rules),
                               report_fraction(report, amount))
             : "";
}

/* "The die shows 4 (probability 1/6; reward 4)". */
static const char *describe_in_own_words(Report *report, const Match *match,
                                         const MatchTransition *transition, const char *said) {
  Buffer aside = {0};
  const char *amount = describe_amount(report, match, transition->amount);
  if (!number_equal(transition->probability, NUMBER_ONE))
    buffer_format(&aside, "probability %s%s", report_fraction(report, transition->probability),
                  *amount ? "; " : "");
  buffer_add(&aside, amount);
  const char *text = document_take(report->document, &aside);
  if (!*text) return said;
  size_t length = strlen(said);
  return document_format(report->document, "%.*s (%s)", (int)length - (said[length - 1] == '.'), said, text);
}

/* "Chance (1/6) decides: die = 4; reward 4". A draw without a name is told by what it changed. */
static const char *describe_draws(Report *report, const Match *match, const HistoryEntry *entry,
                                  const char *drawn) {
  const MatchTransition *transition = &entry->transition;
  bool by_chance = !number_equal(transition->probability, NUMBER_ONE);
  if (!by_chance && !transition->by_adversary) return "";
  const char *chance =
      by_chance ? document_format(report->document, " (%s)", report_fraction(report, transition->probability))
                : "";
  const char *amount = describe_amount(report, match, transition->amount);
  const char *result =
      *drawn ? document_format(report->document, "%s%s%s", drawn, *amount ? "; " : "", amount)
             : describe_step(report, match, entry->before.position, transition->result, transition->amount);
  return document_format(report->document, "%s%s%s%s%s", by_chance ? "Chance" : "The adversary", chance,
                         by_chance && transition->by_adversary ? " and the adversary decide" : " decides",
                         *result ? ": " : "", result);
}

void show_last_move(Report *report, const MatchHistory *history) {
  const Match *match = history->match;
  const HistoryEntry *entry = &ARRAY_LAST(&history->entries);
  if (match->rules.kind == PLAY_MATRIX) {
    if (entry->before.mover == PLAYER_RIGHT) write_round(report, history, entry);
    return;
  }
  if (history_keeps_secrets(history)) {
    if (history_is_human(history, entry->before.mover) && history_human_count(history) == 1)
      report_tell(report, describe_choice(report, history, entry));
    return;
  }
  StepWords words = find_words(report, entry);
  if (report->machine->error) return;
  const char *result = *words.said ? describe_in_own_words(report, match, &entry->transition, words.said)
                                   : describe_draws(report, match, entry, words.drawn);
  report_tell(report, document_format(report->document, "%s.%s%s", describe_choice(report, history, entry),
                                      *result ? " " : "", result));
  report_tell(report, report_ending(report, entry->transition.result));
}

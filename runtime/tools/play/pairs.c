/* What `play` says in a matrix game with two payoffs. */
#include "runtime/data/payoffs.h"
#include "runtime/tools/play/play.h"

/* Borrowed. */
static Number history_payoff(const MatchHistory *history, Player player, size_t round) {
  const HistoryEntry *row = &history->entries.items[2 * round], *column = row + 1;
  return *bimatrix_at(&history->match->pairs.game, (MatrixSide)player,
                      (MatrixCell){row->transition.move, column->transition.move});
}

const char *pairs_totals(Report *report, const MatchHistory *history, size_t first_round, size_t divisor) {
  const char *texts[2];
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    Number total = NUMBER_ZERO;
    for (size_t round = first_round; round < history->entries.count / 2; round++)
      number_add_product(&total, history_payoff(history, player, round),
                         number_of_ratio(1, (int64_t)divisor));
    texts[player] = report_fraction(report, total);
    number_release(total);
  }
  return document_format(report->document, "%s for Left and %s for Right", texts[PLAYER_LEFT],
                         texts[PLAYER_RIGHT]);
}

static const char *label_of(Report *report, const Match *match, Player player, size_t strategy) {
  return report_value(report, payoffs_label(match->start, (MatrixSide)player, strategy));
}

static void write_values(Report *report, const Match *match, Player player, const Number *mixture,
                         const char *against) {
  size_t reply;
  Number best = pairs_best_reply(match, player, mixture, &reply);
  const Matrix *own = &match->pairs.game.own[player];
  Table *table = document_table(report->document);
  table_column(table, ALIGN_RIGHT, "");
  table_column(table, ALIGN_LEFT, "move");
  table_column(table, ALIGN_LEFT, document_format(report->document, "your mean payoff against %s", against));
  for (size_t i = 0; i < own->rows; i++) {
    Number mean = matrix_expected(own, MATRIX_ROWS, i, mixture);
    table_text_row(table, document_format(report->document, "%zu.", i + 1),
                   label_of(report, match, player, i), report_number(report, mean), NULL);
    if (number_equal(mean, best)) table_mark(table);
    number_release(mean);
  }
  number_release(best);
}

/* "defect, which pays 5 on average". */
static const char *describe_reply(Report *report, const Match *match, Player player, const Number *mixture) {
  size_t reply;
  Number best = pairs_best_reply(match, player, mixture, &reply);
  const char *text = document_format(report->document, "%s, which pays %s on average",
                                     label_of(report, match, player, reply), report_number(report, best));
  number_release(best);
  return text;
}

void pairs_advise(Report *report, const MatchHistory *history, bool all_values) {
  const Match *match = history->match;
  Player player = history->now.mover, opponent = player_opponent(player);
  const Number *known = match->pairs.mixtures[opponent];
  if (!known && history->entries.count < 2) {
    document_paragraph(report->document, "What is best depends on how %s plays, which is not yet known.",
                       player_name(opponent));
    return;
  }
  size_t count = match->pairs.game.own[opponent].rows;
  Number *observed = known ? NULL : history_mixture(history, opponent, count);
  const char *against = document_format(report->document, known ? "%s's strategy" : "%s's choices so far",
                                        player_name(opponent));
  if (all_values)
    write_values(report, match, player, known ? known : observed, against);
  else
    document_paragraph(report->document, "Hint: a best reply to %s is %s.", against,
                       describe_reply(report, match, player, known ? known : observed));
  if (observed) number_free_array(observed, count);
}

void pairs_review(Report *report, const MatchHistory *history) {
  for (Player player = PLAYER_LEFT; history->entries.count >= 2 && player <= PLAYER_RIGHT; player++) {
    if (!history_is_human(history, player)) continue;
    Player opponent = player_opponent(player);
    size_t count = history->match->pairs.game.own[opponent].rows;
    Number *observed = history_mixture(history, opponent, count);
    document_paragraph(report->document, "Given how often %s chose each strategy, a best reply was %s.",
                       player_name(opponent), describe_reply(report, history->match, player, observed));
    number_free_array(observed, count);
  }
}

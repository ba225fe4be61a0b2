/* `simulate` for a matrix game with two payoffs: each run is one round, and each player has a sample. */
#include <inttypes.h>
#include <math.h>

#include "runtime/tools/simulate/simulate.h"

static bool play_rounds(Match *match, uint64_t runs, Sample samples[2]) {
  for (uint64_t run = 0; run < runs; run++) {
    MatchState state;
    MatrixCell cell = {0};
    bool ok = match_state_start(&state, match) && agents_move(match, &state, &cell.row) &&
              match_state_step(&state, match, cell.row, NULL) && agents_move(match, &state, &cell.column);
    match_state_free(&state);
    if (!ok || !machine_spend(match->machine, match->span, 1)) return false;
    for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
      ARRAY_PUSH(&samples[side], number_to_double(*bimatrix_at(&match->pairs.game, side, cell)));
  }
  return true;
}

static Number exact_payoff(const MatchPairs *pairs, Player player) {
  const Matrix *own = &pairs->game.own[player];
  Number mean = NUMBER_ZERO;
  for (size_t i = 0; i < own->rows; i++) {
    Number term = matrix_expected(own, MATRIX_ROWS, i, pairs->mixtures[player_opponent(player)]);
    number_add_product(&mean, pairs->mixtures[player][i], term);
    number_release(term);
  }
  return mean;
}

/* Gives whether the player would gain by changing alone. */
static bool add_player(Report *report, const Match *match, Player player, Sample *sample, Table *table) {
  SampleSummary summary = sample_summarize(sample);
  size_t reply;
  Number exact = exact_payoff(&match->pairs, player),
         best = pairs_best_reply(match, player, match->pairs.mixtures[player_opponent(player)], &reply);
  bool has_interval = isfinite(summary.interval.low), gains = number_less(exact, best);
  table_text_row(table, player_name(player), simulation_estimate(report, &summary, summary.mean),
                 has_interval ? document_format(report->document, "%s to %s",
                                                simulation_estimate(report, &summary, summary.interval.low),
                                                simulation_estimate(report, &summary, summary.interval.high))
                              : "-",
                 report_number(report, exact), report_number(report, best), NULL);
  Json *own = json_object(report->document->fields, player == PLAYER_LEFT ? "left" : "right");
  json_text(own, "player", match->agents[player].name);
  simulation_add_measure(own, "mean", summary.mean);
  simulation_add_interval(own, "interval", summary.interval, has_interval);
  json_number(own, "exact", exact);
  json_number(own, "best_reply", best);
  number_release(exact);
  number_release(best);
  return gains;
}

static void write_report(const Match *match, uint64_t runs, Sample samples[2], Document *document) {
  Report report = report_start(match->session, match->span, (ReportOptions){0}, document);
  json_text(document->fields, "kind", "bimatrix simulation");
  json_count(document->fields, "runs", runs);
  json_count(document->fields, "seed", match->seed);
  document_headline(document,
                    document_format(document, "Left %s, Right %s, %s, seed %" PRIu64,
                                    match->agents[PLAYER_LEFT].name, match->agents[PLAYER_RIGHT].name,
                                    report_counted(&report, runs, "run"), match->seed),
                    "%s: the payoffs of a round", report_title(&report));
  Table *table = document_table(document);
  static const char *const HEADINGS[] = {"player", "mean of the runs", "95% confidence", "exact",
                                         "with a best reply"};
  for (size_t i = 0; i < COUNT_OF(HEADINGS); i++) table_column(table, ALIGN_LEFT, HEADINGS[i]);
  bool left_gains = add_player(&report, match, PLAYER_LEFT, &samples[PLAYER_LEFT], table),
       right_gains = add_player(&report, match, PLAYER_RIGHT, &samples[PLAYER_RIGHT], table);
  document_paragraph(document, "This is %s equilibrium: %s gains by changing alone.",
                     left_gains || right_gains ? "no" : "an",
                     left_gains == right_gains ? left_gains ? "each player" : "neither player"
                                               : player_name(left_gains ? PLAYER_LEFT : PLAYER_RIGHT));
  report_finish(&report);
}

bool simulate_pairs(Match *match, uint64_t runs, Document *document) {
  Sample samples[2] = {0};
  bool ok = play_rounds(match, runs, samples);
  if (ok) write_report(match, runs, samples, document);
  ARRAY_FREE(&samples[PLAYER_LEFT]);
  ARRAY_FREE(&samples[PLAYER_RIGHT]);
  return ok;
}

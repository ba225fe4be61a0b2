#include "runtime/tools/simulate/simulate.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_BAR = 40, SHORTEST_BAR = 4, BESIDE_BARS = 36 };

typedef struct SimulationReport {
  Report *report;
  Document *document;
  const Match *match;
  const Simulation *simulation;
  const SampleSummary *summary;
} SimulationReport;

static bool lacks_results(const Simulation *simulation) {
  return simulation->results < simulation->settings.runs;
}

/* If some runs have no result, the others are a biased sample, whose mean estimates no exact value. */
static bool has_interval(const Simulation *simulation) {
  return isfinite(simulation->summary.interval.low) && !lacks_results(simulation);
}

/* ---- Numbers ---- */

static const char *plain(Report *report, double x) {
  if (isnan(x)) return "undefined";
  NumberStyle style = report->style;
  if (style.rounds && x != floor(x))
    return document_format(report->document, "%.*f", (int)style.places,
                           fabs(x) < pow(10, -(double)style.places) / 2 ? 0 : x);
  return document_format(report->document, x == floor(x) && fabs(x) < 1e15 ? "%.0f" : "%.7g", x + 0.0);
}

const char *simulation_estimate(Report *report, const SampleSummary *summary, double x) {
  double reach = (summary->interval.high - summary->interval.low) / 2;
  if (report->style.rounds || !(reach > 1e-9 && fabs(x) < 1e15)) return plain(report, x);
  return document_format(report->document, "%.*f", (int)fmax(0, 1 - floor(log10(reach))), x);
}

static const char *estimated(const SimulationReport *out, double x) {
  return simulation_estimate(out->report, out->summary, x);
}

static const char *percent(const SimulationReport *out, double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : document_format(out->document, "%.1f%%", 100 * share);
}

static const char *share_of_runs(const SimulationReport *out, uint64_t count) {
  return percent(out, (double)count / (double)out->simulation->settings.runs);
}

/* ---- The headline and the figures ---- */

static const char *describe_result(const SimulationReport *out) {
  const Simulation *simulation = out->simulation;
  if (out->match->rules.is_combinatorial)
    return document_format(out->document, "Left wins %s", share_of_runs(out, simulation->wins[PLAYER_LEFT]));
  if (simulation->is_infeasible) return "infeasible, so there is no optimal policy to run";
  if (!simulation->results) return "no run reached the end";
  const char *mean = wording_total(out->report, out->match, estimated(out, out->summary->mean));
  return document_format(out->document, "%s %s%s", mean,
                         out->summary->bin_count > 1 ? "on average" : "every time",
                         lacks_results(simulation) ? ", where play ended" : "");
}

static void write_headline(const SimulationReport *out) {
  const Match *match = out->match;
  const char *players = match->agents[PLAYER_LEFT].name;
  if (match->rules.kind != PLAY_MODEL)
    players = document_format(out->document, "Left %s, Right %s", players, match->agents[PLAYER_RIGHT].name);
  const char *how =
      document_format(out->document, "%s, %s, seed %" PRIu64, players,
                      report_counted(out->report, out->simulation->settings.runs, "run"), match->seed);
  document_headline(out->document, how, "%s: %s", report_title(out->report), describe_result(out));
}

static void add_exact(const SimulationReport *out, Table *table, const char *name, ExactValue exact) {
  if (exact.reason)
    table_text_row(table, name, document_format(out->document, "not known: %s", exact.reason), NULL);
  else if (!number_is_none(exact.value))
    table_text_row(table, name, wording_bare_optimum(out->report, out->match, exact.value), NULL);
}

static void add_reach(const SimulationReport *out, Table *table, const char *low, const char *high) {
  table_text_row(table, "95% confidence interval", document_format(out->document, "%s to %s", low, high),
                 NULL);
}

static void add_mean(const SimulationReport *out, Table *table) {
  const SampleSummary *summary = out->summary;
  table_text_row(table, lacks_results(out->simulation) ? "mean, where play ended" : "mean of the runs",
                 estimated(out, summary->mean), NULL);
  if (has_interval(out->simulation))
    add_reach(out, table, estimated(out, summary->interval.low), estimated(out, summary->interval.high));
  if (summary->deviation > 0)
    table_text_row(table, "standard deviation", estimated(out, summary->deviation), NULL);
}

static void add_share(const SimulationReport *out, Table *table) {
  const Simulation *simulation = out->simulation;
  ConfidenceInterval interval =
      sample_share_interval(simulation->wins[PLAYER_LEFT], simulation->settings.runs);
  table_text_row(table, "first to move", player_name(out->match->first), NULL);
  table_text_row(table, "Left's share of the games", share_of_runs(out, simulation->wins[PLAYER_LEFT]), NULL);
  if (!simulation->is_certain) add_reach(out, table, percent(out, interval.low), percent(out, interval.high));
}

static void write_figures(const SimulationReport *out) {
  const Match *match = out->match;
  const char *left = match->agents[PLAYER_LEFT].name;
  Table *table = document_table(out->document);
  table_column(table, ALIGN_LEFT, "");
  table_column(table, ALIGN_LEFT, "");
  if (match->rules.is_combinatorial)
    add_share(out, table);
  else if (out->simulation->results)
    add_mean(out, table);
  const char *own =
      match->rules.kind == PLAY_MODEL     ? document_format(out->document, "exact value of %s", left)
      : match->rules.kind == PLAY_MINIMAX ? document_format(out->document, "%s against best replies", left)
                                          : "exact value of this match";
  add_exact(out, table, own, out->simulation->own);
  add_exact(out, table, match->rules.kind == PLAY_MODEL ? "exact optimum" : "with best play by both",
            out->simulation->optimum);
}

static void write_gap(const SimulationReport *out) {
  Number own = out->simulation->own.value, optimum = out->simulation->optimum.value;
  if (out->match->rules.kind != PLAY_MODEL || number_is_none(own) || number_is_none(optimum) ||
      number_is_infinite(optimum))
    return;
  const char *name = out->match->agents[PLAYER_LEFT].name;
  Number gap = regret(optimum, own);
  const char *relative =
      number_less(gap, optimum)
          ? document_format(out->document, ", or %s",
                            percent(out, number_to_double(gap) / number_to_double(optimum)))
          : "";
  if (number_is_infinite(gap))
    document_paragraph(out->document, "The policy %s is infeasible: it is not sure to reach the end.", name);
  else if (number_sign(gap))
    document_paragraph(out->document, "The policy %s misses the optimum by %s%s.", name,
                       report_number(out->report, gap), relative);
  else
    document_paragraph(out->document, "The policy %s is optimal from this start.", name);
  number_release(gap);
}

/* ---- The histogram ---- */

static void add_bar(const SimulationReport *out, Table *table, const char *label, uint64_t count,
                    uint64_t tallest) {
  Buffer bar = {0};
  uint64_t width = session_settings(out->report->session)->width, longest = LONGEST_BAR;
  while (width && longest > SHORTEST_BAR && longest + BESIDE_BARS > width) longest--;
  uint64_t length = (count * longest + tallest / 2) / tallest;
  buffer_repeat(&bar, "█", length);
  if (count && !length) buffer_add(&bar, "▏");
  table_text_row(table, label, document_count(out->document, count), share_of_runs(out, count), NULL);
  table_picture(table, document_new_characters(out->document, document_take(out->document, &bar)));
}

static const char *label_of(const SimulationReport *out, Bin bin) {
  if (out->match->rules.is_combinatorial) return bin.low > 0 ? "Left" : bin.low < 0 ? "Right" : "neither";
  if (bin.low == bin.high) return plain(out->report, bin.low);
  return document_format(out->document, "[%s, %s)", plain(out->report, bin.low),
                         plain(out->report, bin.high));
}

static void write_histogram(const SimulationReport *out) {
  const Simulation *simulation = out->simulation;
  const SampleSummary *summary = out->summary;
  uint64_t cut_off = out->match->rules.kind == PLAY_MODEL ? simulation->cut_off : 0;
  uint64_t tallest = cut_off > simulation->dead_ends ? cut_off : simulation->dead_ends;
  for (size_t i = 0; i < summary->bin_count; i++)
    if (summary->bins[i].count > tallest) tallest = summary->bins[i].count;
  if (!tallest) return;
  Table *table = document_table(out->document);
  table_column(table, ALIGN_RIGHT,
               out->match->rules.is_combinatorial ? "winner" : wording_measure(out->report, out->match));
  table_column(table, ALIGN_RIGHT, "runs");
  table_column(table, ALIGN_RIGHT, "share");
  for (size_t i = 0; i < summary->bin_count; i++) {
    Bin bin = summary->bins[out->match->rules.is_combinatorial ? summary->bin_count - 1 - i : i];
    add_bar(out, table, label_of(out, bin), bin.count, tallest);
  }
  if (simulation->dead_ends) add_bar(out, table, "dead end", simulation->dead_ends, tallest);
  if (cut_off) add_bar(out, table, "cut off", cut_off, tallest);
}

/* ---- What the runs leave out ---- */

static void note_lengths(const SimulationReport *out) {
  const Simulation *simulation = out->simulation;
  Report *report = out->report;
  const char *most = report_counted(report, simulation->settings.most_steps, "step");
  const char *steps = machine_word(report->machine, ORMSC_WORD_STEPS);
  if (simulation->cut_off)
    document_note(out->document, "%s had not ended after %s, and %s. %s allows more.",
                  report_counted(report, simulation->cut_off, "run"), most,
                  out->match->rules.kind == PLAY_MODEL ? "so had no result" : "counted as endless play",
                  steps);
  if (simulation->results && lacks_results(simulation))
    document_note(out->document,
                  "The mean leaves out the runs that did not end, so it is no estimate of the exact value.");
  if (simulation->passed_horizon)
    document_note(out->document,
                  "Play was stopped after %s, where a step counts under a billionth of the first.",
                  report_counted(report, out->match->horizon, "step"));
  if (match_is_average(out->match))
    document_note(
        out->document,
        "Each run had up to %s, and its first %s did not count. That is near the long run only if play "
        "settles so soon; %s makes the runs longer.",
        most, document_count(out->document, simulation->warm_up), steps);
}

static void note_spread(const SimulationReport *out) {
  const Simulation *simulation = out->simulation;
  if (simulation->is_certain && simulation->settings.runs > 1)
    document_note(out->document, "Nothing was left to chance, so every run was the same.");
  else if (!simulation->is_certain && !out->match->rules.is_combinatorial && !lacks_results(simulation) &&
           out->summary->bin_count == 1)
    document_note(out->document, "No run differed. With 95%% confidence, at most %s of all runs would.",
                  percent(out, sample_share_interval(0, simulation->settings.runs).high));
}

/* ---- For programs ---- */

void simulation_add_measure(Json *parent, const char *key, double measure) {
  if (isfinite(measure))
    json_measure(parent, key, measure);
  else
    json_text(parent, key, isnan(measure) ? NULL : measure > 0 ? "inf" : "-inf");
}

void simulation_add_interval(Json *parent, const char *key, ConfidenceInterval interval, bool exists) {
  if (!exists) {
    json_text(parent, key, NULL);
    return;
  }
  Json *ends = json_array(parent, key);
  json_measure(ends, NULL, interval.low);
  json_measure(ends, NULL, interval.high);
}

static void add_players(Json *fields, const Match *match, const Simulation *simulation) {
  if (match->rules.kind == PLAY_MODEL) {
    json_text(fields, "policy", match->agents[PLAYER_LEFT].name);
    curve_add_fields(fields, &simulation->curves[PLAYER_LEFT]);
    return;
  }
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    Json *own = json_object(fields, player == PLAYER_LEFT ? "left" : "right");
    json_text(own, "player", match->agents[player].name);
    json_count(own, "wins", simulation->wins[player]);
    simulation_add_interval(own, "interval",
                            sample_share_interval(simulation->wins[player], simulation->settings.runs),
                            !simulation->is_certain);
    curve_add_fields(own, &simulation->curves[player]);
  }
}

static void write_fields(Json *fields, const Match *match, const Simulation *simulation) {
  const SampleSummary *summary = &simulation->summary;
  bool is_optimal =
      match->agents[PLAYER_LEFT].kind == AGENT_OPTIMAL && match->agents[PLAYER_RIGHT].kind == AGENT_OPTIMAL;
  json_text(fields, "kind", "simulation");
  json_count(fields, "runs", simulation->settings.runs);
  json_count(fields, "seed", match->seed);
  add_players(fields, match, simulation);
  simulation_add_measure(fields, "mean", summary->mean);
  simulation_add_interval(fields, "interval", summary->interval, has_interval(simulation));
  simulation_add_measure(fields, "deviation", summary->deviation);
  json_number(fields, "exact",
              is_optimal                          ? simulation->optimum.value
              : match->rules.kind == PLAY_MINIMAX ? NUMBER_NONE
                                                  : simulation->own.value);
  if (match->rules.kind == PLAY_MINIMAX && match->agents[PLAYER_LEFT].policy)
    json_number(fields, "guaranteed", simulation->own.value);
  json_number(fields, "optimum", simulation->optimum.value);
  json_count(fields, "dead_ends", simulation->dead_ends);
  json_count(fields, "cut_off", simulation->cut_off);
  json_measure(fields, "mean_steps", simulation->mean_steps);
  Json *bins = json_array(fields, "histogram");
  for (size_t i = 0; i < summary->bin_count; i++) {
    Json *bin = json_object(bins, NULL);
    simulation_add_measure(bin, "low", summary->bins[i].low);
    simulation_add_measure(bin, "high", summary->bins[i].high);
    json_count(bin, "runs", summary->bins[i].count);
  }
}

static void write_report(const Match *match, const Simulation *simulation, Document *document) {
  Report report =
      report_start(match->session, match->span, (ReportOptions){.full = simulation->settings.full}, document);
  SimulationReport out = {&report, document, match, simulation, &simulation->summary};
  write_fields(document->fields, match, simulation);
  write_headline(&out);
  write_figures(&out);
  write_gap(&out);
  write_histogram(&out);
  note_lengths(&out);
  note_spread(&out);
  curve_write(&report, match, simulation, PLAYER_LEFT);
  curve_write(&report, match, simulation, PLAYER_RIGHT);
  report_finish(&report);
}

bool simulate(Session *session, Span span, Value start, OrmscOptions settings, Document *document) {
  Match match;
  Simulation simulation = {0};
  bool ok = match_open(&match, session, span, start, settings, false) &&
            (match_has_pairs(&match) ? simulate_pairs(&match, settings.runs, document)
                                     : simulation_run(&simulation, &match, settings));
  if (ok && !match_has_pairs(&match)) write_report(&match, &simulation, document);
  simulation_free(&simulation);
  match_close(&match);
  return ok;
}

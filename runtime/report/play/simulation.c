#include "runtime/report/play/simulation.h"

#include <inttypes.h>
#include <math.h>

#include "runtime/eval/player.h"
#include "runtime/report/play/wording.h"

enum { LONGEST_BAR = 40 };

typedef struct Account {
  Report *report;
  Document *document;
  const Match *match;
  const Simulation *simulation;
  const Summary *summary;
} Account;

static bool lacks_results(const Simulation *simulation) {
  return simulation->results < simulation->plan.runs;
}

/* Runs without a result are no random part of all runs, so the others' mean estimates nothing exact. */
static bool has_interval(const Simulation *simulation) {
  return isfinite(simulation->summary.interval.low) && !lacks_results(simulation);
}

/* ---- Numbers ---- */

static const char *plain(const Account *account, double x) {
  if (isnan(x)) return "undefined";
  return document_format(account->document, x == floor(x) && fabs(x) < 1e15 ? "%.0f" : "%.7g", x + 0.0);
}

/* With as many places as the interval's width justifies. */
static const char *estimated(const Account *account, double x) {
  double reach = (account->summary->interval.high - account->summary->interval.low) / 2;
  if (!(reach > 1e-9 && fabs(x) < 1e15)) return plain(account, x);
  return document_format(account->document, "%.*f", (int)fmax(0, 1 - floor(log10(reach))), x);
}

static const char *percent(const Account *account, double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : document_format(account->document, "%.1f%%", 100 * share);
}

static const char *share_of_runs(const Account *account, uint64_t count) {
  return percent(account, (double)count / (double)account->simulation->plan.runs);
}

/* ---- The headline and the figures ---- */

static const char *describe_result(const Account *account) {
  const Simulation *simulation = account->simulation;
  if (account->match->kind == MATCH_GAME)
    return document_format(account->document, "Left wins %s",
                           share_of_runs(account, simulation->wins[PLAYER_LEFT]));
  if (simulation->is_infeasible) return "infeasible, so there is no optimal policy to run";
  if (!simulation->results) return "no run reached the end";
  const char *mean =
      wording_total(account->report, account->match, estimated(account, account->summary->mean));
  return document_format(account->document, "%s %s%s", mean,
                         account->summary->bin_count > 1 ? "on average" : "every time",
                         lacks_results(simulation) ? ", where play ended" : "");
}

static void write_headline(const Account *account) {
  const Match *match = account->match;
  const char *players = match->agents[PLAYER_LEFT].name;
  if (match->kind != MATCH_MODEL)
    players =
        document_format(account->document, "Left %s, Right %s", players, match->agents[PLAYER_RIGHT].name);
  const char *how = document_format(account->document, "%s, %s, seed %" PRIu64, players,
                                    report_counted(account->report, account->simulation->plan.runs, "run"),
                                    match->session->settings.seed);
  document_headline(account->document, how, "%s: %s", report_title(account->report),
                    describe_result(account));
}

static void add_figure(Sheet *sheet, const char *name, const char *figure) {
  sheet_row(sheet);
  sheet_cell(sheet, "%s", name);
  sheet_cell(sheet, "%s", figure);
}

static void add_exact(const Account *account, Sheet *sheet, const char *name, ExactValue exact) {
  const Match *match = account->match;
  if (exact.reason)
    add_figure(sheet, name, document_format(account->document, "not known: %s", exact.reason));
  else if (number_is_none(exact.value))
    return;
  else if (match->kind == MATCH_GAME || number_is_infinite(exact.value))
    add_figure(sheet, name, wording_prospect(account->report, match, exact.value));
  else
    add_figure(sheet, name, wording_number(account->report, exact.value));
}

static void add_mean(const Account *account, Sheet *sheet) {
  const Summary *summary = account->summary;
  add_figure(sheet, lacks_results(account->simulation) ? "mean, where play ended" : "mean of the runs",
             estimated(account, summary->mean));
  if (has_interval(account->simulation))
    add_figure(sheet, "95% confidence interval",
               document_format(account->document, "%s to %s", estimated(account, summary->interval.low),
                               estimated(account, summary->interval.high)));
  if (summary->deviation > 0) add_figure(sheet, "standard deviation", estimated(account, summary->deviation));
}

static void add_share(const Account *account, Sheet *sheet) {
  const Simulation *simulation = account->simulation;
  Interval interval = sample_share_interval(simulation->wins[PLAYER_LEFT], simulation->plan.runs);
  add_figure(sheet, "first to move", player_name(account->match->first));
  add_figure(sheet, "Left's share of the games", share_of_runs(account, simulation->wins[PLAYER_LEFT]));
  if (!simulation->is_certain)
    add_figure(sheet, "95% confidence interval",
               document_format(account->document, "%s to %s", percent(account, interval.low),
                               percent(account, interval.high)));
}

static void write_figures(const Account *account) {
  const Match *match = account->match;
  const char *left = match->agents[PLAYER_LEFT].name;
  Sheet *sheet = document_sheet(account->document);
  sheet_column(sheet, ALIGN_LEFT, "");
  sheet_column(sheet, ALIGN_LEFT, "");
  if (match->kind == MATCH_GAME)
    add_share(account, sheet);
  else if (account->simulation->results)
    add_mean(account, sheet);
  const char *own = match->kind == MATCH_MODEL ? document_format(account->document, "exact value of %s", left)
                    : match->kind == MATCH_MINIMAX
                        ? document_format(account->document, "%s against best replies", left)
                        : "exact value of this match";
  add_exact(account, sheet, own, account->simulation->own);
  add_exact(account, sheet, match->kind == MATCH_MODEL ? "exact optimum" : "with best play by both",
            account->simulation->optimum);
}

static void write_gap(const Account *account) {
  Number own = account->simulation->own.value, optimum = account->simulation->optimum.value;
  if (account->match->kind != MATCH_MODEL || number_is_none(own) || number_is_none(optimum) ||
      number_is_infinite(optimum))
    return;
  const char *name = account->match->agents[PLAYER_LEFT].name;
  Number gap = number_subtract(own, optimum);
  number_replace(&gap, number_abs(gap));
  const char *relative =
      number_less(gap, optimum)
          ? document_format(account->document, ", or %s",
                            percent(account, number_to_double(gap) / number_to_double(optimum)))
          : "";
  if (number_is_infinite(gap))
    document_paragraph(account->document, "The policy %s is infeasible: it is not sure to reach the end.",
                       name);
  else if (number_sign(gap))
    document_paragraph(account->document, "The policy %s misses the optimum by %s%s.", name,
                       wording_number(account->report, gap), relative);
  else
    document_paragraph(account->document, "The policy %s is optimal from this start.", name);
  number_release(gap);
}

/* ---- The histogram ---- */

static void add_bar(const Account *account, Sheet *sheet, const char *label, uint64_t count,
                    uint64_t tallest) {
  Buffer bar = {0};
  uint64_t length = (count * LONGEST_BAR + tallest / 2) / tallest;
  buffer_repeat(&bar, "█", length);
  if (count && !length) buffer_add(&bar, "▏");
  sheet_row(sheet);
  sheet_cell(sheet, "%s", label);
  sheet_cell(sheet, "%s", document_count(account->document, count));
  sheet_cell(sheet, "%s", share_of_runs(account, count));
  sheet_picture(sheet, document_take(account->document, &bar));
}

static const char *label_of(const Account *account, Bin bin) {
  if (account->match->kind == MATCH_GAME) return bin.low > 0 ? "Left" : bin.low < 0 ? "Right" : "neither";
  if (bin.low == bin.high) return plain(account, bin.low);
  return document_format(account->document, "[%s, %s)", plain(account, bin.low), plain(account, bin.high));
}

static void write_histogram(const Account *account) {
  const Simulation *simulation = account->simulation;
  const Summary *summary = account->summary;
  uint64_t cut_off = account->match->kind == MATCH_MODEL ? simulation->cut_off : 0;
  uint64_t tallest = cut_off > simulation->dead_ends ? cut_off : simulation->dead_ends;
  for (size_t i = 0; i < summary->bin_count; i++)
    if (summary->bins[i].count > tallest) tallest = summary->bins[i].count;
  if (!tallest) return;
  Sheet *sheet = document_sheet(account->document);
  sheet_column(sheet, ALIGN_RIGHT,
               account->match->kind == MATCH_GAME ? "winner"
                                                  : wording_measure(account->report, account->match));
  sheet_column(sheet, ALIGN_RIGHT, "runs");
  sheet_column(sheet, ALIGN_RIGHT, "share");
  for (size_t i = 0; i < summary->bin_count; i++) {
    Bin bin = summary->bins[account->match->kind == MATCH_GAME ? summary->bin_count - 1 - i : i];
    add_bar(account, sheet, label_of(account, bin), bin.count, tallest);
  }
  if (simulation->dead_ends) add_bar(account, sheet, "dead end", simulation->dead_ends, tallest);
  if (cut_off) add_bar(account, sheet, "cut off", cut_off, tallest);
}

/* ---- What the runs leave out ---- */

static void note_lengths(const Account *account) {
  const Simulation *simulation = account->simulation;
  Report *report = account->report;
  const char *most = report_counted(report, simulation->plan.most_steps, "step");
  if (simulation->cut_off)
    document_note(account->document, "%s had not ended after %s, and %s. --steps allows more.",
                  report_counted(report, simulation->cut_off, "run"), most,
                  account->match->kind == MATCH_MODEL ? "so had no result" : "counted as endless play");
  if (simulation->results && lacks_results(simulation))
    document_note(account->document,
                  "The mean leaves out the runs that did not end, so it is no estimate of the exact value.");
  if (simulation->passed_horizon)
    document_note(account->document,
                  "Play was stopped after %s, where a step counts under a billionth of the first.",
                  report_counted(report, account->match->horizon, "step"));
  if (match_is_average(account->match))
    document_note(
        account->document,
        "Each run had up to %s, and its first %s did not count. That is near the long run only if play "
        "settles so soon; --steps makes the runs longer.",
        most, document_count(account->document, simulation->warm_up));
}

static void note_spread(const Account *account) {
  const Simulation *simulation = account->simulation;
  if (simulation->is_certain && simulation->plan.runs > 1)
    document_note(account->document, "Nothing was left to chance, so every run was the same.");
  else if (!simulation->is_certain && account->match->kind != MATCH_GAME && !lacks_results(simulation) &&
           account->summary->bin_count == 1)
    document_note(account->document, "No run differed. With 95%% confidence, at most %s of all runs would.",
                  percent(account, sample_share_interval(0, simulation->plan.runs).high));
}

/* ---- For programs ---- */

static void add_measure(Json *parent, const char *key, double measure) {
  if (isfinite(measure))
    json_measure(parent, key, measure);
  else
    json_text(parent, key, isnan(measure) ? NULL : measure > 0 ? "inf" : "-inf");
}

static void add_interval(Json *parent, const char *key, Interval interval, bool exists) {
  if (!exists) {
    json_text(parent, key, NULL);
    return;
  }
  Json *ends = json_array(parent, key);
  json_measure(ends, NULL, interval.low);
  json_measure(ends, NULL, interval.high);
}

static void add_players(Json *fields, const Match *match, const Simulation *simulation) {
  if (match->kind == MATCH_MODEL) {
    json_text(fields, "policy", match->agents[PLAYER_LEFT].name);
    return;
  }
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    Json *own = json_object(fields, player == PLAYER_LEFT ? "left" : "right");
    json_text(own, "player", match->agents[player].name);
    json_count(own, "wins", simulation->wins[player]);
    add_interval(own, "interval", sample_share_interval(simulation->wins[player], simulation->plan.runs),
                 !simulation->is_certain);
  }
}

static void write_fields(Json *fields, const Match *match, const Simulation *simulation) {
  const Summary *summary = &simulation->summary;
  bool is_optimal =
      match->agents[PLAYER_LEFT].kind == AGENT_OPTIMAL && match->agents[PLAYER_RIGHT].kind == AGENT_OPTIMAL;
  json_text(fields, "kind", "simulation");
  json_count(fields, "runs", simulation->plan.runs);
  json_count(fields, "seed", match->session->settings.seed);
  add_players(fields, match, simulation);
  add_measure(fields, "mean", summary->mean);
  add_interval(fields, "interval", summary->interval, has_interval(simulation));
  add_measure(fields, "deviation", summary->deviation);
  json_number(fields, "exact",
              is_optimal                     ? simulation->optimum.value
              : match->kind == MATCH_MINIMAX ? NUMBER_NONE
                                             : simulation->own.value);
  if (match->kind == MATCH_MINIMAX && match->agents[PLAYER_LEFT].policy)
    json_number(fields, "guaranteed", simulation->own.value);
  json_number(fields, "optimum", simulation->optimum.value);
  json_count(fields, "dead_ends", simulation->dead_ends);
  json_count(fields, "cut_off", simulation->cut_off);
  json_measure(fields, "mean_steps", simulation->mean_steps);
  Json *bins = json_array(fields, "histogram");
  for (size_t i = 0; i < summary->bin_count; i++) {
    Json *bin = json_object(bins, NULL);
    add_measure(bin, "low", summary->bins[i].low);
    add_measure(bin, "high", summary->bins[i].high);
    json_count(bin, "runs", summary->bins[i].count);
  }
}

void report_simulation(const Match *match, const Simulation *simulation, ReportOptions options,
                       Document *document) {
  Report report = wording_report(match, document);
  report.options = options;
  Account account = {&report, document, match, simulation, &simulation->summary};
  write_fields(document->fields, match, simulation);
  write_headline(&account);
  write_figures(&account);
  write_gap(&account);
  write_histogram(&account);
  note_lengths(&account);
  note_spread(&account);
  report_finish(&report);
}

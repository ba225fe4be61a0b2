/* A learner's curve: how well it plays as it learns, beside the exact optimum. */
#include "runtime/tools/simulate/simulate.h"

#include <float.h>
#include <math.h>

void curve_add_fields(Json *parent, const LearningCurve *curve) {
  Json *points = curve->count ? json_array(parent, "learning") : NULL;
  ARRAY_EACH (point, curve) {
    Json *fields = json_object(points, NULL);
    json_count(fields, "episodes", point->episodes);
    simulation_add_measure(fields, "mean", point->mean);
    simulation_add_measure(fields, "estimate", point->estimate);
    json_count(fields, "runs", point->runs);
    json_count(fields, "unfinished", point->runs - point->results);
  }
}

/* Enough for four digits of the optimum, or else of the last estimate. */
static int places_for(const LearningCurve *curve, double optimum) {
  double size = fabs(isfinite(optimum) ? optimum : ARRAY_LAST(curve).estimate);
  return size > 0 ? (int)fmin(12, fmax(0, 3 - floor(log10(size)))) : 3;
}

static const char *figure(Document *document, int places, double x) {
  if (isnan(x)) return "";
  if (fabs(x) >= 1e15) return document_format(document, "%.4g", x);
  return document_format(document, "%.*f", places, fabs(x) < pow(10, -places) / 2 ? 0 : x);
}

static void write_table(Report *report, const LearningCurve *curve, double optimum) {
  bool has_failures = false;
  ARRAY_EACH (point, curve) has_failures |= point->results < point->runs;
  Document *document = report->document;
  Table *table = document_table(document);
  table_column(table, ALIGN_RIGHT, "episodes");
  table_column(table, ALIGN_RIGHT, "mean of its runs");
  if (has_failures) table_column(table, ALIGN_RIGHT, "runs that ended");
  table_column(table, ALIGN_RIGHT, "its own estimate");
  if (!isnan(optimum)) table_column(table, ALIGN_RIGHT, "exact optimum");
  int places = report->style.rounds ? (int)report->style.places : places_for(curve, optimum);
  ARRAY_EACH (point, curve) {
    table_text_row(table, document_count(document, point->episodes), figure(document, places, point->mean),
                   NULL);
    if (has_failures)
      table_cell(table, "%s of %s", document_count(document, point->results),
                 document_count(document, point->runs));
    table_cell(table, "%s", figure(document, places, point->estimate));
    if (!isnan(optimum)) table_cell(table, "%s", figure(document, places, optimum));
  }
}

/* A double is a whole number times a power of 2. */
static Value plotted(uint64_t episodes, double y) {
  int exponent;
  Number exact = number_of_int((int64_t)ldexp(frexp(y, &exponent), DBL_MANT_DIG));
  Number scale = number_power(number_of_small(2), exponent - DBL_MANT_DIG);
  number_replace(&exact, number_multiply(exact, scale));
  number_release(scale);
  return pair_of(value_of_int((int64_t)episodes), value_of_number(exact));
}

/* A mean that leaves out some runs is not plotted. */
static void write_plot(Report *report, const char *measure, const LearningCurve *curve, double optimum) {
  Document *document = report->document;
  Values points = {0}, lines = {0};
  ARRAY_EACH (point, curve)
    if (isfinite(point->mean) && point->results == point->runs)
      ARRAY_PUSH(&points, plotted(point->episodes, point->mean));
  Value means = list_take(&points);
  ARRAY_PUSH(&lines, value_retain(means));
  if (isfinite(optimum))
    ARRAY_PUSH(&lines,
               list_of((Value[]){plotted(0, optimum), plotted(ARRAY_LAST(curve).episodes, optimum)}, 2));
  Value curves = list_take(&lines);
  static const char *const NAMES[] = {NULL, "optimum"};
  if (collection_count(means) > 1) {
    document_plot(document, means, curves,
                  (PlotStyle){"episodes", measure, .line_names = NAMES, .numbers = report->style}, NULL);
    document_note(document, "The dots are the means of its runs%s.",
                  isfinite(optimum) ? ", and the level line is the exact optimum" : "");
  }
  value_release(means);
  value_release(curves);
}

void curve_write(Report *report, const Match *match, const Simulation *simulation, Player player) {
  const LearningCurve *curve = &simulation->curves[player];
  if (!curve->count) return;
  Document *document = report->document;
  bool is_alone = match->rules.kind == PLAY_MODEL;
  document_heading(document, "%s%s learning curve", is_alone ? "The" : player_name(player),
                   is_alone ? "" : "'s");
  if (is_alone)
    document_paragraph(document, "At each row, learning pauses and the player makes its best moves so far.");
  else
    document_paragraph(
        document,
        "%s learns by playing both sides. At each row, it pauses and makes its best moves so far "
        "against %s. The figures are Left's payoffs%s.",
        player_name(player), match->agents[player_opponent(player)].name,
        match->rules.is_combinatorial ? ": 1 for a win and -1 for a loss" : "");
  double optimum =
      number_is_none(simulation->optimum.value) ? NAN : number_to_double(simulation->optimum.value);
  write_table(report, curve, optimum);
  write_plot(report, wording_measure(report, match), curve, optimum);
}

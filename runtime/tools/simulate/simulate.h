/* `simulate`: many runs of a match. It gives the mean with its confidence interval beside the exact values, a
   histogram, and notes on what the runs leave out.

   Play that need not end is stopped. Under a discount, that is where a step counts less than a billionth of
   the first. Under `average`, a run has `most_steps`, and its result is the mean after the first tenth. Any
   other run is cut off after `most_steps`: a game's then counts as endless play, and a model's has no result.
 */
#ifndef ORMSC_RUNTIME_TOOLS_SIMULATE_SIMULATE_H
#define ORMSC_RUNTIME_TOOLS_SIMULATE_SIMULATE_H

#include "runtime/tools/match.h"

/* `span` is where `start` is written. False on an error, which is left in the machine. */
bool simulate(Session *session, Span span, Value start, OrmscOptions settings, Document *document);

/* ---- statistics.c. These alone are not exact ---- */

typedef ARRAY(double) Sample;

/* At 95% confidence; NAN at both ends if the sample cannot give one. */
typedef struct ConfidenceInterval {
  double low, high;
} ConfidenceInterval;

/* The results from `low` up to, but without, `high`; or if the two are equal, just that result. */
typedef struct Bin {
  double low, high;
  uint64_t count;
} Bin;

enum { SAMPLE_MOST_BINS = 20 };

typedef struct SampleSummary {
  double mean, deviation;
  ConfidenceInterval interval; /* of the mean, by Student's t. There is none if all results are the same */
  Bin bins[SAMPLE_MOST_BINS];
  size_t bin_count;
} SampleSummary;

/* It sorts the sample. An empty one has no bins, and NAN for the rest. */
SampleSummary sample_summarize(Sample *sample);

/* Wilson's interval for a probability, which is sound near 0 and 1 too. */
ConfidenceInterval sample_share_interval(uint64_t hits, uint64_t trials);

/* ---- runs.c: the runs, and the exact values to compare them with ---- */

typedef struct ExactValue {
  Number value;       /* NUMBER_NONE if it is not known */
  const char *reason; /* why not; NULL if it was not sought */
} ExactValue;

/* A learner is tested before it starts, and after each tenth of its episodes. */
enum { CURVE_STEPS = 10, CURVE_RUNS = 100 };

typedef struct CurvePoint {
  uint64_t episodes;
  double estimate; /* the learner's own, of the start's value */
  double mean;     /* of the test's runs that have a result; NAN if none has */
  uint64_t runs, results;
} CurvePoint;

typedef ARRAY(CurvePoint) LearningCurve;

typedef struct Simulation {
  OrmscOptions settings;
  SampleSummary summary; /* of the runs that have a result */
  uint64_t results, dead_ends, cut_off, passed_horizon, warm_up;
  uint64_t wins[2]; /* the results above and below 0 */
  double mean_steps;
  bool is_infeasible; /* so there is no optimal policy to run */
  bool is_certain;    /* nothing was drawn, so every run is the same */
  ExactValue optimum;
  /* Of these agents, in a model or a matrix game; of Left's policy against the best replies, in a minimax
     game. */
  ExactValue own;
  LearningCurve curves[2]; /* of each player who learns */
} Simulation;

/* It must be freed either way. */
bool simulation_run(Simulation *simulation, Match *match, OrmscOptions settings);
void simulation_free(Simulation *simulation);

/* ---- curve.c. Both add nothing unless the player learns ---- */

void curve_write(Report *report, const Match *match, const Simulation *simulation, Player player);
void curve_add_fields(Json *parent, const LearningCurve *curve);

/* A measure that is not finite is "inf", "-inf" or null. */
void simulation_add_measure(Json *parent, const char *key, double measure);
void simulation_add_interval(Json *parent, const char *key, ConfidenceInterval interval, bool exists);
/* With as many places as the width of the summary's interval justifies. */
const char *simulation_estimate(Report *report, const SampleSummary *summary, double x);

/* ---- pairs.c ---- */

/* The runs and the report of a matrix game with two payoffs. */
bool simulate_pairs(Match *match, uint64_t runs, Document *document);

#endif

/* Where the time of a run went, for its statistics. About a hundred times a second the budget reports
   progress, and the time since the last report is charged to the line that is polling it, or to the solver.
 */
#ifndef ORMSC_RUNTIME_LIBRARY_PROFILE_H
#define ORMSC_RUNTIME_LIBRARY_PROFILE_H

#include "runtime/engine/session.h"

enum { PROFILE_PLACES = 64 };

typedef struct ProfileEntry {
  Span span;
  double seconds, on_numbers; /* the latter while big numbers took the work */
  uint64_t work;
} ProfileEntry;

typedef struct Profile {
  ProfileEntry places[PROFILE_PLACES];
  ProfileEntry exploring, calculating; /* a solver, while it expanded states and while it did not */
  double seconds, solving;             /* in all, and while a question was open */
  uint64_t solving_work, longest_number;
  double now; /* this and the rest are as of the last sample */
  uint64_t work, states, number_words;
} Profile;

/* It counts the processor's time, which neither a busy machine nor waiting for a compiler adds to. */
Profile profile_start(const Budget *budget);
void profile_sample(Profile *profile, const Session *session);
/* Adds remarks that say what took the time and what to try, unless the run was short. */
void profile_remark(const Profile *profile, Session *session);

#endif

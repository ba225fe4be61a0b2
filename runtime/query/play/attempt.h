/* Work that would be good to have, but may be out of reach: a game can be played although it is too large to
   solve. An attempt gives the solver some seconds, and turns a failure into a reason to show.

     Attempt attempt = attempt_start(machine, seconds);
     bool solved = solve(...);
     if (!attempt_finish(&attempt)) return false;
     if (!solved) say(attempt.reason); */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_ATTEMPT_H
#define ORMSC_RUNTIME_QUERY_PLAY_ATTEMPT_H

#include "runtime/eval/machine.h"

typedef struct Attempt {
  Machine *machine;
  double seconds, outer_limit;
  const char *reason; /* NULL if nothing failed; it lives as long as the machine */
} Attempt;

Attempt attempt_start(Machine *machine, double seconds);
/* False, with the error left in the machine, only at the command's own limits or after Ctrl-C. */
bool attempt_finish(Attempt *attempt);

#endif

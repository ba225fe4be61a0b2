/* Checks of ormsc's own reasoning. They stay on in every build, since to stop is better than to give a wrong
   answer. Keep them out of the hottest loops, and never use one for what a user's input can cause. */
#ifndef ORMSC_SUPPORT_INVARIANT_H
#define ORMSC_SUPPORT_INVARIANT_H

#include "support/memory.h"

#define INVARIANT(condition) (LIKELY(condition) ? (void)0 : invariant_fail(#condition, __FILE__, __LINE__))
#define UNREACHABLE() invariant_fail("this line is never reached", __FILE__, __LINE__)

/* Reports the claim that proved false, and ends the process. */
typedef void InvariantHandler(const char *claim, const char *file, int line);

/* Without a handler, a broken invariant aborts. */
void invariant_set_handler(InvariantHandler *handler);

_Noreturn void invariant_fail(const char *claim, const char *file, int line);

#endif

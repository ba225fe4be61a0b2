/* What a message calls a setting. Only the host knows how its user would type one. */
#ifndef ORMSC_SUPPORT_WORDS_H
#define ORMSC_SUPPORT_WORDS_H

#include "include/ormsc.h"

/* The host's word, or else plain words. `host` may be NULL. */
const char *word_for(const OrmscHost *host, OrmscWord word);

#endif

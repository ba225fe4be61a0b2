#include "support/words.h"

static const char *const PLAIN_WORDS[ORMSC_WORD_COUNT] = {
    [ORMSC_WORD_DEFINE] = "define",
    [ORMSC_WORD_EXPRESSION] = "expression",
    [ORMSC_WORD_TIME_LIMIT] = "option time_limit",
    [ORMSC_WORD_MEMORY_LIMIT] = "option memory_limit",
    [ORMSC_WORD_METHOD] = "option method",
    [ORMSC_WORD_VERIFY] = "option verify",
    [ORMSC_WORD_NATIVE] = "option native",
    [ORMSC_WORD_FULL] = "option full",
    [ORMSC_WORD_EXPLAIN] = "option explain",
    [ORMSC_WORD_TABLEAUX] = "option tableaux",
    [ORMSC_WORD_POLICY] = "option policy",
    [ORMSC_WORD_LEFT] = "option players[0]",
    [ORMSC_WORD_RIGHT] = "option players[1]",
    [ORMSC_WORD_FIRST] = "option first",
    [ORMSC_WORD_SEED] = "option seed",
    [ORMSC_WORD_STEPS] = "option most_steps",
    [ORMSC_WORD_PATIENCE] = "option patience",
    [ORMSC_WORD_DIGITS] = "option digits",
    [ORMSC_WORD_WITHIN] = "option within",
    [ORMSC_WORD_DEPTH] = "option depth",
    [ORMSC_WORD_OPTIMAL] = "option optimal_only",
    [ORMSC_WORD_ALLOW] = "option allowed",
    [ORMSC_WORD_PAGE] = "page",
    [ORMSC_WORD_EXAMPLES] = "examples",
    [ORMSC_WORD_EXAMPLES_NOTE] = "Ask for one by its name to get its source.",
};

const char *word_for(const OrmscHost *host, OrmscWord word) {
  return host && host->words[word] ? host->words[word] : PLAIN_WORDS[word];
}

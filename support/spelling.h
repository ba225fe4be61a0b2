/* The nearest name, for "did you mean": start with `Spelling spelling = {.word = word}`, offer each
   candidate, then read `best`. Of equally near ones, the first stays. */
#ifndef ORMSC_SUPPORT_SPELLING_H
#define ORMSC_SUPPORT_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Spelling {
  const char *word;
  const char *best; /* NULL while no candidate is near enough to have been meant */
  size_t distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *candidate);
const char *spelling_nearest(const char *word, const char *const *candidates, size_t count);
/* Whether it is exactly one of `words`, which are separated by spaces. */
bool word_is_among(const char *word, const char *words);

#endif

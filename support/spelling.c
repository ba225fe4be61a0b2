#include "support/spelling.h"

#include <ctype.h>
#include <string.h>

#include "support/memory.h"

enum { LONGEST = 63 };

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours; case does not count. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  unsigned char edits[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = size_min(edits[i - 1][j], edits[i][j - 1]) + 1;
        best = size_min(best, edits[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
      }
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        best = size_min(best, edits[i - 2][j - 2] + (size_t)1);
      edits[i][j] = (unsigned char)best;
    }
  }
  return edits[a_length][b_length];
}

void spelling_offer(Spelling *spelling, const char *candidate) {
  size_t length = strlen(spelling->word), other = strlen(candidate);
  size_t allowed = size_min((length + other) / 6, 3);
  if (length > LONGEST || other > LONGEST || length > other + allowed || other > length + allowed) return;
  if (strcmp(spelling->word, candidate) == 0) return;
  size_t distance = edit_distance(spelling->word, length, candidate, other);
  if (distance > allowed || (spelling->best && distance >= spelling->distance)) return;
  spelling->best = candidate;
  spelling->distance = distance;
}

const char *spelling_nearest(const char *word, const char *const *candidates, size_t count) {
  Spelling spelling = {.word = word};
  for (size_t i = 0; i < count; i++) spelling_offer(&spelling, candidates[i]);
  return spelling.best;
}

bool word_is_among(const char *word, const char *words) {
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (strncmp(word, words, length) == 0 && word[length] == '\0') return true;
  }
  return false;
}

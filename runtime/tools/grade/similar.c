/* Answers that are alike, by Dice's coefficient. An answer is the set of its shingles, which are its runs of
   a few tokens. All names count as one token, and comments and layout as none. The starter's shingles are
   taken out, and the resemblance of two answers is then the share of their shingles that both have. */
#include "runtime/tools/grade/class.h"

#include <ctype.h>
#include <string.h>

#include "lang/syntax/token.h"

enum { SHINGLE_TOKENS = 6, FEWEST_SHINGLES = 12, LONGEST_COMPARED = 50000 };

typedef ARRAY(uint64_t) Shingles;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

static uint64_t token_hash(const Token *token) {
  uint64_t hash = mix(1, (uint64_t)token->kind);
  const char *text = token->span.source->text;
  if (isdigit((unsigned char)text[token->span.start]))
    for (uint32_t at = token->span.start; at < token->span.end; at++) hash = mix(hash, (uint8_t)text[at]);
  return hash;
}

static Shingles hash_tokens(const char *text) {
  Arena arena = {0};
  Problems problems = {0};
  Diagnostics ignored = {0};
  Tokens scanned = {0};
  scanner_read(source_new(&arena, "", "", text, strlen(text)), &arena, &problems, NULL, &scanned);
  Tokens tokens = layout_arrange(&scanned, &problems);
  Shingles hashes = {0};
  ARRAY_EACH (token, &tokens)
    if (token->span.source) ARRAY_PUSH(&hashes, token_hash(token));
  problems_finish(&problems, &ignored);
  diagnostics_free(&ignored);
  ARRAY_FREE(&tokens);
  ARRAY_FREE(&scanned);
  arena_free(&arena);
  return hashes;
}

static int compare_hashes(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

/* Sorted, without repeats, and without those that are `given`. */
static Shingles shingles_of(const char *text, const Shingles *given) {
  if (!text || strlen(text) > LONGEST_COMPARED) return (Shingles){0};
  Shingles set = hash_tokens(text);
  size_t count = set.count < SHINGLE_TOKENS ? 0 : set.count - SHINGLE_TOKENS + 1;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 1; j < SHINGLE_TOKENS; j++) set.items[i] = mix(set.items[i] * 31, set.items[i + j]);
  if (count) qsort(set.items, count, sizeof *set.items, compare_hashes);
  set.count = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t shingle = set.items[i];
    if (set.count && ARRAY_LAST(&set) == shingle) continue;
    if (given->count && bsearch(&shingle, given->items, given->count, sizeof shingle, compare_hashes))
      continue;
    set.items[set.count++] = shingle;
  }
  return set;
}

static unsigned resemblance(const Shingles *a, const Shingles *b) {
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
    uint64_t x = a->items[i], y = b->items[j];
    shared += x == y;
    i += x <= y;
    j += y <= x;
  }
  return shared < FEWEST_SHINGLES ? 0 : (unsigned)(200 * shared / (a->count + b->count));
}

static int compare_groups(const void *first, const void *second) {
  const SimilarGroup *a = first, *b = second;
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  if (a->items[1].percent != b->items[1].percent) return a->items[1].percent > b->items[1].percent ? -1 : 1;
  return a->items[0].index < b->items[0].index ? -1 : 1;
}

/* An answer joins the group whose first member it is most like, so no chain of small steps makes a group. */
static void join_group(SimilarGroups *groups, const Shingles *sets, size_t index) {
  SimilarGroup *nearest = NULL;
  unsigned most = SIMILAR_PERCENT - 1;
  ARRAY_EACH (group, groups) {
    unsigned percent = resemblance(&sets[group->items[0].index], &sets[index]);
    if (percent <= most) continue;
    most = percent;
    nearest = group;
  }
  if (!nearest) ARRAY_PUSH(groups, {0});
  SimilarGroup *group = nearest ? nearest : &ARRAY_LAST(groups);
  ARRAY_PUSH(group, {index, nearest ? most : 100});
}

SimilarGroups similar_find(const char *const *texts, size_t count, const char *starter) {
  Shingles given = shingles_of(starter, &(Shingles){0}), *sets = memory_zeroed(count + 1, sizeof *sets);
  SimilarGroups groups = {0}, kept = {0};
  for (size_t i = 0; i < count; i++) {
    sets[i] = shingles_of(texts[i], &given);
    join_group(&groups, sets, i);
  }
  ARRAY_EACH (group, &groups) {
    if (group->count > 1)
      ARRAY_PUSH(&kept, *group);
    else
      ARRAY_FREE(group);
  }
  if (kept.count) qsort(kept.items, kept.count, sizeof *kept.items, compare_groups);
  for (size_t i = 0; i < count; i++) ARRAY_FREE(&sets[i]);
  free(sets);
  ARRAY_FREE(&given);
  ARRAY_FREE(&groups);
  return kept;
}

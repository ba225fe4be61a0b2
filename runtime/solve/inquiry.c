#include "runtime/solve/inquiry.h"

Inquiry inquiry_start(Space *space, Budget *budget) {
  return (Inquiry){.space = space, .budget = budget};
}

void inquiry_free(Inquiry *inquiry) {
  ARRAY_FREE(&inquiry->culprit);
  ARRAY_FREE(&inquiry->way);
  ARRAY_FREE(&inquiry->cycle);
  ARRAY_FREE(&inquiry->samples);
  number_replace(&inquiry->proven, NUMBER_NONE);
}

void trail_reverse(Trail *trail, size_t words) {
  for (size_t front = 0, back = trail->count; front + words < back; front += words, back -= words)
    for (size_t i = 0; i < words; i++) {
      Word word = trail->items[front + i];
      trail->items[front + i] = trail->items[back - words + i];
      trail->items[back - words + i] = word;
    }
}

bool inquiry_fail(Inquiry *inquiry, Failure failure, const Word *state) {
  /* The model's own expressions spend the budget too. */
  inquiry->failure = inquiry->budget->overrun ? FAILURE_BUDGET : failure;
  inquiry->culprit.count = 0;
  if (state) trail_add(&inquiry->culprit, state, inquiry->space->words);
  return false;
}

void inquiry_sample(Inquiry *inquiry, const Word *state) {
  size_t words = inquiry->space->words;
  Trail *samples = &inquiry->samples;
  if (samples->count == INQUIRY_SAMPLES * words) {
    for (size_t i = 1; i < INQUIRY_SAMPLES / 2; i++)
      state_copy(samples->items + i * words, samples->items + 2 * i * words, words);
    samples->count /= 2;
    inquiry->sample_mask = 2 * inquiry->sample_mask + 1;
  }
  trail_add(samples, state, words);
}

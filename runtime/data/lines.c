/* A file as its lines, or as the words of each line. Nothing is guessed, and no line with text is skipped. */
#include <string.h>

#include "runtime/data/reading.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

static bool add_word(DataFile *file, Values *words, const char *text, size_t length) {
  Number number = data_has_leading_zero(text, length) ? NUMBER_NONE : number_parse(text, length);
  ARRAY_PUSH(words, number_is_none(number) ? text_of(text, length) : value_of_number(number));
  return data_spend(file, number);
}

static bool add_words(DataFile *file, Values *lines, const char *at, const char *end) {
  Values words = {0};
  bool going = true;
  for (; going && at < end; at += numeral_blank_size(at)) {
    const char *start = at;
    while (at < end && !numeral_blank_size(at)) at++;
    if (at > start) going = add_word(file, &words, start, (size_t)(at - start));
  }
  if (words.count) ARRAY_PUSH(lines, list_take(&words));
  return going;
}

Value data_read_lines(DataFile *file, bool in_words) {
  Values lines = {0};
  bool going = true;
  for (const char *at = file->source->text; going && *at; at = line_after(at)) {
    size_t length = line_length(at);
    if (!in_words) ARRAY_PUSH(&lines, text_of(at, length));
    going = budget_spend(file->budget, 1) && (!in_words || add_words(file, &lines, at, at + length));
  }
  Value result = going ? list_take(&lines) : VALUE_NONE;
  values_free(&lines);
  return result;
}

/* The readers of each format, and what they share. */
#ifndef ORMSC_RUNTIME_DATA_READING_H
#define ORMSC_RUNTIME_DATA_READING_H

#include "runtime/data/data.h"

/* The bytes start .. end - 1 of the file. */
typedef struct ByteRange {
  uint32_t start, end;
} ByteRange;

static inline Span data_span(const DataFile *file, ByteRange extent) {
  return (Span){file->source, extent.start, extent.end};
}

static inline size_t data_line(const DataFile *file, ByteRange extent) {
  return span_line(data_span(file, extent));
}

/* Sets the file's error, with `help` unless that is NULL. Always false. */
bool data_fail(DataFile *file, ByteRange at, const char *help, const char *format, ...) PRINTF_LIKE(4);
/* How many bytes of the file's text a message may quote: part of one line, in whole characters. */
int data_quotable(const DataFile *file, ByteRange extent);
/* For printf's "%.*s". */
#define DATA_QUOTE(file, extent) data_quotable(file, extent), (file)->source->text + (extent).start

/* Charges the budget for a number that was read: `1e999999` is short to write and long to work out. */
static inline bool data_spend(DataFile *file, Number number) {
  return budget_spend(file->budget, number_is_big(number) ? number_size(number) / 16 : 1);
}

static inline bool data_is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool data_is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

bool data_has_extension(const DataFile *file, const char *extension);
/* Digits alone, such as `007`, of which a number would lose some. */
bool data_has_leading_zero(const char *text, size_t length);
/* A number where the text is a plain one, else the text. */
Value data_label(const char *text, size_t length);

/* The bytes of the ordinary space, no-break space or tab at `at`; 0 if there is none. */
uint32_t numeral_blank_size(const char *at);

typedef enum DecimalMark { DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

/* NUMBER_NONE if the text, which is trimmed, is not a number with that mark. */
Number numeral_read(const char *text, size_t length, DecimalMark mark);

Value data_read_json(DataFile *file);
Value data_read_nfg(DataFile *file);
Value data_read_efg(DataFile *file);
Value data_read_table(DataFile *file, TableOptions options);
Value data_read_table_game(DataFile *file);

#endif

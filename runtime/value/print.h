/* Values as text, in the form that `print` gives and the language reads. */
#ifndef ORMSC_RUNTIME_VALUE_PRINT_H
#define ORMSC_RUNTIME_VALUE_PRINT_H

#include "runtime/host/budget.h"
#include "runtime/value/value.h"

/* With text in quotes. False, with only a part written, past LIMIT_PRINTED_BYTES. */
bool value_write(Buffer *out, Value value);
/* As `print` does: text is quoted only inside another value. */
bool value_print(Buffer *out, Value value);
/* The same, but false past `most` bytes, or when the budget runs out. */
bool value_print_within(Buffer *out, Value value, size_t most, Budget *budget);

/* For a message or a report: about `most` bytes at most, and then "…". A range keeps its dots, and a position
   leaves out its long parameters. */
void value_write_briefly(Buffer *out, Value value, size_t most);

#endif

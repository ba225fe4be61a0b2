/* Numbers as spreadsheets show them: `−1 234,5`, `$1,234.50`, `(20)`, `20-`, `12.5%`, `1 1/2`, `1.5E-03`.

   One cell cannot always say whether its comma or point marks the decimals or groups the thousands, so it is
   read both ways, and the table decides. */
#ifndef ORMSC_RUNTIME_DATA_NUMERAL_H
#define ORMSC_RUNTIME_DATA_NUMERAL_H

#include "runtime/number/number.h"

typedef enum DecimalMark { DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

/* NUMBER_NONE if the text, which is trimmed, is not a number with that mark. */
Number numeral_read(const char *text, size_t length, DecimalMark mark);

/* The bytes of the ordinary space, no-break space or tab at `at`; 0 if there is none. */
uint32_t numeral_blank_size(const char *at);

#endif

/* Bytes as people save them, to clean UTF-8 whose lines end in "\n" alone. It takes UTF-8 and UTF-16 of
   either byte order, with or without a byte order mark, and Windows-1252; and lines ended by CRLF or CR. A
   letter and an accent that are stored apart become one character, as they look. */
#ifndef ORMSC_SUPPORT_ENCODING_H
#define ORMSC_SUPPORT_ENCODING_H

#include "support/buffer.h"

/* Appends the text. Gives NULL, or why the bytes are not text, in the manner of support/file.h. */
const char *encoding_decode(const char *bytes, size_t length, Buffer *text);
/* Appends the text with "?" for what is not UTF-8 or could steer a terminal. A newline is kept only in
 * `lines`. */
void encoding_write_showable(Buffer *out, const char *text, bool lines);

#endif

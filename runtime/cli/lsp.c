/* `ormsc lsp`: the headers that part the protocol's messages on standard input and output. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "runtime/cli/command.h"

#define LENGTH_HEADER "Content-Length:"

/* A source of the greatest size fits, even if JSON takes six bytes for each of its own. */
enum { MOST_MESSAGE_BYTES = 64 << 20, MOST_HEADER_BYTES = 256, CHUNK_BYTES = 1 << 14 };

/* Keeps the end of a line that is too long. False at the end of the input. */
static bool read_header_line(Buffer *line) {
  buffer_truncate(line, 0);
  for (int byte; (byte = getchar()) != EOF;) {
    if (byte == '\n') return true;
    if (line->length == 2 * (size_t)MOST_HEADER_BYTES) {
      memmove(line->bytes, line->bytes + MOST_HEADER_BYTES, MOST_HEADER_BYTES);
      buffer_truncate(line, MOST_HEADER_BYTES);
    }
    if (byte != '\r') buffer_add_char(line, (char)(byte ? byte : ' '));
  }
  return false;
}

/* The header is looked for anywhere in a line, so that a message with a wrong length or none spoils no later
   one. False at the end of the input. */
static bool read_headers(unsigned long long *length) {
  Buffer line = {0};
  bool has_length = false, has_line;
  while ((has_line = read_header_line(&line)) && (line.length || !has_length)) {
    for (const char *at = buffer_string(&line); *at; at++) {
      if (strncasecmp(at, LENGTH_HEADER, strlen(LENGTH_HEADER)) != 0) continue;
      const char *digits = at + strlen(LENGTH_HEADER);
      digits += strspn(digits, " \t");
      *length = strtoull(digits, NULL, 10);
      has_length = *digits >= '0' && *digits <= '9';
    }
  }
  buffer_free(&line);
  return has_line;
}

/* One that is too large, or holds a NUL, comes out empty, and is then refused as no JSON. */
static bool read_message(Buffer *message) {
  unsigned long long length = 0;
  if (!read_headers(&length)) return false;
  char chunk[CHUNK_BYTES];
  buffer_truncate(message, 0);
  for (unsigned long long left = length; left;) {
    size_t count = fread(chunk, 1, left < sizeof chunk ? (size_t)left : sizeof chunk, stdin);
    if (!count) return false;
    if (length <= MOST_MESSAGE_BYTES) buffer_add_bytes(message, chunk, count);
    left -= count;
  }
  if (strlen(buffer_string(message)) < message->length) buffer_truncate(message, 0);
  return true;
}

static OrmscStatus write_message(void *console, const OrmscOutput *output) {
  if (output->role != ORMSC_IS_RESULT) {
    fputs(output->text, stderr);
    return ORMSC_DONE;
  }
  Buffer framed = {0};
  buffer_format(&framed, LENGTH_HEADER " %zu\r\n\r\n%s", strlen(output->json), output->json);
  return console_write_buffer(console, &framed);
}

/* An import of a pipe or a device would make the server wait for ever, or eat its messages. */
static const char *read_plain_file(void *context, const char *path, size_t limit, char **bytes,
                                   size_t *length) {
  struct stat file;
  if (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
    return "it is not an ordinary file";
  return ORMSC_DEFAULT_HOST.files.read(context, path, limit, bytes, length);
}

OrmscStatus command_lsp(Console *console) {
  signal(SIGINT, SIG_DFL); /* there is no work to wind up */
  console->options.library.listen = write_message;
  console->host.files.read = read_plain_file;
  Buffer message = {0};
  OrmscStatus status = ORMSC_DONE;
  while (!status && read_message(&message)) status = ormsc_serve(console->ormsc, buffer_string(&message));
  buffer_free(&message);
  return status == ORMSC_STOPPED ? ORMSC_DONE : status;
}

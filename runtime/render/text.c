/* A document for a terminal. */
#include "runtime/render/text.h"

#include "runtime/report/picture.h"

enum { USUAL_WIDTH = 100, NARROWEST = 30, LEAST_ROOM = 12, BLOCK_INDENT = 2, HANGING_INDENT = 6 };

/* A model's text must not steer the terminal, so control characters become spaces. */
void text_put(TextWriter *writer, const char *style, const char *bytes, size_t length) {
  bool styled = style && writer->color && length;
  if (styled) buffer_add(writer->out, style);
  size_t start = writer->out->length;
  buffer_add_bytes(writer->out, bytes, length);
  for (size_t at = start; at < writer->out->length; at++)
    if ((unsigned char)writer->out->bytes[at] < ' ') writer->out->bytes[at] = ' ';
  if (styled) buffer_add(writer->out, PLAIN);
}

void text_pad(TextWriter *writer, size_t columns) {
  buffer_repeat(writer->out, " ", columns);
}

void text_end_line(TextWriter *writer) {
  size_t length = writer->out->length;
  while (length && writer->out->bytes[length - 1] == ' ') length--;
  buffer_truncate(writer->out, length);
  buffer_add_char(writer->out, '\n');
}

/* The bytes of the line's characters that fit, with their accents. */
static size_t fitting_bytes(const char *line, size_t width) {
  size_t length = 0;
  for (size_t used = 0, size; line[length] && line[length] != '\n'; length += size) {
    for (size = 1; utf8_continues(line[length + size]);) size++;
    if ((used += utf8_width(line + length, size)) > width && length) break;
  }
  return length;
}

/* Whether the space is one of those in "x = 1" or after "≈". */
static bool is_within_equation(const char *line, size_t space) {
  return !strncmp(line + space, " = ", 3) || (space >= 2 && !strncmp(line + space - 2, " = ", 3)) ||
         (space + 1 >= strlen(ABOUT) && !strncmp(line + space + 1 - strlen(ABOUT), ABOUT, strlen(ABOUT)));
}

size_t text_take_line(const TextWriter *writer, const char **text, size_t width) {
  const char *line = *text;
  size_t fitting = fitting_bytes(line, width), length = fitting;
  while (length && !strchr(" \n", line[length])) length--;
  size_t apart = length;
  while (apart && line[fitting] && line[fitting] != '\n' &&
         (line[apart] != ' ' || is_within_equation(line, apart)))
    apart--;
  if (apart > length / 2) length = apart;
  if (!length && fitting) length = writer->is_strict ? fitting : strcspn(line, " \n");
  *text += length + (line[length] == '\n' ? 1 : strspn(line + length, " "));
  return length;
}

static size_t room_after(size_t width, size_t indent) {
  return width > indent + LEAST_ROOM ? width - indent : LEAST_ROOM;
}

void text_put_wrapped(TextWriter *writer, const char *style, const char *text, size_t indent) {
  size_t room = room_after(writer->width < USUAL_WIDTH ? writer->width : USUAL_WIDTH, indent);
  for (const char *line = text; *line; line = text) {
    text_put(writer, style, line, text_take_line(writer, &text, room));
    text_end_line(writer);
    if (*text) text_pad(writer, indent);
  }
}

static bool cuts_no_word(const char *lines, size_t width) {
  for (const char *line = lines; *line; line = line_after(line)) {
    size_t length = fitting_bytes(line, width);
    if (length && !strchr(" \n", line[length]) && line[length - 1] != ' ') return false;
  }
  return true;
}

/* A strip ends at a gap, if one is near. */
static size_t strip_width(const char *lines, size_t room) {
  for (size_t width = room; width > room / 2; width--)
    if (cuts_no_word(lines, width)) return width;
  return room;
}

/* A wide one comes in strips, one below the other. */
void text_put_drawing(TextWriter *writer, const char *lines, size_t indent) {
  size_t room = writer->is_strict ? strip_width(lines, room_after(writer->width, indent)) : SIZE_MAX;
  Buffer rest = {0};
  for (const char *line = lines; line == lines || *line; line = line_after(line)) {
    size_t length = fitting_bytes(line, room);
    if (line > lines) text_pad(writer, indent);
    text_put(writer, NULL, line, length);
    text_end_line(writer);
    buffer_format(&rest, "%.*s\n", (int)line_length(line + length), line + length);
    if (!*line) break;
  }
  if (rest.bytes[strspn(rest.bytes, " \n")]) {
    text_end_line(writer);
    text_pad(writer, indent);
    text_put_drawing(writer, rest.bytes + strspn(rest.bytes, "\n"), indent);
  }
  buffer_free(&rest);
}

/* ---- Blocks ---- */

static void put_headline(TextWriter *writer, const DocumentBlock *block) {
  Buffer method = {0};
  if (block->aside) buffer_format(&method, "(%s)", block->aside);
  if (text_width(block->text) + strlen("   ") + text_width(buffer_string(&method)) <= writer->width) {
    text_put(writer, BOLD, block->text, strlen(block->text));
    text_pad(writer, strlen("   "));
    text_put(writer, FAINT, buffer_string(&method), method.length);
    text_end_line(writer);
  } else {
    text_put_wrapped(writer, BOLD, block->text, 0);
    text_put_wrapped(writer, FAINT, buffer_string(&method), 0);
  }
  buffer_free(&method);
}

/* Adds what stands for the line's indentation and branches, with a "│" for each that goes on down, and gives
   its bytes in the line. */
static size_t add_margin(Buffer *margin, const char *line) {
  const char *at = line;
  for (uint32_t character; *at;) {
    size_t size = utf8_decode(at, strnlen(at, 4), &character);
    bool is_stem = size && (character == U'│' || character == U'├' || character == U'└');
    if (!size || (!is_stem && character != ' ' && character != U'─')) break;
    buffer_add(margin, is_stem ? "│" : " ");
    at += size;
  }
  return (size_t)(at - line);
}

/* The lines of a formula or a tree. A long one hangs, behind the branches that lead to the next. */
static void put_outline(TextWriter *writer, const char *lines, size_t hang) {
  for (; *lines; lines = line_after(lines)) {
    Buffer margin = {0};
    size_t own = add_margin(&margin, lines), indent = utf8_width(lines, own), end = line_length(lines);
    buffer_truncate(&margin, 0);
    add_margin(&margin, line_after(lines));
    buffer_repeat(&margin, " ", indent + hang);
    text_pad(writer, BLOCK_INDENT);
    text_put(writer, NULL, lines, own);
    for (const char *at = lines + own, *piece = at; piece < lines + end; piece = at) {
      size_t taken = piece == lines + own ? indent : indent + hang;
      if (taken > indent) {
        text_end_line(writer);
        text_pad(writer, BLOCK_INDENT);
        text_put(writer, NULL, margin.bytes, fitting_bytes(margin.bytes, taken));
      }
      text_put(writer, NULL, piece,
               text_take_line(writer, &at, room_after(writer->width, BLOCK_INDENT + taken)));
    }
    text_end_line(writer);
    buffer_free(&margin);
  }
}

/* A plot can be drawn again, narrower. */
static void put_picture(TextWriter *writer, const DocumentBlock *block) {
  const Picture *picture = block->picture;
  Buffer narrow = {0};
  if (writer->is_strict && picture && !value_is_none(picture->view) && !picture->before &&
      !picture->negated && !picture->has_own_lines) {
    PlotStyle style = picture->style;
    style.width = room_after(writer->width, BLOCK_INDENT);
    picture_draw(&narrow, picture->view, style);
  }
  text_pad(writer, BLOCK_INDENT);
  text_put_drawing(writer, narrow.length ? narrow.bytes : block->text, BLOCK_INDENT);
  buffer_free(&narrow);
}

static void put_block(TextWriter *writer, const DocumentBlock *block) {
  switch (block->kind) {
  case BLOCK_HEADLINE: put_headline(writer, block); break;
  case BLOCK_HEADING: text_put_wrapped(writer, BOLD, block->text, 0); break;
  case BLOCK_PARAGRAPH: text_put_wrapped(writer, NULL, block->text, 0); break;
  case BLOCK_NOTE: text_put_wrapped(writer, FAINT, block->text, 0); break;
  case BLOCK_VERBATIM: buffer_format(writer->out, "%s\n", block->text); break;
  case BLOCK_PREFORMATTED: put_picture(writer, block); break;
  case BLOCK_FORMULA: put_outline(writer, block->text, HANGING_INDENT); break;
  case BLOCK_TABLE: text_put_table(writer, block->table); break;
  case BLOCK_TREE: put_outline(writer, document_tree_lines(block->tree), BLOCK_INDENT); break;
  }
}

static bool follows_closely(BlockKind before, BlockKind kind) {
  bool prose = kind == BLOCK_PARAGRAPH || kind == BLOCK_NOTE;
  if (before == BLOCK_HEADING) return prose;
  return before == kind && (prose || kind == BLOCK_FORMULA);
}

void render_text_within(Buffer *out, const Document *document, bool color, size_t width) {
  TextWriter writer = {out, color,
                       !width              ? USUAL_WIDTH
                       : width < NARROWEST ? NARROWEST
                                           : width,
                       .is_strict = width};
  ARRAY_EACH (block, &document->blocks) {
    if (block->kind == BLOCK_FORMULA && !*block->text) continue; /* more of the one before, for LaTeX */
    if (block > document->blocks.items && !follows_closely(block[-1].kind, block->kind))
      buffer_add_char(out, '\n');
    put_block(&writer, block);
  }
}

void render_text(Buffer *out, const Document *document, bool color) {
  render_text_within(out, document, color, 0);
}

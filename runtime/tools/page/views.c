/* What a page needs to draw one part of a position. */
#include "runtime/tools/page/page.h"

#include <math.h>

#include "runtime/model/words.h"
#include "runtime/report/picture.h"
#include "runtime/report/sketch.h"
#include "runtime/value/text.h"

enum {
  LONGEST_TEXT = 400,
  DEEPEST = 4,
  ELEMENTS_IN_A_PHRASE = 4,
  SHAPES_IN_A_PHRASE = 7,
  PIXELS_IN_A_UNIT = 60,
  LARGEST_PLAIN_NUMBER = 1000000000,
};

static void write_text(Buffer *out, Value value, NumberStyle style) {
  Buffer text = {0};
  picture_write_plainly(&text, value, LONGEST_TEXT, style);
  json_write_string(out, buffer_string(&text), text.length);
  buffer_free(&text);
}

void views_write_text(Buffer *out, Value value) {
  write_text(out, value, (NumberStyle){0});
}

static bool is_nested(Value value) {
  return value_is_collection(value) && value_kind(value) != VALUE_MAP;
}

static bool fits(Value value, size_t depth, size_t *room) {
  if (!is_nested(value)) return true;
  size_t count = collection_count(value);
  if (depth == DEEPEST || count > *room) return false;
  *room -= count;
  bool all_fit = true;
  for (size_t i = 0; all_fit && i < count; i++) {
    Value element = collection_at(value, i);
    all_fit = fits(element, depth + 1, room);
    value_release(element);
  }
  return all_fit;
}

/* `roughly` gives every number as a JSON number, for coordinates. */
static void write_scalar(Buffer *out, Value value, bool roughly, NumberStyle style) {
  if (value_is_small(value) && llabs(value_small(value)) <= LARGEST_PLAIN_NUMBER)
    number_write(out, value_number(value));
  else if (roughly)
    buffer_format(out, "%.6g", fmax(-1e300, fmin(1e300, number_to_double(value_number(value)))));
  else if (value_is_bool(value))
    value_print(out, value);
  else
    write_text(out, value, style);
}

static void write_nested(Buffer *out, Value value, bool roughly, NumberStyle style) {
  if (!is_nested(value)) {
    write_scalar(out, value, roughly, style);
    return;
  }
  bool is_set = value_kind(value) == VALUE_SET;
  buffer_add(out, is_set ? "{\"set\":[" : "[");
  for (size_t i = 0, count = collection_count(value); i < count; i++) {
    Value element = collection_at(value, i);
    if (i) buffer_add(out, is_nested(element) || i % ELEMENTS_IN_A_PHRASE == 0 ? "\n," : ",");
    write_nested(out, element, roughly, style);
    value_release(element);
  }
  buffer_add(out, is_set ? "]}" : "]");
}

/* ---- Drawings and networks ---- */

/* To a tenth. No length is negative. A page has millions of them, for which printf is too slow. */
static void write_pixels(Buffer *out, const char *before, double length) {
  char digits[24], *first = digits + sizeof digits;
  uint64_t tenths = (uint64_t)(length * PIXELS_IN_A_UNIT * 10 + 0.5), whole = tenths / 10;
  if (tenths % 10) {
    *--first = (char)('0' + tenths % 10);
    *--first = '.';
  }
  do *--first = (char)('0' + whole % 10);
  while (whole /= 10);
  buffer_add(out, before);
  buffer_add_bytes(out, first, (size_t)(digits + sizeof digits - first));
}

static void write_string(Buffer *out, const char *before, const char *text) {
  buffer_add(out, before);
  json_write_string(out, text, strlen(text));
}

static void write_shape(Buffer *out, const SketchShape *shape) {
  static const char *const FORMS[] = {"line", "box", "circle", "caption"};
  write_string(out, "{\"form\":", FORMS[shape->form]);
  for (size_t i = 0; i < shape->count; i++) {
    write_pixels(out, i ? "," : ",\"at\":[", shape->points[i].x);
    write_pixels(out, ",", shape->points[i].y);
  }
  if (shape->form != SKETCH_LINE) {
    write_pixels(out, ",", shape->size.x);
    write_pixels(out, ",", shape->size.y);
  }
  buffer_add_char(out, ']');
  if (shape->stroke > 0) write_pixels(out, ",\"width\":", shape->stroke);
  if (shape->ink) write_string(out, ",\"ink\":", colour_name(shape->ink));
  if (shape->fill) write_string(out, ",\"fill\":", colour_name(shape->fill));
  if (shape->text) {
    write_string(out, ",\"text\":[", shape->text);
    write_pixels(out, ",", shape->text_size);
    write_string(out, ",", colour_name(sketch_text_colour(shape)));
    buffer_add_char(out, ']');
  }
  for (size_t i = 0; i < COUNT_OF(shape->keys) && shape->keys[i]; i++)
    write_string(out, i ? "," : ",\"keys\":[", shape->keys[i]);
  buffer_add(out, shape->keys[0] ? "]}" : "}");
}

/* One that is too large is given as a terminal shows it. */
static void write_sketch(Buffer *out, Value view, NumberStyle style) {
  Sketch sketch = sketch_of(view, style);
  if (sketch.shapes.count && sketch.shapes.count <= MOST_VIEW_ELEMENTS) {
    write_pixels(out, "{\"drawing\":[", sketch.size.x);
    write_pixels(out, ",", sketch.size.y);
    ARRAY_EACH (shape, &sketch.shapes) {
      size_t index = (size_t)(shape - sketch.shapes.items);
      buffer_add(out, !index ? ",[\n" : index % SHAPES_IN_A_PHRASE ? "," : "\n,");
      write_shape(out, shape);
    }
    buffer_add(out, "]]}");
  } else {
    Buffer lines = {0};
    picture_draw(&lines, view, (PlotStyle){.numbers = style});
    write_string(out, "", buffer_string(&lines));
    buffer_free(&lines);
  }
  sketch_free(&sketch);
}

/* ---- Any view ---- */

/* The page measures bars and towers, so it gets their exact numbers, and rounds them itself. */
static void write_values(Buffer *out, Value view, NumberStyle style) {
  static const char *const forms[] = {
      [PICTURE_BARS] = "bars", [PICTURE_TOWERS] = "towers", [PICTURE_PLOT] = "plot"};
  bool is_picture = value_kind(view) == VALUE_PICTURE, small = true;
  const Value *contents = is_picture ? value_compound(view)->items + 1 : &view;
  size_t count = is_picture ? value_compound(view)->count - 1 : 1, room = MOST_VIEW_ELEMENTS;
  for (size_t i = 0; i < count; i++) small &= fits(contents[i], 0, &room);
  if (!small) {
    write_text(out, view, style);
    return;
  }
  PictureForm form = is_picture ? (PictureForm)value_small(contents[-1]) : PICTURE_BARS;
  if (is_picture) buffer_format(out, "{\"%s\":[", forms[form]);
  for (size_t i = 0; i < count; i++) {
    if (i) buffer_add(out, "\n,");
    write_nested(out, contents[i], form == PICTURE_PLOT, is_picture ? (NumberStyle){0} : style);
  }
  if (is_picture) buffer_add(out, "]}");
}

static void write_panel(Buffer *out, Value panel, NumberStyle style) {
  Value title, view = picture_untitled(panel, &title);
  if (!value_is_none(title)) {
    buffer_add(out, "{\"titled\":[");
    write_text(out, title, style);
    buffer_add(out, "\n,");
  }
  bool is_sketch = picture_kind(view) == PICTURE_OF_NETWORK || picture_kind(view) == PICTURE_OF_SHAPES;
  (is_sketch ? write_sketch : write_values)(out, view, style);
  if (!value_is_none(title)) buffer_add(out, "]}");
}

static void write_panels(Buffer *out, Value view, NumberStyle style) {
  size_t count;
  const Value *panels = picture_panels(&view, &count);
  for (size_t i = 0; i < count; i++) {
    buffer_add(out, i ? "\n," : "[");
    write_panel(out, panels[i], style);
  }
  buffer_add_char(out, ']');
}

static void write_view(Buffer *out, Value view, NumberStyle style) {
  if (value_is_picture_of(view, PICTURE_BESIDE)) {
    buffer_add(out, "{\"beside\":");
    write_panels(out, view, style);
    buffer_add_char(out, '}');
  } else {
    write_panel(out, view, style);
  }
}

void views_write_view(Buffer *out, Value view) {
  write_view(out, view, (NumberStyle){0});
}

/* Without a `view`, the page draws the state variables. */
static void write_variables(Buffer *out, Machine *machine, Value position, BoardSize board) {
  const IrModel *model = position_model(position);
  buffer_add(out, "\n,\"variables\":[");
  for (size_t i = 0; i < caption_state_count(model); i++) {
    buffer_format(out, "%s[\"%s\",", i ? "\n," : "", model->states[i]->name);
    Value view =
        picture_on_board(machine, position, model->states[i], value_compound(position)->items[i], &board);
    write_view(out, view, machine->digits);
    value_release(view);
    buffer_add_char(out, ']');
  }
  buffer_add_char(out, ']');
}

static void write_name(Buffer *out, const PositionGraph *graph, Value part) {
  Buffer name = {0}, quoted = {0};
  caption_position(&name, graph, part, ", ");
  json_write_string(&quoted, buffer_string(&name), name.length);
  for (size_t i = 0, commas = 0; i < quoted.length; i++) {
    if (quoted.bytes[i] == ',' && ++commas % (ELEMENTS_IN_A_PHRASE - 1) == 0) buffer_add_char(out, '\n');
    buffer_add_char(out, quoted.bytes[i]);
  }
  buffer_free(&name);
  buffer_free(&quoted);
}

bool views_write_part(Buffer *out, const PositionGraph *graph, Value part, BoardSize board) {
  Value position = sum_unsigned_part(part);
  buffer_add(out, "{\"name\":");
  write_name(out, graph, part);
  if (picture_exists(position)) {
    Value view = picture_view(graph->machine, position, &board);
    if (value_is_none(view)) return false;
    buffer_add(out, "\n,\"views\":");
    write_panels(out, view, words_style(graph->machine, position_model(position)));
    value_release(view);
  } else if (value_has_positions(position)) {
    write_variables(out, graph->machine, position, board);
  }
  buffer_add_char(out, '}');
  return true;
}

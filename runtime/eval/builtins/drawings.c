/* Drawings and their shapes, titles, and pictures side by side. */
#include <math.h>

#include "runtime/eval/builtins/builtins.h"
#include "runtime/host/stack.h"
#include "runtime/value/picture.h"
#include "runtime/value/text.h"

enum { MOST_SHAPES = 10000, MOST_POINTS = 10000, MOST_PANELS = 16, FARTHEST = 1000000, MOST_ARGUMENTS = 7 };

static bool is_in_reach(Value number) {
  return value_is_finite(number) && fabs(number_to_double(value_number(number))) <= FARTHEST;
}

bool argument_is_place(const Call *call, size_t index, Value point) {
  if (value_is_point(point)) {
    Value x = collection_at(point, 0), y = collection_at(point, 1);
    bool is_near = is_in_reach(x) && is_in_reach(y);
    value_release(x);
    value_release(y);
    if (is_near) return true;
  }
  const char *wanted = value_is_point(point) ? "coordinates between -1000000 and 1000000" : "a point (x, y)";
  if (value_equal(point, call->arguments[index]))
    call_refuse(call, index, wanted);
  else
    argument_refuse_part(call, index, wanted, point);
  return false;
}

bool argument_is_colour(const Call *call, size_t index, Value colour) {
  if (colour_of(colour) != COLOUR_COUNT) return true;
  machine_fail(call->machine, call_span(call, index), "`%s` needs a colour, but this is %s",
               builtin_name(call->builtin), machine_describe(call->machine, colour));
  machine_help(call->machine,
               "the colours are \"ink\", \"paper\", \"black\" and \"white\"; and \"grey\", \"blue\", "
               "\"red\", \"green\", \"gold\" and \"brown\", which can also be pale, as in \"pale blue\"");
  return false;
}

/* ---- Shapes ---- */

/* What an argument of a shape is, and so what it is when left out. */
typedef enum ShapeArgument {
  AS_PLACE,
  AS_POINTS,
  AS_LENGTH,  /* 1 */
  AS_INK,     /* ink */
  AS_FILL,    /* none */
  AS_SWITCH,  /* false */
  AS_ANYTHING /* the empty text */
} ShapeArgument;

static Value checked_points(const Call *call, size_t index) {
  Value given = call->arguments[index];
  if (value_kind(given) != VALUE_LIST || collection_count(given) < 2 || collection_count(given) > MOST_POINTS)
    return call_refuse(call, index, "a list of 2 to 10000 points (x, y)");
  Value points = argument_copy(call, index, given);
  for (size_t i = 0; !value_is_none(points) && i < value_compound(points)->count; i++)
    if (!argument_is_place(call, index, value_compound(points)->items[i])) value_replace(&points, VALUE_NONE);
  return points;
}

static Value shape_argument(const Call *call, size_t index, ShapeArgument kind) {
  if (!argument_is_given(call, index))
    return kind == AS_LENGTH   ? value_of_int(1)
           : kind == AS_SWITCH ? VALUE_FALSE
                               : text_of_string(kind == AS_INK ? "ink" : "");
  Value given = call->arguments[index];
  if (kind == AS_POINTS) return checked_points(call, index);
  if (kind == AS_PLACE && !argument_is_place(call, index, given)) return VALUE_NONE;
  if ((kind == AS_INK || kind == AS_FILL) && !argument_is_colour(call, index, given)) return VALUE_NONE;
  if (kind == AS_LENGTH && !(is_in_reach(given) && number_sign(value_number(given)) >= 0))
    return call_refuse(call, index, "a size between 0 and 1000000");
  if (kind == AS_SWITCH && !value_is_bool(given)) return call_refuse(call, index, "`true` or `false`");
  return value_retain(given);
}

static Value shape_of(const Call *call, PictureForm form, const ShapeArgument *kinds, size_t count) {
  Value items[1 + MOST_ARGUMENTS] = {value_of_int(form)};
  for (size_t i = 0; i < count; i++) {
    items[1 + i] = shape_argument(call, i, kinds[i]);
    if (!value_is_none(items[1 + i])) continue;
    value_release_all(items, 1 + i);
    return VALUE_NONE;
  }
  return compound_of(VALUE_PICTURE, NULL, items, 1 + count);
}

Value builtin_line(const Call *call) {
  static const ShapeArgument KINDS[] = {AS_POINTS, AS_INK, AS_FILL, AS_LENGTH, AS_SWITCH, AS_ANYTHING};
  return shape_of(call, PICTURE_LINE, KINDS, COUNT_OF(KINDS));
}

Value builtin_box(const Call *call) {
  static const ShapeArgument KINDS[] = {AS_PLACE, AS_LENGTH, AS_LENGTH,  AS_ANYTHING,
                                        AS_INK,   AS_FILL,   AS_ANYTHING};
  return shape_of(call, PICTURE_BOX, KINDS, COUNT_OF(KINDS));
}

Value builtin_circle(const Call *call) {
  static const ShapeArgument KINDS[] = {AS_PLACE, AS_LENGTH, AS_ANYTHING, AS_INK, AS_FILL, AS_ANYTHING};
  return shape_of(call, PICTURE_CIRCLE, KINDS, COUNT_OF(KINDS));
}

Value builtin_caption(const Call *call) {
  static const ShapeArgument KINDS[] = {AS_PLACE, AS_ANYTHING, AS_INK, AS_LENGTH, AS_ANYTHING};
  return shape_of(call, PICTURE_CAPTION, KINDS, COUNT_OF(KINDS));
}

/* ---- Drawings ---- */

static bool gather_shapes(const Call *call, Value part, Values *shapes) {
  stack_check();
  if (!machine_spend(call->machine, call->span, 1)) return false;
  if (value_is_picture_of(part, PICTURE_DRAWING))
    return gather_shapes(call, picture_arguments(part)[0], shapes);
  if (value_is_stored_as(part, VALUE_LIST)) {
    bool gathered = true;
    for (size_t i = 0; gathered && i < value_compound(part)->count; i++)
      gathered = gather_shapes(call, value_compound(part)->items[i], shapes);
    return gathered;
  }
  if (value_kind(part) != VALUE_PICTURE || picture_form(part) < PICTURE_LINE ||
      picture_form(part) > PICTURE_CAPTION) {
    argument_refuse_part(call, 0, "a list of shapes, each a `line`, `box`, `circle` or `caption`", part);
    return false;
  }
  ARRAY_PUSH(shapes, value_retain(part));
  if (shapes->count <= MOST_SHAPES) return true;
  machine_fail(call->machine, call_span(call, 0), "a drawing can have at most %d shapes", MOST_SHAPES);
  return false;
}

Value builtin_drawing(const Call *call) {
  bool has_plain = argument_is_given(call, 1);
  if (has_plain && value_kind(call->arguments[1]) == VALUE_PICTURE &&
      picture_form(call->arguments[1]) > PICTURE_PLOT)
    return call_refuse(call, 1, "text, a board, bars or towers as its `plain` form");
  Values shapes = {0};
  if (!gather_shapes(call, call->arguments[0], &shapes)) {
    values_free(&shapes);
    return VALUE_NONE;
  }
  Value items[] = {value_of_int(PICTURE_DRAWING), list_take(&shapes),
                   has_plain ? value_retain(call->arguments[1]) : text_of_string("")};
  return compound_of(VALUE_PICTURE, NULL, items, COUNT_OF(items));
}

/* ---- Several pictures. They do not nest, so whoever draws them need not recurse ---- */

Value builtin_titled(const Call *call) {
  Value view = call->arguments[1];
  if (value_kind(call->arguments[0]) != VALUE_TEXT) return call_refuse(call, 0, "text as its title");
  if (value_is_picture_of(view, PICTURE_TITLED) || value_is_picture_of(view, PICTURE_BESIDE))
    return call_refuse(call, 1, "a single picture that has no title yet");
  Value items[] = {value_of_int(PICTURE_TITLED), value_retain(call->arguments[0]), value_retain(view)};
  return compound_of(VALUE_PICTURE, NULL, items, COUNT_OF(items));
}

Value builtin_beside(const Call *call) {
  Value items[1 + MOST_PANELS] = {value_of_int(PICTURE_BESIDE)};
  size_t total = 0;
  for (size_t i = 0; i < call->count; i++) {
    size_t count;
    const Value *panels = picture_panels(&call->arguments[i], &count);
    if (total + count > MOST_PANELS) {
      value_release_all(items, 1 + total);
      return machine_fail(call->machine, call_span(call, i), "at most %d pictures can stand side by side",
                          MOST_PANELS);
    }
    for (size_t k = 0; k < count; k++) items[++total] = value_retain(panels[k]);
  }
  return compound_of(VALUE_PICTURE, NULL, items, 1 + total);
}

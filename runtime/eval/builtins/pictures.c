/* Pictures, for `view`. The arguments are checked and filled in here, so that whoever draws a picture finds
   stored lists of finite numbers and of points, and as many tops as heights. */
#include "runtime/eval/builtins/builtins.h"
#include "runtime/value/picture.h"

/* What an argument must be: lists, `depth` deep, of things that pass `is_leaf`. */
typedef struct ArgumentForm {
  size_t depth;
  bool (*is_leaf)(Value value);
  const char *wanted;
} ArgumentForm;

static const ArgumentForm NUMBERS = {1, value_is_finite, "a list of finite numbers"};
static const ArgumentForm STACKS = {2, value_is_finite, "a list of stacks, each a list of sizes"};
static const ArgumentForm POINTS = {1, value_is_point, "a list of (x, y) points"};
static const ArgumentForm LINES = {2, value_is_point, "a list of lines, each a list of (x, y) points"};

/* `part` lies `depth` lists deep in the argument. */
static Value in_form(const Call *call, size_t index, const ArgumentForm *form, Value part, size_t depth) {
  bool is_leaf = depth == form->depth;
  if (is_leaf ? !form->is_leaf(part) : !value_is_collection(part) || value_kind(part) == VALUE_MAP)
    return depth ? argument_refuse_part(call, index, form->wanted, part)
                 : call_refuse(call, index, form->wanted);
  if (is_leaf) return value_retain(part);
  Value list = argument_copy(call, index, part);
  for (size_t i = 0; !value_is_none(list) && i < value_compound(list)->count; i++) {
    Value *item = &value_compound(list)->items[i];
    value_replace(item, in_form(call, index, form, *item, depth + 1));
    if (value_is_none(*item)) value_replace(&list, VALUE_NONE);
  }
  return list;
}

static Value checked(const Call *call, size_t index, const ArgumentForm *form) {
  return in_form(call, index, form, call->arguments[index], 0);
}

/* Takes the parts, and fails if one is missing. */
static Value picture_with(PictureForm form, Value first, Value second) {
  size_t count = form == PICTURE_TOWERS ? 2 : 3;
  Value items[] = {value_of_int(form), first, second};
  if (!value_is_none(items[count - 1])) return compound_of(VALUE_PICTURE, NULL, items, count);
  value_release(first);
  return VALUE_NONE;
}

static Value tallest(const Compound *heights) {
  Number most = NUMBER_ZERO;
  for (size_t i = 0; i < heights->count; i++) most = number_greater(most, value_number(heights->items[i]));
  return value_of_number(most);
}

static Value tops_for(const Call *call, const Compound *heights) {
  Value top = argument_is_given(call, 1) ? call->arguments[1] : tallest(heights);
  if (value_is_finite(top)) return list_repeating(top, heights->count);
  Value tops = checked(call, 1, &NUMBERS);
  if (!value_is_none(tops) && collection_count(tops) != heights->count)
    value_replace(&tops, machine_fail(call->machine, call_span(call, 1),
                                      "`bars` needs a top for each of its %u heights, but this is %s",
                                      heights->count, machine_describe(call->machine, top)));
  return tops;
}

Value builtin_bars(const Call *call) {
  Value heights = checked(call, 0, &NUMBERS);
  if (value_is_none(heights)) return VALUE_NONE;
  return picture_with(PICTURE_BARS, heights, tops_for(call, value_compound(heights)));
}

Value builtin_towers(const Call *call) {
  return picture_with(PICTURE_TOWERS, checked(call, 0, &STACKS), VALUE_NONE);
}

/* A map, such as a distribution, has a point for each key. */
static Value checked_points(const Call *call) {
  Value map = call->arguments[0];
  if (value_kind(map) != VALUE_MAP) return checked(call, 0, &POINTS);
  Values pairs = {0};
  for (size_t i = 0; i < collection_count(map); i++)
    ARRAY_PUSH(&pairs, pair_of(collection_at(map, i), value_retain(map_value(map, i))));
  Value list = list_take(&pairs), points = in_form(call, 0, &POINTS, list, 0);
  value_release(list);
  return points;
}

Value builtin_plot(const Call *call) {
  Value points = checked_points(call);
  if (value_is_none(points)) return VALUE_NONE;
  return picture_with(PICTURE_PLOT, points,
                      argument_is_given(call, 1) ? checked(call, 1, &LINES) : list_of(NULL, 0));
}

/* What the values of drawings and networks hold, for those who make them and those who draw them. A picture's
   items are its form and then the arguments of its built-in function, checked and with the defaults filled
   in. The empty text stands for no colour, no text and no name. */
#ifndef ORMSC_RUNTIME_VALUE_PICTURE_H
#define ORMSC_RUNTIME_VALUE_PICTURE_H

#include "runtime/value/collection.h"

static inline PictureForm picture_form(Value picture) {
  return (PictureForm)value_small(value_compound(picture)->items[0]);
}

static inline bool value_is_picture_of(Value value, PictureForm form) {
  return value_kind(value) == VALUE_PICTURE && picture_form(value) == form;
}

/* Borrowed. */
static inline const Value *picture_arguments(Value picture) {
  return value_compound(picture)->items + 1;
}

/* The pictures that stand side by side in a view, or else the view itself. They are borrowed. */
const Value *picture_panels(const Value *view, size_t *count);

bool value_is_point(Value value);
bool value_is_empty_text(Value value);

/* On a dark page, ink is light and paper dark. */
typedef enum Colour {
  COLOUR_NONE,
  COLOUR_INK,
  COLOUR_BLACK,
  COLOUR_GREY,
  COLOUR_BLUE,
  COLOUR_RED,
  COLOUR_GREEN,
  COLOUR_GOLD,
  COLOUR_BROWN,
  COLOUR_PAPER,
  COLOUR_WHITE,
  COLOUR_PALE_GREY,
  COLOUR_PALE_BLUE,
  COLOUR_PALE_RED,
  COLOUR_PALE_GREEN,
  COLOUR_PALE_GOLD,
  COLOUR_PALE_BROWN,
  COLOUR_COUNT
} Colour;

/* Of a colour's name or a player. COLOUR_COUNT for anything else. */
Colour colour_of(Value value);
const char *colour_name(Colour colour);

static inline bool colour_is_strong(Colour colour) {
  return colour != COLOUR_NONE && colour < COLOUR_PAPER;
}

/* ---- Networks ---- */

enum {
  NETWORK_MOST_EDGES = 100000,
  NETWORK_MOST_NODES_DRAWN = 200, /* a larger network is listed */
  NETWORK_MOST_EDGES_DRAWN = 600,
};

/* The arguments of network(). `marked` and `labels` are maps; so is `places`, and empty if it is too large.
 */
enum { NETWORK_EDGES, NETWORK_MARKED, NETWORK_PLACES, NETWORK_DIRECTED, NETWORK_LABELS, NETWORK_ARGUMENTS };

typedef struct DrawnEdge {
  uint32_t from, to;
  Value weight; /* or VALUE_NONE */
  Colour colour;
} DrawnEdge;

typedef struct DrawnNetwork {
  Pool nodes;
  ARRAY(DrawnEdge) edges;
  bool directed;
  Value fault; /* the part that could not be read */
} DrawnNetwork;

/* Reads any of the ways to write edges. `directed` is a bool, or VALUE_NONE to judge by them. False with a
   `fault`, or without one if there are too many. The caller frees it either way. */
bool drawn_network_read(DrawnNetwork *network, Value edges, Value directed);
void drawn_network_free(DrawnNetwork *network);
bool drawn_network_fits(const DrawnNetwork *network);
/* (from, to), or the other way round. */
Value drawn_edge_name(const DrawnNetwork *network, const DrawnEdge *edge, bool reversed);

#endif

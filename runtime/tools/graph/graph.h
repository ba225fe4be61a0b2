/* `graph`: the solved positions as a diagram in Graphviz's DOT language. Positions are boxes with their
   values, nature's draws are small nodes of their own, and optimal moves are bold. A legend explains the
   rest. */
#ifndef ORMSC_RUNTIME_TOOLS_GRAPH_GRAPH_H
#define ORMSC_RUNTIME_TOOLS_GRAPH_GRAPH_H

#include "runtime/engine/session.h"

/* `span` is where `start` is written. False on an error. That is left in the machine, as is a warning if the
   diagram is cut short. */
bool graph_write(Session *session, Span span, Value start, OrmscOptions settings, Buffer *out);

#endif

/* For the message about an unknown name: finds a binding of it nearby that is out of scope at the use. */
#include "lang/lower/context.h"

static const Node *find_in_pattern(const Node *pattern, const char *name) {
  const Node *found = node_is_name(pattern, name) ? pattern : NULL;
  for (const Node *part = pattern->items.head; part && !found; part = part->next)
    found = find_in_pattern(part, name);
  return found;
}

static const Node *bound_by(const Node *node, const char *name) {
  NodeKind kind = node->kind;
  bool binds = kind == NODE_FOR || kind == NODE_LET || kind == NODE_CHANCE || kind == NODE_ADVERSARY;
  return binds ? find_in_pattern(node->first, name) : NULL;
}

/* The part that holds the use is searched first, so that the nearest binding is found. */
static Binder search(const Node *node, const Node *use) {
  Binder found = {0};
  if (!node) return found;
  NODES_EACH (item, node->items)
    if (!found.name && span_covers(item->span, use->span)) found = search(item, use);
  bool is_block = node->kind >= NODE_PARAM && span_covers(node->span, use->span);
  NODES_EACH (item, node->items) {
    if (found.name) return found;
    if (is_block && item->span.start > use->span.start) found = (Binder){bound_by(item, use->text), true};
    if (!found.name && !span_covers(item->span, use->span)) found = search(item, use);
  }
  const Node *parts[] = {node->first, node->second, node->third};
  for (size_t i = 0; !found.name && i < COUNT_OF(parts); i++) found = search(parts[i], use);
  return found.name ? found : (Binder){bound_by(node, use->text), false};
}

Binder binder_of(const File *file, const Node *use) {
  NODES_EACH (statement, file->module->statements)
    if (span_covers(statement->span, use->span)) return search(statement, use);
  return (Binder){0};
}

/* What the front end refuses. Each is far above real use, and SPEC.md lists them. */
#ifndef ORMSC_LANG_LIMITS_H
#define ORMSC_LANG_LIMITS_H

enum {
  LIMIT_SOURCE_MEGABYTES = 10,
  LIMIT_NESTING = 2000, /* of a syntax tree, so that every pass over it may recurse */
  LIMIT_IMPORT_DEPTH = 100,
  LIMIT_LITERAL_EXPONENT = 1000000,
  LIMIT_MESSAGES = 100,
};

#endif

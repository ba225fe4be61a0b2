/* Words that people bring from other languages, and what to write instead. */
#ifndef ORMSC_LANG_HABITS_H
#define ORMSC_LANG_HABITS_H

typedef enum WordUse {
  AS_STATEMENT, /* at the start of a line */
  AS_OPERATOR,  /* after a value */
  AS_PREFIX,    /* before a value */
  AS_VALUE,
  AS_FUNCTION, /* also after a `.` */
} WordUse;

/* NULL if the word, used like that, is no known habit. */
const char *habit_advice(WordUse use, const char *word);

#endif

/* Words that people bring from other languages, and what to write instead. Each function gives the advice,
   or NULL if the word is no known habit in that position. */
#ifndef ORMSC_LANG_HABITS_H
#define ORMSC_LANG_HABITS_H

const char *habit_of_statement(const char *word); /* at the start of a line */
const char *habit_of_operator(const char *word);  /* after a value */
const char *habit_of_prefix(const char *word);    /* before a value */
const char *habit_of_value(const char *word);
const char *habit_of_function(const char *word); /* also after a `.` */

#endif

/* cmocka, with the headers that it needs first. */
#ifndef ORMSC_TESTS_HELPERS_TESTING_H
#define ORMSC_TESTS_HELPERS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif

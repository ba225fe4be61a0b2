/* A private temporary folder, as a cmocka fixture: the test's state is its path. */
#ifndef ORMSC_TESTS_HELPERS_FOLDER_H
#define ORMSC_TESTS_HELPERS_FOLDER_H

int folder_set_up(void **state);
/* Removes it and its files. */
int folder_tear_down(void **state);

#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, folder_set_up, folder_tear_down)

/* Writes a file in the folder. */
void folder_put(const char *folder, const char *name, const char *text);

#endif

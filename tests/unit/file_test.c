#include "runtime/cli/console.h"
#include "support/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/helpers/folder.h"
#include "tests/helpers/testing.h"

static void assert_holds(const char *path, const char *text) {
  Buffer contents = {0};
  assert_null(files_read(&ORMSC_DEFAULT_HOST.files, path, 100, &contents));
  assert_string_equal(buffer_string(&contents), text);
  buffer_free(&contents);
}

static void reads_what_was_written(void **state) {
  char *path = file_join(*state, "año 1.txt");
  assert_null(file_write(path, "longer text", 11));
  assert_holds(path, "longer text");
  assert_null(file_write(path, "", 0));
  assert_holds(path, "");
  free(path);
}

static void gives_plain_reasons(void **state) {
  Buffer contents = {0};
  char *path = file_join(*state, "five"), *astray = file_join(*state, "absent/file");
  assert_string_equal(files_read(&ORMSC_DEFAULT_HOST.files, path, 100, &contents), "there is no such file");
  assert_string_equal(files_read(&ORMSC_DEFAULT_HOST.files, *state, 100, &contents),
                      "it is a directory, not a file");
  assert_string_equal(file_write(*state, "", 0), "it is a directory, not a file");
  assert_string_equal(file_write(astray, "", 0), "there is no such folder");
  folder_put(*state, "five", "12345");
  assert_string_equal(files_read(&ORMSC_DEFAULT_HOST.files, path, 4, &contents), "it is too large");
  assert_string_equal(files_read(&ORMSC_DEFAULT_HOST.files, "/dev/zero", 100000, &contents),
                      "it is too large");
  assert_int_equal(contents.length, 0);
  assert_null(files_read(&ORMSC_DEFAULT_HOST.files, path, 5, &contents));
  buffer_free(&contents);
  free(path);
  free(astray);
}

static void keeps_links_and_permissions(void **state) {
  char *target = file_join(*state, "target"), *link = file_join(*state, "link");
  folder_put(*state, "target", "old");
  assert_int_equal(chmod(target, 0600), 0);
  assert_int_equal(symlink(target, link), 0);
  assert_null(file_write(link, "new", 3));
  assert_holds(target, "new");
  struct stat status;
  assert_int_equal(stat(target, &status), 0);
  assert_int_equal(status.st_mode & 0777, 0600);
  free(target);
  free(link);
}

static void assert_path(char *path, const char *expected) {
  assert_string_equal(path, expected);
  free(path);
}

static void splits_and_joins_paths(void **state) {
  (void)state;
  assert_path(file_folder("a/b/c.orms"), "a/b");
  assert_path(file_folder("c.orms"), ".");
  assert_path(file_folder("/c.orms"), "/");
  assert_path(file_join("a", "b"), "a/b");
  assert_path(file_join(".", "b"), "b");
  assert_path(file_join("/", "b"), "/b");
  assert_path(file_join("a", "/b"), "/b");
  assert_path(file_join(".", "-"), "./-"); /* not standard input */
}

int main(void) {
  const struct CMUnitTest tests[] = {FOLDER_TEST(reads_what_was_written), FOLDER_TEST(gives_plain_reasons),
                                     FOLDER_TEST(keeps_links_and_permissions),
                                     cmocka_unit_test(splits_and_joins_paths)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

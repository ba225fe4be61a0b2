/* Gives each input in tests/fuzz/inputs/TARGET/ to its target, which aborts if all is not well. */
#include <glob.h>
#include <string.h>

#include "support/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/helpers/testing.h"

static void replay(const char *path) {
  char *folder = file_folder(path);
  FuzzTarget target = fuzz_target(strrchr(folder, '/') + 1);
  assert_non_null(target);
  Buffer input = {0};
  assert_null(files_read(&ORMSC_DEFAULT_HOST.files, path, SIZE_MAX / 2, &input));
  print_message("%s\n", path);
  target(buffer_string(&input), input.length);
  buffer_free(&input);
  free(folder);
}

static void kept_inputs_do_no_harm(void **state) {
  (void)state;
  glob_t found;
  assert_int_equal(glob("tests/fuzz/inputs/*/*", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) replay(found.gl_pathv[i]);
  globfree(&found);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(kept_inputs_do_no_harm)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

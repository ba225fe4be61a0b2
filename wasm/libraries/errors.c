/* GMP reports these mistakes of its caller by raising a signal, which WebAssembly lacks. */
#include <stdlib.h>

void __gmp_divide_by_zero(void) {
  abort();
}

void __gmp_sqrt_of_negative(void) {
  abort();
}

void __gmp_invalid_operation(void) {
  abort();
}

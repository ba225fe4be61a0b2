/* What GMP's `configure` would find out about WebAssembly, which takes it longer than the whole build.
   Limbs have 64 bits, as in the native program, so that sizes, hashes and counts of work are the same. */
#define NO_ASM 1
#define HAVE_ALLOCA 1
#define HAVE_ALLOCA_H 1
#define HAVE_ATTRIBUTE_CONST 1
#define HAVE_ATTRIBUTE_MALLOC 1
#define HAVE_ATTRIBUTE_NORETURN 1
#define HAVE_DOUBLE_IEEE_LITTLE_ENDIAN 1
#define HAVE_INTTYPES_H 1
#define HAVE_LIMB_LITTLE_ENDIAN 1
#define HAVE_MEMSET 1
#define HAVE_STDINT_H 1
#define HAVE_UINT_LEAST32_T 1
#define SIZEOF_MP_LIMB_T 8
#define SIZEOF_UNSIGNED 4
#define SIZEOF_UNSIGNED_LONG 4
#define SIZEOF_UNSIGNED_SHORT 2
#define SIZEOF_VOID_P 4
#define WANT_FFT 1
#define WANT_TMP_ALLOCA 1

/* WebAssembly has instructions for these, which GMP would otherwise do by tables. */
#define count_leading_zeros(count, x) ((count) = __builtin_clzll(x))
#define count_trailing_zeros(count, x) ((count) = __builtin_ctzll(x))

/* The product of two limbs, by halves. None of the sums can overflow, so it needs no branch. */
#define umul_ppmm(high, low, a, b)                                                                           \
  do {                                                                                                       \
    const unsigned long long half_ = 0xFFFFFFFF, a_ = (a), b_ = (b);                                         \
    unsigned long long first_ = (a_ & half_) * (b_ & half_);                                                 \
    unsigned long long second_ = (a_ >> 32) * (b_ & half_) + (first_ >> 32);                                 \
    unsigned long long third_ = (a_ & half_) * (b_ >> 32) + (second_ & half_);                               \
    (high) = (a_ >> 32) * (b_ >> 32) + (second_ >> 32) + (third_ >> 32);                                     \
    (low) = a_ * b_;                                                                                         \
  } while (0)

#include "runtime/query/play/lottery.h"

#include "runtime/matrix/integers.h"

Lottery lottery_new(const Number *probabilities, size_t count) {
  Lottery lottery = {memory_new(count, sizeof(Number)), count};
  Number tickets = integers_common_denominator(probabilities, count);
  for (size_t i = 0; i < count; i++) {
    Number share = number_multiply(probabilities[i], tickets);
    lottery.ends[i] = number_add(i ? lottery.ends[i - 1] : NUMBER_ZERO, share);
    number_release(share);
  }
  number_release(tickets);
  return lottery;
}

void lottery_free(Lottery *lottery) {
  number_free_array(lottery->ends, lottery->count);
  *lottery = (Lottery){0};
}

/* Takes as many random bits as the limit has, until they make a number below it. */
static Number big_ticket(mpz_srcptr limit, Random *random) {
  enum { CHUNK = 32 };
  size_t bits = mpz_sizeinbase(limit, 2);
  mpz_t drawn;
  mpz_init(drawn);
  do {
    for (size_t filled = 0; filled < bits; filled += CHUNK) {
      mpz_mul_2exp(drawn, drawn, CHUNK);
      mpz_add_ui(drawn, drawn, (uint32_t)random_word(random));
    }
    mpz_fdiv_r_2exp(drawn, drawn, bits);
  } while (mpz_cmp(drawn, limit) >= 0);
  Number ticket = number_of_mpz(drawn);
  mpz_clear(drawn);
  return ticket;
}

static Number ticket_below(Number limit, Random *random) {
  NumberView view;
  if (!number_is_small(limit)) return big_ticket(mpq_numref(number_view(limit, &view)), random);
  if (number_equal(limit, NUMBER_ONE)) return NUMBER_ZERO;
  return number_of_small((int64_t)random_below(random, (uint64_t)number_small(limit)));
}

size_t lottery_draw(const Lottery *lottery, Random *random) {
  size_t low = 0, high = lottery->count - 1;
  Number ticket = ticket_below(lottery->ends[high], random);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (number_less(ticket, lottery->ends[middle]))
      high = middle;
    else
      low = middle + 1;
  }
  number_release(ticket);
  return low;
}

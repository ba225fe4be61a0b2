/* inventory WEEKS: the least expected cost in millionths, rounded down, by backward induction in
   rationals. */
#include "program.h"

#include <gmp.h>

enum { ROOM = 100, LARGEST_ORDER = 40, LARGEST_DEMAND = 12, MOST_WEEKS = 10000 };
enum { DELIVERY_COST = 60, UNIT_COST = 2, SHORTAGE_COST = 19 };

typedef struct Shop {
  mpq_t probability[LARGEST_DEMAND + 1];
  mpq_t cost[2][ROOM + 1]; /* from each stock on, in even and in odd weeks */
  mpq_t expected, term;
} Shop;

static void open_shop(Shop *shop) {
  mpq_inits(shop->expected, shop->term, NULL);
  for (int stock = 0; stock <= ROOM; stock++) mpq_inits(shop->cost[0][stock], shop->cost[1][stock], NULL);
  for (unsigned demand = 0; demand <= LARGEST_DEMAND; demand++) {
    mpq_ptr probability = shop->probability[demand];
    mpq_init(probability);
    mpz_bin_uiui(mpq_numref(probability), LARGEST_DEMAND, demand);
    mpq_div_2exp(probability, probability, LARGEST_DEMAND);
  }
}

/* Sets `expected`. */
static void cost_of_order(Shop *shop, int week, int stock, int order) {
  mpq_set_si(shop->expected, order ? DELIVERY_COST + UNIT_COST * order : 0, 1);
  for (int demand = 0; demand <= LARGEST_DEMAND; demand++) {
    int left = stock + order - demand;
    mpq_set_si(shop->term, left < 0 ? -SHORTAGE_COST * left : left, 1);
    mpq_add(shop->term, shop->term, shop->cost[(week + 1) % 2][left < 0 ? 0 : left]);
    mpq_mul(shop->term, shop->term, shop->probability[demand]);
    mpq_add(shop->expected, shop->expected, shop->term);
  }
}

static void choose_order(Shop *shop, int week, int stock) {
  mpq_ptr best = shop->cost[week % 2][stock];
  for (int order = 0; order <= LARGEST_ORDER && stock + order <= ROOM; order++) {
    cost_of_order(shop, week, stock, order);
    if (!order || mpq_cmp(shop->expected, best) < 0) mpq_set(best, shop->expected);
  }
}

int main(int argc, char **argv) {
  Shop shop;
  open_shop(&shop);
  for (int week = argument(argc, argv, 1, MOST_WEEKS); week--;)
    for (int stock = 0; stock <= ROOM; stock++) choose_order(&shop, week, stock);
  mpz_ptr digits = mpq_numref(shop.term);
  mpz_ui_pow_ui(digits, 10, 30); /* more than floating point could give */
  mpz_mul(digits, digits, mpq_numref(shop.cost[0][0]));
  mpz_fdiv_q(digits, digits, mpq_denref(shop.cost[0][0]));
  gmp_printf("%Zd\n", digits);
}

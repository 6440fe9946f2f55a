/* Prices of American puts on binomial trees, each rolled back in place through one scratch row.
   A triangle that shrinks as a loop counts down, a geometric recurrence, fmax. */
#include "kernel.h"

KERNEL void price(int options, int steps, double up, double p_up, double p_down, const double *spot,
                  const double *strike, double *stock, double *value, double *result)
{
#pragma poly auto
  for (int o = 0; o < options; o++) {
    stock[0] = spot[o];
    for (int j = 1; j <= steps; j++)
      stock[j] = stock[j - 1] * up * up;
    for (int j = 0; j <= steps; j++)
      value[j] = fmax(strike[o] - stock[j], 0.0);
    for (int t = steps - 1; t >= 0; t--)
      for (int j = 0; j <= t; j++) {
        stock[j] *= up;
        value[j] = fmax(p_up * value[j + 1] + p_down * value[j], strike[o] - stock[j]);
      }
    result[o] = value[0];
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int options = k_extent(701, 11, 512, 400009, 1751), steps = k_extent(501, 29, 512, 19, 1001);
  double up = exp(0.3 / sqrt(steps)), lowest = pow(up, -steps);
  double *spot = K_NEW(double, options), *strike = K_NEW(double, options);
  double *stock = K_NEW(double, steps + 1), *value = K_NEW(double, steps + 1);
  double *result = K_NEW(double, options);
  K_FILL(double, spot, options, lowest *k_real(80, 120));
  K_FILL(double, strike, options, k_real(90, 110));
  k_start();
  price(options, steps, up, 0.4999, 0.5, spot, strike, stock, value, result);
  k_stop();
  K_OUTPUT(double, result, options);
  return k_report();
}

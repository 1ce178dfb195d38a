/* SPDX-License-Identifier: MIT */

#include "confidence_sequence.h"

#include <math.h>

/* The interval comes from a martingale, a statistic that is expected not to
 * grow as values are added. For n values with the standard deviation s, whose
 * mean lies d from the true mean, and with c2 = `precision`, it is
 *
 *    sqrt(c2 / (n + c2)) * (1 - n / (n + c2) * d^2 / (s^2 + d^2)) ^ (-n / 2).
 *
 * By Ville's inequality, the probability that it ever reaches 1 / error_rate is
 * at most error_rate. This function sets it equal to 1 / error_rate, and solves
 * for d / s.
 */
double
confidence_radius(unsigned count, double error_rate, double precision)
{
   if (count < 2)
      return INFINITY;

   const double n = count, c2 = precision;
   const double root = pow(error_rate * error_rate * c2 / (n + c2), 1 / n);
   const double share = (1 - root) * (n + c2) / n; /* d^2 / (s^2 + d^2) */
   return share < 1 ? sqrt(share / (1 - share)) : INFINITY;
}

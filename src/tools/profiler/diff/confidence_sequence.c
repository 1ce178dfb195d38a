/* SPDX-License-Identifier: MIT */

#include "confidence_sequence.h"

#include <math.h>

/* For n values with the standard deviation s, whose mean lies d from the true
 * one, the martingale is
 *
 *    sqrt(c2 / (n + c2)) * (1 - n / (n + c2) * d^2 / (s^2 + d^2)) ^ (-n / 2).
 *
 * By Ville's inequality it ever reaches 1 / error_rate with a probability of at
 * most error_rate. This function solves that equation for d / s.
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

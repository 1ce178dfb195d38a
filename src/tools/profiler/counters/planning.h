/* SPDX-License-Identifier: MIT */

/* Divides metrics into rounds, so that the hardware can count all metrics of a
 * round at once. A round is one execution of the program, or one replay pass.
 */

#pragma once

#include "catalog.h"

/* Divides the metrics among as few executions of the program (rounds) as it
 * can, and sets each metric::round. Returns the number of rounds, which is at
 * least 1.
 */
unsigned plan_rounds(struct catalog *catalog, GPtrArray *metrics);

/* Decides which metrics can be measured in a program that runs only once. It
 * goes through the metrics in order, and sets metric::round (the number of the
 * execution that measures it) to 0 for each that the hardware can count
 * together with those already accepted. The other metrics get a higher number,
 * and the caller should drop them.
 */
void plan_first_round(struct catalog *catalog, GPtrArray *metrics);

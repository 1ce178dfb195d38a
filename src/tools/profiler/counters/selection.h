/* SPDX-License-Identifier: MIT */

/* Turns the names given to -c into the metrics of a profile. */

#pragma once

#include "catalog.h"

/* Fills the empty array "metrics" with a struct metric for each name, or with
 * the default metrics if there are no names. A name of the form NAME=EXPRESSION
 * defines a counter that is computed from others. If a name is unknown, a
 * definition is invalid or there are too many metrics, prints an error and
 * returns false.
 */
bool select_metrics(struct catalog *catalog, const GPtrArray *names,
                    GPtrArray *metrics);

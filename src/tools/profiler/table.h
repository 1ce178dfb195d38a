/* SPDX-License-Identifier: MIT */

/* The spools of all rounds and contexts as one table, in the order of frames.
 */

#pragma once

#include "profile.h"

/* Texts are valid UTF-8. A row lasts as long as the call that shows it. */
struct row {
   struct spool_row head;
   unsigned context;
   const char *call;
   const char *label;
   const char *group;
   const char *framebuffer_label;
   const double *values; /* one for each column; NaN where there is none */
   bool rounds_disagree;
};

typedef void row_visitor(const struct row *row, void *data);

/* Shows the rows that were measured, each pass after its draws, and each frame
 * after its passes. Rows above the profile's level are sums.
 */
void table_read(const struct profile *profile, row_visitor *visit, void *data);

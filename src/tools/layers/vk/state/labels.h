/* SPDX-License-Identifier: MIT */

/* A stack of open debug labels, as a path such as "frame/shadows". */

#pragma once

#include "capture/spool.h"

/* Limits the nesting of debug labels, because a program may never end its
 * labels. Deeper ones are counted, but their names are dropped.
 */
#define MAX_LABELS 64

/* A zeroed stack is empty. */
struct labels {
   char path[SPOOL_MAX_TEXT_B];

   /* The length that `path` had before each open label was appended. */
   uint16_t lengths[MAX_LABELS];

   uint64_t depth;
};

void labels_begin(struct labels *labels, const char *name);
void labels_end(struct labels *labels);

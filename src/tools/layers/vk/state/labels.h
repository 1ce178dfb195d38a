/* SPDX-License-Identifier: MIT */

/* A stack of open debug labels, as a path such as "frame/shadows". */

#pragma once

#include "capture/spool.h"

/* A program may never end its labels. The deeper ones are only counted. */
#define MAX_LABELS 64

/* A zeroed stack is empty. */
struct labels {
   char path[SPOOL_MAX_TEXT_B];
   uint16_t lengths[MAX_LABELS]; /* of the path before each label */
   uint64_t depth;
};

void labels_begin(struct labels *labels, const char *name);
void labels_end(struct labels *labels);

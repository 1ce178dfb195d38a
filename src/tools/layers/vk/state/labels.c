/* SPDX-License-Identifier: MIT */

#include "labels.h"

#include <stdio.h>
#include <string.h>

void
labels_begin(struct labels *labels, const char *name)
{
   if (labels->depth++ >= MAX_LABELS)
      return;
   const size_t length = strlen(labels->path);
   labels->lengths[labels->depth - 1] = length;
   snprintf(labels->path + length, sizeof(labels->path) - length, "%s%s",
            length ? "/" : "", name);
}

void
labels_end(struct labels *labels)
{
   if (labels->depth && --labels->depth < MAX_LABELS)
      labels->path[labels->lengths[labels->depth]] = '\0';
}

/* SPDX-License-Identifier: MIT */

/* Reads a .json result back, for its totals. */

#pragma once

#include <jansson.h>

#include "totals.h"

struct result_file {
   const char *path;
   json_t *head; /* every member but the lists of frames and rows */
   GPtrArray *metrics;
   struct totals frames;
};

/* False after an error message. Call result_file_clear() either way. */
bool result_file_read(struct result_file *file, const char *path);
void result_file_clear(struct result_file *file);

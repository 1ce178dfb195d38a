/* SPDX-License-Identifier: MIT */

/* An unnamed file in TMPDIR, for what would otherwise fill the memory. Where it
 * fails, the command ends with an error, as it does without memory.
 */

#pragma once

#include <stddef.h>
#include <stdio.h>

/* Starts as zero. The file is made when it is first needed. */
struct scratch {
   FILE *file;
   size_t size_B;
};

void scratch_append(struct scratch *scratch, const void *bytes, size_t size_B);
void scratch_read(const struct scratch *scratch, size_t offset_B, void *bytes,
                  size_t size_B);
void scratch_clear(struct scratch *scratch);

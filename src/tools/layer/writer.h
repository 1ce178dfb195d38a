/* SPDX-License-Identifier: MIT */

/* The layer's end of the spool. It keeps no file descriptor open, since the
 * program may close any.
 */

#pragma once

#include <stddef.h>

#include "spool.h"

struct writer {
   uint32_t context_number;
   uint64_t chunk_count;
   char *chunk;
   size_t used_B;
};

/* NULL unless crocus-perf started this process and is still there. */
struct spool_session *writer_session(void);

/* texts ends with NULL. A failure is left in spool_session::error. */
void writer_append(struct writer *writer, enum spool_record_type type,
                   const void *fixed, size_t fixed_B, const void *array,
                   size_t array_B, const char *const *texts);

void writer_close(struct writer *writer);

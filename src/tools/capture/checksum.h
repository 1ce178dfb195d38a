/* SPDX-License-Identifier: MIT */

/*
 * Checksums for the records of measurements that the profiled program writes to
 * temporary files for crocus-perf. Those files are mapped into the profiled
 * program, so a stray write can damage them, and so can another process that
 * changes files in TMPDIR.
 */

#pragma once

#include <stddef.h>
#include <string.h>

#include "hash.h"
#include "spool.h"

/* Returns the checksum of the record that begins with "header" and has "size_B"
 * more bytes. The record's offset in its file is mixed in, so that a record at
 * the wrong offset fails the check too.
 */
static inline uint32_t
record_checksum(const struct spool_header *header, uint32_t size_B,
                uint64_t offset_B)
{
   uint64_t shape;
   memcpy(&shape, (const char *)header + offsetof(struct spool_header, fixed_B),
          sizeof(shape));
   const size_t skipped_B =
      header->form == SPOOL_FORM_OPEN ? header->fixed_B : 0;
   return (uint32_t)hash_bytes(shape ^ offset_B << 8,
                               (const char *)(header + 1) + skipped_B,
                               size_B - skipped_B);
}

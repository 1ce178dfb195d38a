/* SPDX-License-Identifier: MIT */

/*
 * Checksums for the spool's records. The spool is mapped into the program, so a
 * stray write can damage it, and so can anything that touches TMPDIR.
 */

#pragma once

#include <stddef.h>
#include <string.h>

#include "hash.h"
#include "spool.h"

/* The record's offset in its file is part of the checksum, so a record that
 * turns up at the wrong offset fails the check too.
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

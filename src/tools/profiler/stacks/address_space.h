/* SPDX-License-Identifier: MIT */

/* Finds the executable or library that is mapped at an address of one process,
 * from /proc/PID/maps. */

#pragma once

#include "binary.h"

/* The executables and libraries that any sampled process has mapped. */
struct binaries {
   GPtrArray *all;

   /* Maps a file's device, inode and path to its newest struct binary. A file
    * that is overwritten during the run gets a new one.
    */
   GHashTable *latest;
};

struct address_space {
   pid_t process;
   struct binaries *binaries;
   GArray *mappings; /* the executable ones, in rising order */
   bool is_32_bit;

   /* True if the process has not mapped the shared memory (struct stack_ring)
    * through which our preloaded library passes stack samples to the profiler.
    * That happens after it executes a program that does not load the library.
    */
   bool lacks_ring;

   /* When the mappings were last read, or 0 if they never were. */
   uint64_t read_ns;
};

void binaries_init(struct binaries *binaries);
void binaries_clear(struct binaries *binaries);

void address_space_init(struct address_space *space, pid_t process,
                        struct binaries *binaries);
void address_space_clear(struct address_space *space);

/* Reads the process's mappings from /proc/PID/maps, replacing the old ones. If
 * the process has ended, the old mappings are kept.
 */
void address_space_read(struct address_space *space);

/* Returns the binary whose code is mapped at `address`, and sets *within to the
 * corresponding address in the ELF file. Returns NULL if no code is mapped at
 * `address`.
 */
struct binary *address_space_find(struct address_space *space, uint64_t address,
                                  uint64_t *within);

/* Copies the process's memory, up to the first page that it has not mapped.
 * Returns the number of bytes copied.
 */
size_t read_process_memory(pid_t process, uint64_t address, void *to,
                           size_t size_B);

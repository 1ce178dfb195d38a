/* SPDX-License-Identifier: MIT */

/* Which binary is at which address of one process, by /proc/PID/maps. */

#pragma once

#include "binary.h"

/* The binaries of all processes. */
struct binaries {
   GPtrArray *all;
   GHashTable *latest; /* by the device, inode and path of the mapping */
};

struct address_space {
   pid_t process;
   struct binaries *binaries;
   GArray *mappings; /* the executable ones, in rising order */
   bool is_32_bit;
   bool lacks_ring; /* as after an exec of a program without our layer */
   uint64_t read_ns;
};

void binaries_init(struct binaries *binaries);
void binaries_clear(struct binaries *binaries);

void address_space_init(struct address_space *space, pid_t process,
                        struct binaries *binaries);
void address_space_clear(struct address_space *space);

/* Reads the mappings again. It keeps the old ones if the process has ended. */
void address_space_read(struct address_space *space);

/* The binary whose code is at the address, and the address within that binary.
 * NULL if there is no code.
 */
struct binary *address_space_find(struct address_space *space, uint64_t address,
                                  uint64_t *within);

/* Copies the process's memory, up to the first page that it has not mapped. */
size_t read_process_memory(pid_t process, uint64_t address, void *to,
                           size_t size_B);

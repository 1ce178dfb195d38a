/* SPDX-License-Identifier: MIT */

/* The i915/ folder simulates the i915 kernel driver of Linux 6.12: its ioctls,
 * its files in /sys and /proc, its scheduler, and its perf interface to the
 * GPU's counters. It follows the real driver's checks and error codes, so that
 * a program which the real kernel would refuse also fails here.
 *
 * This header holds the driver's global state, which belongs to no open file.
 */

#pragma once

#include "common/sim.h"

struct chunk;

struct kernel {
   char root[PATH_MAX / 2];
   bool owns_root;
   int lock_fd, spare_fd;
   dev_t node_device;
   ino_t card_inode, render_inode;

   int memory_fd;
   uint64_t memory_file_B;
   struct chunk *chunk;

   /* The program's mmap() mappings of GPU buffers, as a tsearch() tree ordered
    * by address. munmap() looks here for the buffer to release.
    */
   void *mappings;

   uint64_t next_address, address_epoch, execbuf_calls;
   uint64_t creates_to_fail, maps_to_fail, interruptible_calls;

   uint32_t context_serial, context_count;

   uint64_t ioctl_counts[256], stream_ioctl_counts[3];
};

extern struct kernel kernel;

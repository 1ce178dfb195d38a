/* SPDX-License-Identifier: MIT */

/* The folder that stands in for "/" when a program opens one of the simulated
 * device's files under /dev, /sys or /proc. It also holds the state that
 * several processes can share: the uploaded counter configurations, the
 * sysctls, and the lock that allows only one i915 perf stream. It is
 * CROCUS_SIM_ROOT, or else a temporary folder for this process.
 */

#pragma once

#include "i915/kernel.h"

#define DRM_MAJOR    226
#define RENDER_MINOR 128

#define PCI_SLOT        "0000:00:02.0"
#define PCI_DIR         "/sys/devices/pci0000:00/" PCI_SLOT
#define CARD_DIR        PCI_DIR "/drm/card0"
#define SYSCTL_DIR      "/proc/sys/dev/i915"
#define SYSCTL_PARANOID SYSCTL_DIR "/perf_stream_paranoid"
#define SYSCTL_MAX_RATE SYSCTL_DIR "/oa_max_sample_rate"

enum root_lock {
   LOCK_OWNER,
   LOCK_CONFIGS,
   LOCK_STREAM
};
void root_create(void);
void root_remove(void);
const char *root_path(char path[PATH_MAX], const char *format, ...)
   PRINTF(2, 3);

/* root_open() and root_close() are like fopen() and fclose(), but work even if
 * the process has run out of descriptors, by using one that is kept in reserve.
 * The real kernel needs none of the process's descriptors to read its own
 * state, so the simulator must not fail then either. Only one file may be open
 * at a time.
 */
FILE *root_open(const char *path, const char *mode);
int root_close(FILE *file);
void root_write(const char *name, const void *bytes, size_t size_B);
void root_write_number(const char *name, uint64_t value);

/* Reads a number from one of the simulated device's files, such as a sysctl.
 * Returns `missing` if the file does not exist or is empty.
 */
uint64_t root_read_number(const char *name, uint64_t missing);
bool root_lock(enum root_lock lock, bool wait);
void root_unlock(enum root_lock lock);

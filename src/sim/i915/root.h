/* SPDX-License-Identifier: MIT */

/* The folder that holds the device's part of /dev, /sys and /proc, and what
 * processes share: the configs, the sysctls and the right to the one stream.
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
/* fopen() and fclose(), for one file at a time, that also work when the process
 * is out of descriptors. The real kernel needs none to read its own state.
 */
FILE *root_open(const char *path, const char *mode);
int root_close(FILE *file);
void root_write(const char *name, const void *bytes, size_t size_B);
void root_write_number(const char *name, uint64_t value);
/* Returns `missing` if there is no such file. */
uint64_t root_read_number(const char *name, uint64_t missing);
bool root_lock(enum root_lock lock, bool wait);
void root_unlock(enum root_lock lock);

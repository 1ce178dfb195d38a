/* SPDX-License-Identifier: MIT */

/* This folder has the subcommands of crocus-perf that deal with the GPU as a
 * whole and not with one program: info, list, top, record, report, setup and
 * doctor. They read the counters only through libcrocus-perf's public header,
 * so they also show that the library is enough to write such tools. Each
 * subcommand has its own file (doctor a folder), and this header declares what
 * they share.
 */

#pragma once

#include <crocus-perf.h>
#include <glib.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/driver.h"
#include "common/json_output.h"
#include "common/options.h"
#include "common/permission.h"

typedef struct crocus_perf_device gpu_device;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpu_device, crocus_perf_close)

/* Prints libcrocus-perf's last error, and returns EXIT_FAILURE. */
int gpu_error(void);

/* Opens the machine's Intel GPU. On failure it prints an error and returns
 * NULL.
 */
struct crocus_perf_device *gpu_open(void);

/* Opens the machine's Intel GPU. If that fails, or if the GPU has no
 * configurable hardware counters, it prints an error and returns NULL.
 */
struct crocus_perf_device *gpu_open_with_sets(void);

/* Returns the GPU's name for display, such as "Intel(R) HD Graphics (CHV),
 * simulated". The caller frees it.
 */
char *gpu_title(const struct crocus_perf_device *device);

/* Returns a phrase for messages, such as "its own rendering", that says what an
 * unprivileged program can measure on this GPU after `sudo crocus-perf setup`.
 * Returns NULL if such a program cannot use the hardware counters at all.
 */
const char *gpu_unprivileged_scope(const struct crocus_perf_device_info *info);

/* Returns true if the kernel can interrupt a running batch on this GPU to run
 * another context.
 */
static inline bool
gpu_preempts(const struct crocus_perf_device_info *info)
{
   return info->generation_x10 >= 90;
}

json_t *gpu_json(const struct crocus_perf_device *device);

/* Installs handlers for SIGINT, SIGTERM and SIGHUP. These signals then no
 * longer end the process, but make stop_requested() return true.
 */
void catch_stop_signals(void);
bool stop_requested(void);

/* These two functions handle Ctrl-Z safely. A process that is stopped while it
 * has an i915 perf stream open makes a system suspend hang. After
 * catch_pause_signal(), Ctrl-Z only sets a flag. pause_if_requested() checks
 * that flag, closes the stream, stops the process, and reopens the stream when
 * the process continues.
 */
void catch_pause_signal(void);
void pause_if_requested(struct crocus_perf_device *device);

uint64_t monotonic_ns(void);

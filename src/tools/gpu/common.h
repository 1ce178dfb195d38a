/* SPDX-License-Identifier: MIT */

/* What the subcommands for the whole GPU share. */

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

/* Prints the library's last error, and returns EXIT_FAILURE. */
int gpu_error(void);

/* The machine's GPU. NULL after an error message. */
struct crocus_perf_device *gpu_open(void);

/* The same, for one that must have an OA unit. */
struct crocus_perf_device *gpu_open_with_sets(void);

/* "Intel(R) HD Graphics (CHV), simulated". The caller frees it. */
char *gpu_title(const struct crocus_perf_device *device);

/* What a user without privilege can measure once the sets are uploaded, such as
 * "its own rendering". NULL if nothing.
 */
const char *gpu_unprivileged_scope(const struct crocus_perf_device_info *info);

/* Whether the kernel can switch to another context within a batch. */
static inline bool
gpu_preempts(const struct crocus_perf_device_info *info)
{
   return info->generation_x10 >= 90;
}

json_t *gpu_json(const struct crocus_perf_device *device);

/* From now on SIGINT, SIGTERM and SIGHUP only make stop_requested() true. */
void catch_stop_signals(void);
bool stop_requested(void);

/* A process that is stopped with a stream open hangs a suspend. So from now on
 * Ctrl-Z takes effect only in pause_if_requested(), which closes the device's
 * stream for as long as the process is stopped.
 */
void catch_pause_signal(void);
void pause_if_requested(struct crocus_perf_device *device);

uint64_t monotonic_ns(void);

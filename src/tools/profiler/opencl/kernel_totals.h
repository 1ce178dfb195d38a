/* SPDX-License-Identifier: MIT */

/* Totals by the kernel's name, which is what stays the same from run to run. */

#pragma once

#include "command.h"

struct kernel_totals;

struct kernel_totals *kernel_totals_new(void);

/* Returns whether it is the kernel's first launch with these work groups. */
bool kernel_totals_add(struct kernel_totals *totals,
                       const struct command *launch, const json_t *device);

/* Frees the totals, and returns them as the list "kernels", costliest first.
 * all_ns is the time of all commands.
 */
json_t *kernel_totals_finish(struct kernel_totals *totals, double all_ns);

/* SPDX-License-Identifier: MIT */

/*
 * Helpers for providers whose counters crocus-perf cannot know in advance,
 * because they belong to another vendor's driver. Before the real run, a small
 * probe program creates a context, in which these providers list the driver's
 * counters. For the real run, crocus-perf then requests counters by name, and
 * says which provider listed each.
 */

#pragma once

#include "row_queue.h"

/* Call these after row_queue_start(). Add each group before its counters. */
void counter_list_add_group(struct row_queue *queue, const char *name,
                            const struct spool_counter_group *group);
void counter_list_add(struct row_queue *queue, const char *name,
                      const char *description,
                      const struct spool_counter *counter);

/* Returns whether the user has requested a counter that this provider listed,
 * and that no provider has claimed yet.
 */
bool counter_list_is_wanted(const struct row_queue *queue,
                            enum spool_provider id);

/* Claims a requested, unclaimed metric that reads the named counter. Returns
 * the metric's index, or -1.
 */
int counter_list_claim(struct row_queue *queue, enum spool_provider id,
                       const char *counter_name);

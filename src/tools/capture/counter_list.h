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

/* These write the list of the driver's counters for crocus-perf. Call them
 * after row_queue_start(), and add each group before its counters.
 */
void counter_list_add_group(struct row_queue *queue, const char *name,
                            const struct spool_counter_group *group);
void counter_list_add(struct row_queue *queue, const char *name,
                      const char *description,
                      const struct spool_counter *counter);

/* Returns whether the user has requested a counter that the API extension "id"
 * listed, and that nothing supplies yet.
 */
bool counter_list_is_wanted(const struct row_queue *queue,
                            enum spool_provider id);

/* Finds a requested metric that reads the named counter and has no supplier
 * yet, and declares that "id" will supply its values. Returns the metric's
 * index among the values, or -1.
 */
int counter_list_claim(struct row_queue *queue, enum spool_provider id,
                       const char *counter_name);

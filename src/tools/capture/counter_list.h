/* SPDX-License-Identifier: MIT */

/*
 * Supports the counters of another vendor's driver, which crocus-perf cannot
 * know in advance. So crocus-perf first profiles a small test program, in which
 * the functions here write a list of the counters that the driver's API
 * extensions offer. For the real run, crocus-perf then requests counters by
 * name, and says which extension listed each.
 */

#pragma once

#include "row_queue.h"

/* These two functions write a group of the driver's counters, or one counter,
 * to the queue's file, from which crocus-perf learns what the driver offers.
 * Call them after row_queue_start(), and add each group before its counters.
 */
void counter_list_add_group(struct row_queue *queue, const char *name,
                            const struct spool_counter_group *group);
void counter_list_add(struct row_queue *queue, const char *name,
                      const char *description,
                      const struct spool_counter *counter);

/* Returns whether the user has requested a counter that the driver offers
 * through the API extension "id", and that no other source of values has been
 * assigned to measure. If not, the caller need not set up that extension.
 */
bool counter_list_is_wanted(const struct row_queue *queue,
                            enum spool_provider id);

/* If the user has requested the named counter of the API extension "id",
 * records that this extension will measure it. Returns the counter's index in
 * each measurement's array of values. Returns -1 if it was not requested, or if
 * something else already measures it.
 */
int counter_list_claim(struct row_queue *queue, enum spool_provider id,
                       const char *counter_name);

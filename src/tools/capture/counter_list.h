/* SPDX-License-Identifier: MIT */

/*
 * For the providers of counters that the command does not know beforehand. In a
 * trial context they list what the driver has. The command then asks for some
 * by name, and says which provider listed them.
 */

#pragma once

#include "row_queue.h"

/* After row_queue_start(). A group's counters follow it. */
void counter_list_add_group(struct row_queue *queue, const char *name,
                            const struct spool_counter_group *group);
void counter_list_add(struct row_queue *queue, const char *name,
                      const char *description,
                      const struct spool_counter *counter);

/* Whether any metric that this provider listed is wanted and free. */
bool counter_list_is_wanted(const struct row_queue *queue,
                            enum spool_provider id);

/* Takes the next such metric with this counter. Returns its index, or -1. */
int counter_list_claim(struct row_queue *queue, enum spool_provider id,
                       const char *counter_name);

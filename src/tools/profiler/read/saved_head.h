/* SPDX-License-Identifier: MIT */

/* Reads the head of a saved profile: the members of its outer JSON object that
 * are small enough to be parsed at once, such as its metrics, totals and
 * queues. saved.c reads the long arrays of frames, measurements and samples.
 */

#pragma once

#include <jansson.h>

#include "profiler/model/profile.h"

/* Returns whether `head` belongs to a profile in the format version that this
 * crocus-perf reads. If not, prints an error that names `path`.
 */
bool saved_head_check_format(const char *path, json_t *head);

/* Fills `profile` from `head`, except for its queues and stack samples. Returns
 * false if `head` is damaged.
 */
bool saved_head_read(struct profile *profile, json_t *head);

/* Adds the command queues of `api` to `profile`. `member` is the head's member
 * for that API. Returns false if it is damaged or lists no queue.
 */
bool saved_head_read_queues(struct profile *profile, const struct api *api,
                            const json_t *member);

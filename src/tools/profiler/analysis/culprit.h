/* SPDX-License-Identifier: MIT */

/* The shader, call or draw behind a frame's cause, as the .json file has it. */

#pragma once

#include "profiler/profile.h"

/* A frame's longest call of one activity. The texts are the program's bytes. */
json_t *culprit_from_call(const struct spool_culprit *call, const char *name,
                          const char *label);

/* For a frame whose cause is set. `costliest` is its costliest pass or draw,
 * with the GPU time as its cost, or NULL. Returns NULL if the cause has no
 * culprit.
 */
json_t *culprit_of_frame(const struct frame_info *info,
                         const struct row *costliest);

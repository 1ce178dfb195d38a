/* SPDX-License-Identifier: MIT */

/* The shader, call or draw behind a frame's cause, as the .json file has it. */

#pragma once

#include "suspects.h"

/* A frame's longest call of one activity. The texts are the program's bytes. */
json_t *culprit_from_call(const struct spool_culprit *call, const char *name,
                          const char *label);

/* For a frame whose cause is set. The suspect may be NULL. Returns NULL if the
 * cause has no culprit.
 */
json_t *culprit_of_frame(const struct row *frame,
                         const struct suspect *suspect);

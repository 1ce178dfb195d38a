/* SPDX-License-Identifier: MIT */

/* Rules of thumb for work groups that fit their device badly. */

#pragma once

#include "command.h"

/* What is wrong with a launch and how to mend it, or NULL. device is an item of
 * the inventory. The caller frees the text.
 */
char *work_groups_advice(const struct command *launch, const json_t *device);

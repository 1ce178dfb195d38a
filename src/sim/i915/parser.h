/* SPDX-License-Identifier: MIT */

/* The kernel's command parser, which checks every batch on Gen7. A batch that
 * uses only allowed commands and registers runs with the privilege to write
 * registers. Any other batch still runs, but without that privilege; the
 * simulator calls it "demoted".
 */

#pragma once

#include "common/sim.h"

/* Checks the commands from dw to end. Returns -EINVAL if the batch is
 * malformed. Otherwise it returns 0, and sets `demoted` to the reason why the
 * batch must run without privileges, or to "" if it keeps them.
 */
int parser_check(const uint32_t *dw, const uint32_t *end,
                 char demoted[static 64]);

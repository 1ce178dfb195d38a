/* SPDX-License-Identifier: MIT */

/* The kernel's command parser for Gen7. A batch that passes runs with the right
 * to load registers. One that asks for anything else still runs, without it.
 */

#pragma once

#include "common/sim.h"

/* Fails on a malformed batch. Otherwise `demoted` is set to the reason why the
 * batch loses its privileges, or to "".
 */
int parser_check(const uint32_t *dw, const uint32_t *end,
                 char demoted[static 64]);

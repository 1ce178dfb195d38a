/* SPDX-License-Identifier: MIT */

/* The command line's tables as JSON, from which the build makes the shells'
 * completion.
 */

#pragma once

#include "syntax.h"

/* NULL ends the subcommands. */
void syntax_print_json(const struct subcommand *top_level,
                       const struct subcommand *const *subcommands);

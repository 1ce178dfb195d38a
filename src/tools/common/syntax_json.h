/* SPDX-License-Identifier: MIT */

/*
 * Prints the descriptions of all subcommands and their options as JSON. The
 * build generates the shell completion and the man pages from that output.
 */

#pragma once

#include "syntax.h"

/* Prints the descriptions of crocus-perf's own options and of its subcommands
 * as JSON. "subcommands" is terminated by NULL.
 */
void syntax_print_json(const struct subcommand *top_level,
                       const struct subcommand *const *subcommands);

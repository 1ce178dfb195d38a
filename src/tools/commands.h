/* SPDX-License-Identifier: MIT */

/* The subcommands. Each is a main(): it parses argv with getopt_long(), answers
 * --help, and returns the exit status.
 */

#pragma once

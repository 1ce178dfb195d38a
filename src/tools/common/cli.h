/* SPDX-License-Identifier: MIT */

/* What every subcommand of crocus-perf shares: messages, exit statuses, and
 * the installation's private folder.
 */

#pragma once

#include <stdbool.h>

#define CLI_PRINTF(format_arg)                                                 \
   __attribute__((format(printf, format_arg, (format_arg) + 1)))

/* Beside EXIT_SUCCESS and EXIT_FAILURE: the command line is wrong. */
#define CLI_EXIT_USAGE 2

/* Each writes one line, "crocus-perf: ...", to stderr. */
void cli_note(const char *format, ...) CLI_PRINTF(1);
void cli_warning(const char *format, ...) CLI_PRINTF(1);

/* Returns EXIT_FAILURE. */
int cli_error(const char *format, ...) CLI_PRINTF(1);

/* Adds a pointer to --help and returns CLI_EXIT_USAGE. */
int cli_usage_error(const char *format, ...) CLI_PRINTF(1);

/* The pointer to --help alone, for when a message has named the fault. */
int cli_try_help(void);

/* Names the running subcommand, or with NULL none, in the pointer to --help. */
void cli_enter_subcommand(const char *name);

/* The absolute path of a file in <libdir>/crocus-perf/, or of the folder itself
 * for "". The caller frees it. NULL, after an error message, if it is missing.
 */
char *cli_private_path(const char *name);

/* Puts an entry first in a colon-separated environment variable. */
void cli_prepend_env(const char *variable, const char *entry);

/* Replaces this process by the command, which is looked for in PATH. If that
 * fails, writes why to the descriptor, and returns the status that a shell
 * would.
 */
int cli_become(char **command, int errors_fd);

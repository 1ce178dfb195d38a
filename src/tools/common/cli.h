/* SPDX-License-Identifier: MIT */

/*
 * The code in this folder is shared by all subcommands of crocus-perf: option
 * parsing, the choice of the GL driver, and the formatting of output. Each
 * subcommand describes its options in arrays (see syntax.h). The parser,
 * --help, the man pages and the shell completion are all made from those
 * arrays, so they cannot disagree.
 *
 * This header declares the functions that print messages, find the files that
 * are installed with crocus-perf, and start another program.
 */

#pragma once

#include <stdbool.h>

#define CLI_PRINTF(format_arg)                                                 \
   __attribute__((format(printf, format_arg, (format_arg) + 1)))

/* The exit status for a mistake on the command line. */
#define CLI_EXIT_USAGE 2

/* cli_note() and cli_warning() each write one line, "crocus-perf: ...", to
 * stderr.
 */
void cli_note(const char *format, ...) CLI_PRINTF(1);
void cli_warning(const char *format, ...) CLI_PRINTF(1);

/* Writes the line "crocus-perf: ..." to stderr, and returns EXIT_FAILURE. */
int cli_error(const char *format, ...) CLI_PRINTF(1);

/* Reports a mistake on the command line: writes the message and "Try '...
 * --help'." to stderr. Returns CLI_EXIT_USAGE, the exit status for such a
 * mistake.
 */
int cli_usage_error(const char *format, ...) CLI_PRINTF(1);

/* Writes only "Try '... --help'.", for a caller that has already printed its
 * error. Returns CLI_EXIT_USAGE.
 */
int cli_try_help(void);

/* Sets the subcommand that usage errors name in their hint, "Try 'crocus-perf
 * NAME --help'.". NULL means none.
 */
void cli_enter_subcommand(const char *name);

/* Returns the absolute path of one of the libraries or helper programs that are
 * installed in <libdir>/crocus-perf/, or of that folder itself if "name" is "".
 * The caller frees it. If the file is missing, prints an error and returns
 * NULL.
 */
char *cli_private_path(const char *name);

/* Adds an entry at the front of a colon-separated environment variable. */
void cli_prepend_env(const char *variable, const char *entry);

/* Replaces this process with the command, using execvp(). If that fails, writes
 * the reason to errors_fd and returns the exit status that a shell would give:
 * 127 if the command was not found, else 126.
 */
int cli_become(char **command, int errors_fd);

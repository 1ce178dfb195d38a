/* SPDX-License-Identifier: MIT */

/* The subcommands. Each is a main(): it parses argv with getopt_long(), answers
 * --help, and returns the exit status.
 */

#pragma once
int command_diff(int argc, char **argv);
int command_replay(int argc, char **argv);
int command_run(int argc, char **argv);

/* SPDX-License-Identifier: MIT */

/* The subcommands. Each is a main(): it parses argv with getopt_long(), answers
 * --help, and returns the exit status.
 */

#pragma once

#include <stdbool.h>

int command_diff(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_info(int argc, char **argv);
int command_list(int argc, char **argv);
int command_record(int argc, char **argv);
int command_replay(int argc, char **argv);
int command_report(int argc, char **argv);
int command_report_any(int argc, char **argv);
int command_report_profile(int argc, char **argv);
int command_run(int argc, char **argv);
int command_setup(int argc, char **argv);
int command_top(int argc, char **argv);

/* For command_report_any(), which leaves all else to command_report(). */
bool report_is_profile(const char *path);
extern const char report_profile_help[];

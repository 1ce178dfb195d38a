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

/* What `info` and `list` do where the GL driver is not ours. */
int command_info_gl(bool json);
int command_list_gl(const char *pattern, const char *set_name, bool json);

/* For command_report_any(), which leaves all else to command_report(). */
bool report_is_profile(const char *path);
extern const char report_profile_help[];

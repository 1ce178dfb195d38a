/* SPDX-License-Identifier: MIT */

/* The subcommands. Each is a main(): it parses argv with getopt_long(), answers
 * --help, and returns the exit status.
 */

#pragma once

int command_diff(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_info(int argc, char **argv);
int command_list(int argc, char **argv);
int command_record(int argc, char **argv);
int command_replay(int argc, char **argv);
int command_report(int argc, char **argv);
int command_run(int argc, char **argv);
int command_setup(int argc, char **argv);
int command_top(int argc, char **argv);

/* SPDX-License-Identifier: MIT */

/* Declares the subcommands, and the functions through which one subcommand
 * hands over to code in another folder.
 */

#pragma once

#include "syntax.h"

extern const struct subcommand compare_command;
extern const struct subcommand diff_command;
extern const struct subcommand doctor_command;
extern const struct subcommand exec_command;
extern const struct subcommand info_command;
extern const struct subcommand list_command;
extern const struct subcommand record_command;
extern const struct subcommand replay_command;
extern const struct subcommand report_command;
extern const struct subcommand run_command;
extern const struct subcommand setup_command;
extern const struct subcommand top_command;

/* These implement `crocus-perf info` and `crocus-perf list` for a GL driver
 * other than this project's patched Mesa, by asking that driver which counters
 * it has.
 */
int command_info_gl(bool json);
int command_list_gl(const char *pattern, const char *set_name, bool json);

/* Implements `crocus-perf list` when it is given several counters, with any
 * driver. A GPU can measure only some counters together, so this shows how many
 * times ("passes") an apitrace file of a program must be replayed to measure
 * them all.
 */
int command_list_passes(const GPtrArray *names, bool json);

/* `crocus-perf report` has separate options and code for recordings (the files
 * of `crocus-perf record`) and for profiles (the files of `run` and `replay`).
 */
extern const struct option_spec report_recording_options[];
extern const struct option_spec report_profile_options[];
int command_report_recording(int argc, char **argv);
int command_report_profile(int argc, char **argv);
bool report_is_profile(const char *path);

/* SPDX-License-Identifier: MIT */

/* The subcommands. */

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

/* What `info` and `list` do where the GL driver is not ours. */
int command_info_gl(bool json);
int command_list_gl(const char *pattern, const char *set_name, bool json);

/* What `list` does with several counters, on either kind of driver. */
int command_list_passes(const GPtrArray *names, bool json);

/* The two halves of `report`. */
extern const struct option_spec report_recording_options[];
extern const struct option_spec report_profile_options[];
int command_report_recording(int argc, char **argv);
int command_report_profile(int argc, char **argv);
bool report_is_profile(const char *path);

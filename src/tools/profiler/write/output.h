/* SPDX-License-Identifier: MIT */

/* The result files. The extension of each picks its writer. */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

/* Before the run, so that it is not in vain. Returns an exit status, after a
 * message if the extension is unknown or the file cannot be written.
 */
int output_check(const char *path);

/* Leaves an older file alone unless the new one is complete, and keeps its
 * mode.
 */
bool output_write(const char *path, const struct analysis *analysis);

/* The same two steps, for a file whose writer the caller chooses. */
typedef void file_writer(FILE *file, const void *data);
int output_check_place(const char *path);
bool output_write_with(const char *path, file_writer *writer, const void *data);

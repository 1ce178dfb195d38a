/* SPDX-License-Identifier: MIT */

/* This folder writes an analysed profile in each output format: the summary for
 * a terminal, .csv, .json, .trace.json, .html and .folded. There is one writer
 * for each format (see writers.h), and it serves all APIs. Writers do not judge
 * the data themselves, so every format gives the same conclusions. They stream
 * the measurements, because there can be millions.
 *
 * This header picks the writer by a file's extension, and replaces files in
 * such a way that a failure never destroys an earlier result.
 */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

/* Checks that the extension is known and that the file can be written. Call it
 * before the run, so that a long run is not wasted. Returns an exit status, and
 * prints an error unless that is EXIT_SUCCESS.
 */
int output_check(const char *path);

/* Writes the file. An existing file is replaced only when the new one is
 * complete, and its permissions are kept. On failure, prints an error and
 * returns false.
 */
bool output_write(const char *path, const struct analysis *analysis);

/* output_check_place() checks that a file can be written, and returns an exit
 * status. output_write_with() writes it through "writer", and replaces an
 * existing file only when the new one is complete. Both accept any extension,
 * and print an error on failure.
 */
typedef void file_writer(FILE *file, const void *data);
int output_check_place(const char *path);
bool output_write_with(const char *path, file_writer *writer, const void *data);

/* SPDX-License-Identifier: MIT */

/* One writer for each format, in the file of its name. */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

typedef void output_writer(FILE *file, const struct analysis *analysis);

output_writer write_csv, write_folded, write_html, write_json, write_summary,
   write_trace;

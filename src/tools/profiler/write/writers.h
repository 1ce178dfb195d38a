/* SPDX-License-Identifier: MIT */

/* The writer of each output format. write_csv() is in csv.c, and so on. */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

typedef void output_writer(FILE *file, const struct analysis *analysis);

output_writer write_csv, write_folded, write_html, write_json, write_summary,
   write_trace;

/* SPDX-License-Identifier: MIT */

#pragma once

/* The processes that have an i915 perf stream open, as far as the proc file
 * system at that path shows them to us: "name (pid 12), name (pid 34)". The
 * caller frees it.
 */
char *find_stream_holders(const char *proc_path);

/* SPDX-License-Identifier: MIT */

#pragma once

/* Returns a list of the processes that have an i915 perf stream open, in the
 * form "name (pid 12), name (pid 34)", or "" if it finds none. It searches the
 * proc file system mounted at proc_path, and misses processes whose descriptors
 * this user may not read. The caller frees the string.
 */
char *find_stream_holders(const char *proc_path);

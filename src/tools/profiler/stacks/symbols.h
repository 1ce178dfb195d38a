/* SPDX-License-Identifier: MIT */

/*
 * Finds the function at an address of one executable or library, from its
 * symbols and its debug information, which may be in a separate file.
 *
 * libdw looks up each address with a linear search, which takes minutes for a
 * game. So this file sorts the symbols and the functions' ranges first.
 */

#pragma once

#include "binary.h"
#include "profiler/model/stacks.h"

/* Without `wants_debug_info`, lookups give no files, lines or inlined
 * functions.
 */
struct symbols *symbols_open(const struct binary *binary,
                             bool wants_debug_info);
void symbols_close(struct symbols *symbols);

/* Returns the ELF build id in hexadecimal, or NULL if the file has none. */
const char *symbols_build_id(const struct symbols *symbols);

/* Appends to `functions` a struct function for the function that contains the
 * address, and then one for each function inlined at that address, outermost
 * first. The first one's name is NULL if it is unknown. The caller must set
 * each one's `module`.
 */
void symbols_find(struct symbols *symbols, uint64_t address, GArray *functions);

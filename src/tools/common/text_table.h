/* SPDX-License-Identifier: MIT */

/*
 * A table of strings that is printed with each column as wide as its longest
 * cell.
 */

#pragma once

#include <glib.h>

typedef GPtrArray text_table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_table, g_ptr_array_unref)

text_table *text_table_new(void);

/* Adds a line, by copying a NULL-terminated array of cells. The first line has
 * the headings, and all other lines must have the same number of cells.
 */
void text_table_add(text_table *table, const char *const *cells);

/* Prints the table with its columns aligned. A caller can hide any column but
 * the last by giving it the heading "".
 */
void text_table_print(const text_table *table);

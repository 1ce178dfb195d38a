/* SPDX-License-Identifier: MIT */

/* Lines of texts, printed in columns that are as wide as they need to be. */

#pragma once

#include <glib.h>

typedef GPtrArray text_table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_table, g_ptr_array_unref)

text_table *text_table_new(void);

/* Copies the cells, which NULL ends. Every line has as many as the first, which
 * holds the headings.
 */
void text_table_add(text_table *table, const char *const *cells);

/* Leaves out each column whose heading is empty. */
void text_table_print(const text_table *table);

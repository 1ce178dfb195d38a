/* SPDX-License-Identifier: MIT */

#include "text_table.h"

#include <stdio.h>
#include <string.h>

text_table *
text_table_new(void)
{
   return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void
text_table_add(text_table *table, const char *const *cells)
{
   g_ptr_array_add(table, g_strdupv((char **)cells));
}

void
text_table_print(const text_table *table)
{
   char **headings = table->pdata[0];
   const unsigned count = g_strv_length(headings);
   int *widths = g_new0(int, count);
   for (unsigned line = 0; line < table->len; line++) {
      char **cells = table->pdata[line];
      for (unsigned i = 0; i < count; i++)
         widths[i] = MAX(widths[i], (int)strlen(cells[i]));
   }

   for (unsigned line = 0; line < table->len; line++) {
      char **cells = table->pdata[line];
      for (unsigned i = 0; i + 1 < count; i++) {
         if (headings[i][0])
            printf("%-*s  ", widths[i], cells[i]);
      }
      puts(cells[count - 1]);
   }
   g_free(widths);
}

/* SPDX-License-Identifier: MIT */

#include "pool.h"

#include <string.h>

#include "common/format.h"

const char *
text_keep(const char *bytes)
{
   static GHashTable *texts;
   if (!bytes[0])
      return "";
   if (!texts)
      texts = g_hash_table_new(g_str_hash, g_str_equal);

   char *text = g_hash_table_lookup(texts, bytes);
   if (!text) {
      text = g_utf8_make_valid(bytes, -1);
      g_hash_table_insert(texts, strcmp(text, bytes) ? g_strdup(bytes) : text,
                          text);
   }
   return text;
}

const char *
text_printf(const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   va_end(arguments);
   return text_keep(text);
}

const char *
text_printable(const char *text)
{
   g_autofree char *printable = format_printable(text_keep(text));
   return text_keep(printable);
}

int
name_index(const char *const *names, const char *name)
{
   for (int i = 0; name && names[i]; i++) {
      if (strcmp(names[i], name) == 0)
         return i;
   }
   return NONE;
}

GPtrArray *
pool_new(void)
{
   return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *
list_new(GPtrArray *pool, GDestroyNotify free_item)
{
   GPtrArray *list = g_ptr_array_new_with_free_func(free_item);
   g_ptr_array_add(pool, list);
   return list;
}

void *
list_add_copy(GPtrArray *list, const void *item, size_t size_B)
{
   void *copy = g_memdup2(item, size_B);
   g_ptr_array_add(list, copy);
   return copy;
}

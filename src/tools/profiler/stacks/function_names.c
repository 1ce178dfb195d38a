/* SPDX-License-Identifier: MIT */

#include "function_names.h"

#include <stdlib.h>
#include <string.h>

#include "profiler/model/pool.h"

/* This function is in libstdc++, whose header cannot be included from C. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size_B,
                     int *status);

/* Cuts the parameter list off a demangled C++ name. The list is the last pair
 * of parentheses, if only qualifiers such as `const` follow it.
 */
static void
drop_parameters(char *name)
{
   char *last = strrchr(name, ')');
   if (!last || strpbrk(last, ":>}"))
      return;
   int depth = 0;
   for (char *at = last; at > name; at--) {
      depth += (*at == ')') - (*at == '(');
      if (!depth) {
         *at = '\0';
         return;
      }
   }
}

/* Skips the return type of a demangled C++ name, which only a template function
 * has. The type ends at the last space outside brackets, not counting spaces in
 * an operator's name.
 */
static const char *
skip_return_type(const char *name)
{
   const char *start = name;
   int depth = 0;
   if (!g_str_has_suffix(name, ">"))
      return name;
   for (const char *at = name; *at; at++) {
      if (!depth && g_str_has_prefix(at, "operator") &&
          (at == name || at[-1] == ':' || at[-1] == ' '))
         break;
      depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
      if (!depth && *at == ' ' && !g_str_has_prefix(at, " const::"))
         start = at + 1;
   }
   return start;
}

const char *
function_name_of(const char *symbol)
{
   static const char *const clones[] = {".cold",       ".part.",     ".isra.",
                                        ".constprop.", ".lto_priv.", ".llvm.",
                                        ".localalias", "@",          NULL};
   g_autofree char *bare = g_strdup(symbol);
   for (const char *const *clone = clones; *clone; clone++) {
      char *suffix = strstr(bare, *clone);
      if (suffix && suffix != bare)
         *suffix = '\0';
   }

   char *demangled = g_str_has_prefix(bare, "_Z")
                        ? __cxa_demangle(bare, NULL, NULL, &(int){0})
                        : NULL;
   if (!demangled)
      return text_keep(bare);
   char *clone = strstr(demangled, " [clone ");
   if (clone)
      *clone = '\0';
   drop_parameters(demangled);
   const char *name = text_keep(skip_return_type(demangled));
   free(demangled);
   return name;
}

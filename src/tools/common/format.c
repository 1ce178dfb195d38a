/* SPDX-License-Identifier: MIT */

#include "format.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static struct short_text
scale(double value, const char *const *suffixes)
{
   struct short_text result = {"-"};
   if (isnan(value))
      return result;

   for (; fabs(value) >= 999.5 && suffixes[1]; suffixes++)
      value /= 1000;

   /* If the value is below 0.1 and will be printed with a suffix such as " ns"
    * or "%", round it to three decimals. Do not round a value without a suffix,
    * such as a ratio of two counters: it can be tiny, and must not be shown as
    * 0.
    */
   if (fabs(value) < 0.1 && **suffixes)
      value = round(value * 1000) / 1000;
   snprintf(result.text, sizeof(result.text),
            fabs(value) < 999.5 || fabs(value) >= 1e9 ? "%.3g%s" : "%.0f%s",
            value, *suffixes);
   return result;
}

struct short_text
format_count(double value)
{
   return scale(value, (const char *const[]){"", " k", " M", " G", " T", NULL});
}

struct short_text
format_value(double value, const char *unit)
{
   static const struct {
      const char *unit;
      const char *suffixes[5];
   } scales[] = {
      {"ns", {" ns", " us", " ms", " s"}},
      {"us", {" us", " ms", " s"}},
      {"bytes", {" B", " kB", " MB", " GB"}},
      {"hz", {" Hz", " kHz", " MHz", " GHz"}},
      {"percent", {"%"}},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(scales); i++) {
      if (strcmp(unit, scales[i].unit) == 0)
         return scale(value, scales[i].suffixes);
   }
   return format_count(value);
}

struct short_text
format_plural(uint64_t count, const char *singular, const char *plural)
{
   struct short_text result;
   snprintf(result.text, sizeof(result.text), "%" PRIu64 " %s", count,
            count == 1 ? singular : plural);
   return result;
}

char *
format_printable(const char *text)
{
   GString *result = g_string_new(NULL);
   for (; *text; text = g_utf8_next_char(text)) {
      const gunichar character = g_utf8_get_char(text);
      g_string_append_unichar(result,
                              g_unichar_iscntrl(character) ? ' ' : character);
   }
   return g_string_free(result, false);
}

char *
format_name_key(const char *name)
{
   char *key = g_ascii_strdown(name, -1), *end = key;
   for (const char *at = key; *at; at++) {
      if (*at != ' ')
         *end++ = *at;
   }
   *end = '\0';
   return key;
}

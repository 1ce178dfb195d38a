/* SPDX-License-Identifier: MIT */

#include "json_scanner.h"

#include <glib.h>
#include <sys/mman.h>

/* The pages of a mapped file are released once they have been read, to keep
 * memory use low. That is done in steps of this size, which is a multiple of
 * any page size.
 */
#define RESIDENT_B (4 << 20)

static void
release_pages(struct scanner *scanner)
{
   if (scanner->resident && scanner->at - scanner->resident > RESIDENT_B) {
      madvise((void *)scanner->resident, RESIDENT_B, MADV_DONTNEED);
      scanner->resident += RESIDENT_B;
   }
}

bool
scanner_take(struct scanner *scanner, char wanted)
{
   while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
      scanner->at++;
   const bool found = scanner->at < scanner->end && *scanner->at == wanted;
   scanner->at += found;
   return found;
}

json_t *
scanner_take_value(struct scanner *scanner)
{
   json_error_t error;
   json_t *value = json_loadb(
      scanner->at, scanner->end - scanner->at,
      JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
   scanner->at += MAX(error.position, 0);
   release_pages(scanner);
   return value;
}

/* Skips a JSON array by counting "[" and "]", which is about ten times as fast
 * as parsing it.
 */
bool
scanner_skip_list(struct scanner *scanner)
{
   size_t depth = scanner_take(scanner, '[');
   if (!depth)
      return false;

   for (bool in_text = false; depth && scanner->at < scanner->end;) {
      const char byte = *scanner->at++;
      if (byte == '"')
         in_text = !in_text;
      else if (in_text)
         scanner->at += byte == '\\' && scanner->at < scanner->end;
      else if (byte == '}')
         release_pages(scanner);
      else
         depth += (byte == '[') - (byte == ']');
   }
   return !depth;
}

json_t *
scanner_take_item(struct scanner *scanner, bool *is_damaged)
{
   const bool is_first = scanner_take(scanner, '[');
   if (scanner_take(scanner, ']'))
      return NULL;

   json_t *item = is_first || scanner_take(scanner, ',')
                     ? scanner_take_value(scanner)
                     : NULL;
   *is_damaged |= !item;
   return item;
}

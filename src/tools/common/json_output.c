/* SPDX-License-Identifier: MIT */

#include "json_output.h"

static void
dump(json_t *value, size_t flags)
{
   json_dumpf(value, stdout, flags);
   putchar('\n');
   json_decref(value);
}

void
print_json(json_t *value)
{
   dump(value, JSON_INDENT(2));
}

void
print_json_line(json_t *value)
{
   dump(value, 0);
}

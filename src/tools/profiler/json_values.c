/* SPDX-License-Identifier: MIT */

#include "json_values.h"

#include <glib.h>
#include <math.h>

json_t *
json_from_value(double value)
{
   if (!isfinite(value))
      return json_null();
   return value == floor(value) && fabs(value) < 0x1p63
             ? json_integer((json_int_t)value)
             : json_real(value);
}

json_t *
json_from_index(bool applies, uint64_t index)
{
   return applies ? json_integer((json_int_t)index) : json_null();
}

json_t *
json_from_text(const char *bytes)
{
   g_autofree char *text = g_utf8_make_valid(bytes, -1);
   return json_string(text);
}

json_t *
json_from_named(const char *const *names, const double *values, unsigned count)
{
   json_t *object = json_object();
   for (unsigned i = 0; i < count; i++)
      json_object_set_new(object, names[i], json_from_value(values[i]));
   return object;
}

double
member_number(const json_t *object, const char *name)
{
   const json_t *value = json_object_get(object, name);
   return json_is_number(value) ? json_number_value(value) : NAN;
}

uint64_t
member_index(const json_t *object, const char *name, uint64_t absent)
{
   const double number = member_number(object, name);
   return number >= 0 && number < 0x1p63 ? (uint64_t)number : absent;
}

const char *
member_text(const json_t *object, const char *name)
{
   const char *text = json_string_value(json_object_get(object, name));
   return text ? text : "";
}

void
json_put(FILE *file, json_t *value)
{
   json_dumpf(value, file,
              JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
   json_decref(value);
}

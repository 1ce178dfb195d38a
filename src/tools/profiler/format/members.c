/* SPDX-License-Identifier: MIT */

#include "members.h"

#include <inttypes.h>

/* The recursion in this file is bounded: it goes only as deep as the structs
 * that are being converted are nested.
 */
/* NOLINTBEGIN(misc-no-recursion) */

#define AT(type) (*(type *)field)

json_t *
json_from_value(double value)
{
   if (!isfinite(value))
      return json_null();
   return value == floor(value) && fabs(value) < 0x1p63
             ? json_integer((json_int_t)value)
             : json_real(value);
}

struct cell
member_cell(const struct member *member, const void *from)
{
   const void *field = (const char *)from + member->offset_B;
   struct cell cell = {NULL, NAN};
   if (member->type == MEMBER_INDEX && AT(int64_t) != NONE)
      cell.number = (double)AT(int64_t);
   else if (member->type == MEMBER_NUMBER)
      cell.number = AT(double);
   else if (member->type == MEMBER_CHOICE && !member->names)
      cell.number = AT(int);
   else if (member->type == MEMBER_CHOICE && AT(int) != NONE)
      cell.text = member->names[AT(int)];
   else if (member->type == MEMBER_TEXT)
      cell.text = AT(char *) || member->if_missing ? AT(char *) : "";
   else if (member->type == MEMBER_KEY && AT(uint64_t))
      cell.text = text_printf("%016" PRIx64, AT(uint64_t));
   else if (member->type == MEMBER_SIZES && AT(struct sizes).count)
      cell.text = sizes_text(field, 'x');
   return cell;
}

json_t *
list_write(const struct member *members, const GPtrArray *list)
{
   json_t *array = json_array();
   for (unsigned i = 0; list && i < list->len; i++)
      json_array_append_new(
         array, members ? members_write(NULL, members, list->pdata[i])
                        : json_string(list->pdata[i]));
   return array;
}

/* Converts one member of the struct to JSON. A missing value becomes null. */
static json_t *
write_member(const struct member *member, const void *from)
{
   const void *field = (const char *)from + member->offset_B;
   const struct cell cell = member_cell(member, from);
   json_t *value;

   switch (member->type) {
   case MEMBER_BOOL:
      return json_boolean(AT(bool));
   case MEMBER_FLAG:
      return AT(int) == NONE ? json_null() : json_boolean(AT(int));
   case MEMBER_BITS:
      value = json_array();
      for (unsigned i = 0; member->names[i]; i++) {
         if (AT(uint32_t) & 1u << i && member->names[i][0])
            json_array_append_new(value, json_string(member->names[i]));
      }
      return value;
   case MEMBER_LINES: {
      g_auto(GStrv) lines = g_strsplit(AT(char *) ?: "", "\n", -1);
      value = json_array();
      for (char **line = lines; *line; line++)
         json_array_append_new(value, json_string(*line));
      return value;
   }
   case MEMBER_SIZES:
      value = cell.text ? json_array() : json_null();
      for (unsigned i = 0; i < AT(struct sizes).count; i++)
         json_array_append_new(value, json_integer(AT(struct sizes).of[i]));
      return value;
   case MEMBER_NAMED:
      if (member->if_missing && isnan(AT(double)))
         return json_null();
      value = json_object();
      for (unsigned i = 0; member->names[i]; i++)
         json_object_set_new(value, member->names[i],
                             json_from_value(((const double *)field)[i]));
      return value;
   case MEMBER_OBJECT: {
      json_auto_t *first = write_member(member->members, field);
      return json_is_null(first) ? json_null()
                                 : members_write(NULL, member->members, field);
   }
   case MEMBER_LIST:
      return list_write(member->members, AT(GPtrArray *));
   default:
      return cell.text ? json_string(cell.text) : json_from_value(cell.number);
   }
}

json_t *
members_write(json_t *object, const struct member *members, const void *from)
{
   object = object ? object : json_object();
   for (const struct member *member = members; member->name; member++) {
      json_t *value = write_member(member, from);
      if (json_is_null(value) && member->if_missing == AS_FALSE)
         value = json_false();
      if (!json_is_null(value) || member->if_missing != LEFT_OUT)
         json_object_set_new(object, member->name, value);
   }
   return object;
}

static double
number_in(const json_t *value)
{
   return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Returns the value as an integer, or NONE if it is not a number or is below
 * "least". Reals are accepted, because another tool may have rewritten 3 as
 * 3.0.
 */
static int64_t
integer_in(const json_t *value, double least)
{
   const double number = number_in(value);
   return number >= least && number < 0x1p62 ? (int64_t)number : NONE;
}

static GPtrArray *
read_list(const struct member *member, const json_t *array, GPtrArray *pool)
{
   GPtrArray *list = list_new(pool, member->members ? g_free : NULL);
   for (size_t i = 0; i < json_array_size(array); i++) {
      const json_t *item = json_array_get(array, i);
      if (member->members) {
         g_ptr_array_add(list, g_malloc0(member->item_B));
         members_read(item, member->members, list->pdata[i], pool);
      } else if (json_is_string(item)) {
         list_add_text(list, "%s", json_string_value(item));
      }
   }
   return list;
}

static const char *
read_lines(const json_t *array)
{
   g_autoptr(GString) lines = g_string_new(NULL);
   for (size_t i = 0; i < json_array_size(array); i++)
      g_string_append_printf(lines, "%s%s", i ? "\n" : "",
                             json_string_value(json_array_get(array, i)) ?: "");
   return lines->len ? text_keep(lines->str) : NULL;
}

static void
read_member(const struct member *member, const json_t *value, void *field,
            GPtrArray *pool)
{
   const char *text = json_string_value(value);
   const size_t size = json_array_size(value);

   switch (member->type) {
   case MEMBER_INDEX:
      AT(int64_t) = integer_in(value, 0);
      break;
   case MEMBER_NUMBER:
      AT(double) = number_in(value);
      break;
   case MEMBER_BOOL:
      AT(bool) = json_is_true(value);
      break;
   case MEMBER_FLAG:
      AT(int) = json_is_boolean(value) ? json_is_true(value) : NONE;
      break;
   case MEMBER_CHOICE:
      AT(int) = member->names ? name_index(member->names, text)
                              : (int)CLAMP(integer_in(value, 0), 0, INT_MAX);
      break;
   case MEMBER_BITS:
      AT(uint32_t) = 0;
      for (size_t i = 0; i < size; i++) {
         const int bit = name_index(
            member->names, json_string_value(json_array_get(value, i)));
         AT(uint32_t) |= bit == NONE ? 0 : 1u << bit;
      }
      break;
   case MEMBER_TEXT:
      AT(const char *) = text                 ? text_keep(text)
                         : member->if_missing ? NULL
                                              : "";
      break;
   case MEMBER_LINES:
      AT(const char *) = read_lines(value);
      break;
   case MEMBER_KEY:
      AT(uint64_t) = text ? g_ascii_strtoull(text, NULL, 16) : 0;
      break;
   case MEMBER_SIZES:
      AT(struct sizes) = (struct sizes){.count = MIN(size, 4)};
      for (unsigned i = 0; i < AT(struct sizes).count; i++)
         AT(struct sizes).of[i] =
            integer_in(json_array_get(value, i), INT32_MIN);
      break;
   case MEMBER_NAMED:
      for (unsigned i = 0; member->names[i]; i++)
         ((double *)field)[i] =
            number_in(json_object_get(value, member->names[i]));
      break;
   case MEMBER_OBJECT:
      members_read(value, member->members, field, pool);
      break;
   case MEMBER_LIST:
      AT(GPtrArray *) = read_list(member, value, pool);
      break;
   }
}

void
members_read(const json_t *object, const struct member *members, void *into,
             GPtrArray *pool)
{
   for (const struct member *member = members; member->name; member++)
      read_member(member, json_object_get(object, member->name),
                  (char *)into + member->offset_B, pool);
}

/* NOLINTEND(misc-no-recursion) */

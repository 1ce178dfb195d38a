/* SPDX-License-Identifier: MIT */

#include "derived.h"

#include <stdio.h>
#include <string.h>

#include "common/cli.h"
#include "common/format.h"

#define MAX_NAME_LENGTH 64

/* An error message about a user's NAME=EXPRESSION quotes this many characters
 * of it on each side of the mistake.
 */
#define CONTEXT_LENGTH 60

static void
report_mistake(const char *definition, struct expression_mistake mistake)
{
   const long at = g_utf8_pointer_to_offset(definition, mistake.place);
   const long first = MAX(at - CONTEXT_LENGTH, 0);
   const long end = MIN(at + CONTEXT_LENGTH, g_utf8_strlen(definition, -1));
   g_autofree char *excerpt = g_utf8_substring(definition, first, end);

   cli_error("-c: at column %ld of a derived counter: %s", at + 1,
             mistake.cause);
   fprintf(stderr, "  %s\n  %*s^\n", excerpt, (int)(at - first), "");
}

/* Checks the NAME of a definition NAME=EXPRESSION. The result's "cause" is NULL
 * if the name is valid and not in use.
 */
static struct expression_mistake
check_name(const char *definition, const char *name,
           const struct derived_scope *scope)
{
   const size_t length = expression_name_length(name);
   const char *cause = NULL;
   if (!name[0])
      cause = "a name must come before the '='";
   else if (name[length])
      cause =
         "a name has only letters, digits and '_', and starts with no digit";
   else if (length > MAX_NAME_LENGTH)
      cause = "a name has at most " G_STRINGIFY(MAX_NAME_LENGTH) " characters";
   if (cause)
      return (struct expression_mistake){
         definition + MIN(length, MAX_NAME_LENGTH), g_strdup(cause)};

   const char *conflict = scope->refuse_name(name, scope->data);
   return (struct expression_mistake){
      definition,
      conflict ? g_strdup_printf("the name '%s' is taken: %s", name, conflict)
               : NULL,
   };
}

struct metric *
derived_define(const char *entry, const struct derived_scope *scope)
{
   g_autofree char *valid = g_utf8_make_valid(entry, -1);
   g_autofree char *definition = format_printable(valid);
   const char *equals = strchr(definition, '=');
   g_autofree char *name =
      g_strchomp(g_strndup(definition, equals - definition));
   if (strlen(equals + 1) > EXPRESSION_MAX_B) {
      cli_error(
         "-c: the expression of '%.*s' is too long: the limit is %d bytes",
         MAX_NAME_LENGTH, name, EXPRESSION_MAX_B);
      return NULL;
   }

   struct expression_mistake mistake = check_name(definition, name, scope);
   GPtrArray *words = mistake.cause
                         ? NULL
                         : expression_translate(equals + 1, scope->resolve,
                                                scope->data, &mistake);
   if (!words) {
      report_mistake(definition, mistake);
      g_free(mistake.cause);
      return NULL;
   }

   struct metric *metric = g_new(struct metric, 1);
   *metric = (struct metric){
      .symbol = text_keep(name),
      .name = text_keep(name),
      .unit = text_keep("number"),
      .group = text_keep("Derived Counters"),
      .is_expected = true,
      .expression = text_keep(g_strstrip((char *)equals + 1)),
      .words = words,
   };
   metric->description = text_printf("Defined as %s.", metric->expression);
   return metric;
}

GPtrArray *
derived_operands(const struct metric *derived, const GPtrArray *columns)
{
   GPtrArray *operands = g_ptr_array_new();
   for (unsigned i = 0; derived->words && i < derived->words->len; i++) {
      const char *word = derived->words->pdata[i];
      const int column =
         word[0] == OPERAND_MARK ? metrics_find(columns, word + 1) : NONE;
      if (column != NONE &&
          !g_ptr_array_find(operands, columns->pdata[column], NULL))
         g_ptr_array_add(operands, columns->pdata[column]);
   }
   return operands;
}

void
derived_drop_unread_operands(GPtrArray *columns)
{
   g_autoptr(GPtrArray) read = g_ptr_array_new();
   for (unsigned column = 0; column < columns->len; column++)
      g_ptr_array_extend_and_steal(
         read, derived_operands(metric_at(columns, column), columns));

   for (unsigned column = columns->len; column-- > 0;) {
      if (metric_at(columns, column)->is_hidden &&
          !g_ptr_array_find(read, columns->pdata[column], NULL))
         g_ptr_array_remove_index(columns, column);
   }
}

/* SPDX-License-Identifier: MIT */

#include "syntax_json.h"

#include "driver.h"
#include "json_output.h"

static const char *const kind_names[] = {
   [VALUE_NOTHING] = "nothing",       [VALUE_FILE] = "file",
   [VALUE_CHOICE] = "choice",         [VALUE_DEVICE] = "device",
   [VALUE_COUNTERS] = "counters",     [VALUE_SET] = "set",
   [VALUE_SUBCOMMAND] = "subcommand", [VALUE_PROGRAM] = "program",
};

static json_t *
describe_words(const char *const *words)
{
   json_t *list = json_array();
   for (; words && *words; words++)
      json_array_append_new(list, json_string(*words));
   return list;
}

static json_t *
describe_option(const struct option_spec *option)
{
   const char letter[] = {(char)option->key, '\0'};
   return json_pack("{ss ss? ss? ss ss so}", "name", option->name, "letter",
                    option->is_letter ? letter : NULL, "value", option->value,
                    "help", option->help, "kind", kind_names[option->kind],
                    "choices", describe_words(option->choices));
}

static json_t *
describe_command(const struct subcommand *command)
{
   g_autoptr(GPtrArray) options = syntax_options_of(command);
   json_t *list = json_array();
   for (unsigned i = 0; i < options->len; i++) {
      const struct option_spec *option = options->pdata[i];
      if (option->help)
         json_array_append_new(list, describe_option(option));
   }
   return json_pack("{ss? ss ss? ss so}", "name", command->name, "usage",
                    command->usage, "summary", command->summary, "operands",
                    kind_names[command->operands], "options", list);
}

void
syntax_print_json(const struct subcommand *top_level,
                  const struct subcommand *const *subcommands)
{
   json_t *list = json_array();
   for (; *subcommands; subcommands++)
      json_array_append_new(list, describe_command(*subcommands));

   g_auto(GStrv) devices = driver_simulated_devices();
   print_json(json_pack("{so so so}", "top_level", describe_command(top_level),
                        "subcommands", list, "devices",
                        describe_words((const char *const *)devices)));
}

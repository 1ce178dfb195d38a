/* SPDX-License-Identifier: MIT */

#include "syntax.h"

#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "driver.h"
#include "nearest.h"

#define HELP_WIDTH      80
#define MAX_HELP_COLUMN 27

const struct option_spec driver_option[] = {
   {"driver", KEY_DRIVER, "DRIVER",
    "system, or our crocus or iris (default: one that has our counters)",
    .kind = VALUE_CHOICE, .choices = driver_choices},
   {0},
};

const struct option_spec json_option[] = {
   {"json", 'j', .help = "print JSON"},
   {0},
};

static const struct option_spec universal_options[] = {
   {"simulate", KEY_SIMULATE, "DEVICE",
    "use a simulated GPU instead of the machine's", .kind = VALUE_DEVICE},
   {"help", KEY_HELP, .help = "show this help", .is_letter = true},
   {0},
};

static const struct subcommand *entered;

static gboolean
have_same_name(const void *a, const void *b)
{
   return g_str_equal(((const struct option_spec *)a)->name,
                      ((const struct option_spec *)b)->name);
}

static void
add_table(GPtrArray *options, const struct option_spec *table)
{
   for (; table && table->name; table++) {
      if (!g_ptr_array_find_with_equal_func(options, table, have_same_name,
                                            NULL))
         g_ptr_array_add(options, (void *)table);
   }
}

GPtrArray *
syntax_options_of(const struct subcommand *command)
{
   GPtrArray *options = g_ptr_array_new();
   for (unsigned i = 0; i < MAX_OPTION_TABLES; i++)
      add_table(options, command->options[i]);
   add_table(options, universal_options);
   return options;
}

/* Returns the text that --help shows to the left of an option's description,
 * such as "-o, --output FILE" with its indentation. The caller frees it.
 */
static char *
heading_of(const struct option_spec *option)
{
   const char letter[] = {'-', (char)option->key, ',', '\0'};
   return g_strdup_printf("  %3s --%s%s%s", option->is_letter ? letter : "",
                          option->name, option->value ? " " : "",
                          option->value ? option->value : "");
}

static void
print_option(const struct option_spec *option, int column)
{
   g_autofree char *heading = heading_of(option);
   g_auto(GStrv) words = g_strsplit(option->help, " ", -1);
   int used = printf("%s", heading);
   for (char **word = words; *word; word++) {
      if (word == words ? used + 2 > column
                        : used + 1 + (int)strlen(*word) > HELP_WIDTH) {
         putchar('\n');
         used = 0;
      }
      used += printf("%*s%s", MAX(column - used, 1), "", *word);
   }
   putchar('\n');
}

void
syntax_print_options(const struct subcommand *command)
{
   g_autoptr(GPtrArray) options = syntax_options_of(command);
   int column = 0;
   for (unsigned i = 0; i < options->len; i++) {
      g_autofree char *heading = heading_of(options->pdata[i]);
      column = MAX(column, (int)strlen(heading) + 2);
   }

   puts("\nOptions:");
   for (unsigned i = 0; i < options->len; i++) {
      const struct option_spec *option = options->pdata[i];
      if (option->help)
         print_option(option, MIN(column, MAX_HELP_COLUMN));
   }
}

/* Calls getopt_long() with the options of the subcommand that was passed to
 * syntax_enter(). It prints no errors, and returns ':' for a missing value.
 * With keeps_order, arguments that are not options are returned in their place,
 * and are not moved to the end of argv.
 */
static int
next_key(int argc, char **argv, bool keeps_order)
{
   const bool ends_at_operand =
      entered->operands == VALUE_PROGRAM || !entered->name;
   g_autoptr(GString) letters = g_string_new(ends_at_operand ? "+:"
                                             : keeps_order   ? "-:"
                                                             : ":");
   g_autoptr(GPtrArray) options = syntax_options_of(entered);
   struct option *table = g_new0(struct option, options->len + 1);
   for (unsigned i = 0; i < options->len; i++) {
      const struct option_spec *option = options->pdata[i];
      table[i] = (struct option){
         option->name, option->value ? required_argument : no_argument, NULL,
         option->key};
      if (option->is_letter)
         g_string_append_printf(letters, "%c%s", option->key,
                                option->value ? ":" : "");
   }

   const int key = getopt_long(argc, argv, letters->str, table, NULL);
   g_free(table);
   return key;
}

static void
refuse_option(const char *word, bool lacks_value)
{
   g_autofree char *typed = g_strndup(word, strcspn(word, "="));
   g_autoptr(GPtrArray) options = syntax_options_of(entered);
   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   const bool is_long = g_str_has_prefix(word, "--");

   for (unsigned i = 0; i < options->len; i++) {
      const struct option_spec *option = options->pdata[i];
      if (option->key == optopt && lacks_value) {
         cli_usage_error("--%s needs a value: %s", option->name, option->value);
         return;
      }
      if (option->key == optopt && is_long) {
         cli_usage_error("--%s takes no value", option->name);
         return;
      }
      if (option->help)
         g_ptr_array_add(names, g_strconcat("--", option->name, NULL));
   }

   g_autofree char *hint = nearest_hint(typed, names);
   cli_usage_error("unknown option '%s'%s", typed, hint);
}

bool
syntax_enter(const struct subcommand *command, int argc, char **argv,
             struct common_options *common)
{
   entered = command;
   optind = 0; /* Makes getopt_long() start afresh. */

   /* Keep getopt_long() from reordering argv, because --simulate restarts the
    * process with the same argv.
    */
   for (int at = 1, key; (key = next_key(argc, argv, true)) != -1;
        at = optind) {
      if (key == '?' || key == ':') {
         refuse_option(argv[at], key == ':');
         return false;
      }
      if (key == KEY_DRIVER && !driver_choose(optarg))
         return false;
      if (key == KEY_SIMULATE)
         common->device = optarg;
      if (key == KEY_HELP) {
         common->wants_help = true;
         break;
      }
   }
   optind = 0;
   return true;
}

int
syntax_next_option(int argc, char **argv)
{
   int key;
   do
      key = next_key(argc, argv, entered->keeps_order);
   while (key == KEY_SIMULATE || key == KEY_DRIVER);
   return key;
}

/* SPDX-License-Identifier: MIT */

/*
 * Each subcommand describes its command line in tables. The parser, --help, the
 * suggestions for a mistyped option and the shell completion all use those
 * tables.
 */

#pragma once

#include <getopt.h>
#include <glib.h>
#include <stdbool.h>

/* What an option's value or an operand is, so that the shell can complete it.
 */
enum value_kind {
   VALUE_NOTHING,
   VALUE_FILE,
   VALUE_CHOICE,
   VALUE_DEVICE,
   VALUE_COUNTERS,
   VALUE_SET,
   VALUE_SUBCOMMAND,
   VALUE_PROGRAM, /* a program; all later arguments are passed to it */
};

/* Describes one option. A table of these ends with a NULL name. */
struct option_spec {
   const char *name;
   int key;           /* what syntax_next_option() returns for the option */
   const char *value; /* the value's name in --help; NULL if it takes none */
   const char *help;  /* NULL hides the option from --help and completion */
   bool is_letter;    /* True if "key" is also a short option, such as -o. */
   enum value_kind kind;
   /* The valid values for VALUE_CHOICE, ending with NULL. */
   const char *const *choices;
};

/* The keys of the options that are handled before a subcommand starts. The
 * subcommand itself never sees them.
 */
enum {
   KEY_HELP = 'h',
   KEY_SIMULATE = 256,
   KEY_DRIVER,
};

/* If subcommand::keeps_order is set, syntax_next_option() returns this key for
 * each operand, with the operand in optarg.
 */
#define KEY_OPERAND 1

#define MAX_OPTION_TABLES 6

struct subcommand {
   const char *name;
   const char *summary;
   const char *usage;    /* what --help prints before the options */
   const char *epilogue; /* What --help prints after the options, or NULL. */

   /* The subcommand's option tables. --simulate and --help are added to them.
    * If two options have the same name, the first is used.
    */
   const struct option_spec *options[MAX_OPTION_TABLES];
   enum value_kind operands;
   bool keeps_order;

   /* Reads argv with syntax_next_option(), and returns the exit status. */
   int (*main)(int argc, char **argv);
};

/* Option tables that several subcommands share. driver_option has only
 * --driver, and json_option only --json, whose key is 'j'.
 */
extern const struct option_spec driver_option[];
extern const struct option_spec json_option[];

/* Returns all options (struct option_spec) of the subcommand, in the order of
 * --help. The caller frees the array.
 */
GPtrArray *syntax_options_of(const struct subcommand *command);

void syntax_print_options(const struct subcommand *command);

/* The values of the options that every subcommand accepts. */
struct common_options {
   const char *device; /* the value of --simulate, or NULL */
   bool wants_help;
};

/* Checks that argv has only valid options of the subcommand, and handles
 * --help, --simulate and --driver. Afterwards, syntax_next_option() returns the
 * subcommand's options from the start of argv. On a usage error, prints it and
 * returns false.
 */
bool syntax_enter(const struct subcommand *command, int argc, char **argv,
                  struct common_options *common);

/* Returns the next option's key, or -1 at the end, like getopt_long(). It
 * cannot fail, because syntax_enter() has already checked the options.
 */
int syntax_next_option(int argc, char **argv);

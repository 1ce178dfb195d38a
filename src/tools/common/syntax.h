/* SPDX-License-Identifier: MIT */

/*
 * Each subcommand describes its command line as data: a struct subcommand with
 * arrays ("tables") of options. The parser, --help, the suggestions for a
 * mistyped option and the shell completion all use that description.
 */

#pragma once

#include <getopt.h>
#include <glib.h>
#include <stdbool.h>

/* The kind of thing that an option's value or a positional argument names. The
 * shell completion uses this to decide what to offer.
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

/* Describes one command-line option. An array of these ends with an element
 * whose name is NULL.
 */
struct option_spec {
   const char *name;
   int key;           /* what syntax_next_option() returns for the option */
   const char *value; /* the value's name in --help; NULL if it takes none */
   const char *help;  /* text for --help; NULL hides the option */
   bool is_letter;    /* True if "key" is also a short option, such as -o. */
   enum value_kind kind;
   /* The valid values for VALUE_CHOICE, ending with NULL. */
   const char *const *choices;
};

/* The values of option_spec::key for --help, --simulate and --driver. These
 * options are handled before a subcommand starts, so the subcommand itself
 * never sees them.
 */
enum {
   KEY_HELP = 'h',
   KEY_SIMULATE = 256,
   KEY_DRIVER,
};

/* What syntax_next_option() returns for an argument that is not an option; the
 * argument itself is in optarg. Only a subcommand that sets keeps_order gets
 * such arguments this way, in their place among the options.
 */
#define KEY_OPERAND 1

#define MAX_OPTION_TABLES 6

struct subcommand {
   const char *name;
   const char *summary;
   const char *usage;    /* what --help prints before the options */
   const char *epilogue; /* What --help prints after the options, or NULL. */

   /* The subcommand's options, as several arrays so that subcommands can share
    * some. --simulate and --help are added to them. If two options have the
    * same name, the first is used.
    */
   const struct option_spec *options[MAX_OPTION_TABLES];
   enum value_kind operands;
   bool keeps_order;

   /* Runs the subcommand, and returns its exit status. It must read its options
    * from argv with syntax_next_option().
    */
   int (*main)(int argc, char **argv);
};

/* Lists of options that several subcommands share. driver_option has only
 * --driver. json_option has only --json, for which syntax_next_option() returns
 * 'j'.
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

/* Starts parsing a subcommand's arguments. It checks that all options are
 * valid, applies --driver, and notes --help and --simulate in *common.
 * Afterwards, syntax_next_option() returns the subcommand's other options from
 * the start of argv. On a usage error, prints it and returns false.
 */
bool syntax_enter(const struct subcommand *command, int argc, char **argv,
                  struct common_options *common);

/* Returns the option_spec::key of the next option on the command line, or -1 at
 * the end, and sets optarg like getopt_long(). It cannot fail, because
 * syntax_enter() has already checked the options.
 */
int syntax_next_option(int argc, char **argv);

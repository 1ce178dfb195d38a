/* SPDX-License-Identifier: MIT */

/*
 * The command line, as tables. Each subcommand has one, from which come its
 * parsing, its --help, the suggestions for a mistyped option, and the shells'
 * completion.
 */

#pragma once

#include <getopt.h>
#include <glib.h>
#include <stdbool.h>

/* What a shell can complete an option's value or an operand to. */
enum value_kind {
   VALUE_NOTHING,
   VALUE_FILE,
   VALUE_CHOICE,
   VALUE_DEVICE,
   VALUE_COUNTERS,
   VALUE_SET,
   VALUE_SUBCOMMAND,
   VALUE_PROGRAM, /* all that follows it is the program's */
};

/* A table of them ends with one that has no name. */
struct option_spec {
   const char *name;
   int key;           /* what syntax_next_option() returns for it */
   const char *value; /* its name in --help; NULL if the option takes none */
   const char *help;  /* NULL leaves it out of --help and of completion */
   bool is_letter;    /* the key is its short form too */
   enum value_kind kind;
   const char *const *choices; /* for VALUE_CHOICE; NULL ends them */
};

/* main() acts on these, so a subcommand never sees them. */
enum {
   KEY_HELP = 'h',
   KEY_SIMULATE = 256,
   KEY_DRIVER,
};

/* With `keeps_order`, an operand comes as an option with this key. */
#define KEY_OPERAND 1

#define MAX_OPTION_TABLES 6

struct subcommand {
   const char *name;
   const char *summary;
   const char *usage;    /* what --help says before the options */
   const char *epilogue; /* and after them; may be NULL */

   /* Each takes --simulate and --help beside these. Of two options with one
    * name, the first counts.
    */
   const struct option_spec *options[MAX_OPTION_TABLES];
   enum value_kind operands;
   bool keeps_order;

   /* Reads argv with syntax_next_option(), and returns the exit status. */
   int (*main)(int argc, char **argv);
};

/* Tables of one option each: --driver, and --json with the key 'j'. */
extern const struct option_spec driver_option[];
extern const struct option_spec json_option[];

/* All of its struct option_spec, in the order of --help. */
GPtrArray *syntax_options_of(const struct subcommand *command);

void syntax_print_options(const struct subcommand *command);

/* What the options that main() acts on have asked for. */
struct common_options {
   const char *device; /* of --simulate, or NULL */
   bool wants_help;
};

/* Checks that argv has only the subcommand's options, each with its value, and
 * takes those that main() acts on. From then on syntax_next_option() reads that
 * subcommand's, from the start. False after a usage error.
 */
bool syntax_enter(const struct subcommand *command, int argc, char **argv,
                  struct common_options *common);

/* As getopt_long(), but it has no mistake left to find. */
int syntax_next_option(int argc, char **argv);

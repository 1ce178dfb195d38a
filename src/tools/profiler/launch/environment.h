/* SPDX-License-Identifier: MIT */

/*
 * The environment variables that load the layers (our libraries that measure
 * API calls) into a program and tell them which folder to write their
 * measurements to. They are built as a list, because an ordinary program
 * inherits them, while Flatpak needs them as command-line options.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>

struct setting {
   const char *variable;
   char *entry;

   /* If this is not NULL, the variable is a colon-separated list, and "entry"
    * is put in front of its old value. default_list is used as the old value if
    * the variable is unset or empty. If default_list is NULL, "entry" replaces
    * the variable's value.
    */
   const char *default_list;
};

/* Returns the environment variables that load our measuring libraries (the
 * layers) into a program, as an array of struct setting. "layers" is the folder
 * of those libraries, and "spool" is the temporary folder to which they write
 * their measurements.
 */
GArray *environment_for_layers(const char *layers, const char *spool);

/* Returns the variable's new value, given its old one, which may be NULL. The
 * caller frees the result.
 */
char *setting_value(const struct setting *setting, const char *old);

/* Applies an array of struct setting to this process's environment. */
void environment_apply(const GArray *settings);

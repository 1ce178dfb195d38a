/* SPDX-License-Identifier: MIT */

/*
 * The environment variables that load the layers into a program and tell them
 * which folder to write their measurements to. They are built as a list,
 * because an ordinary program inherits them, while Flatpak needs them as
 * command-line options.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>

struct setting {
   const char *variable;
   char *entry;

   /* If the variable is a colon-separated list, "entry" is prepended to it, and
    * this is the list's default for when the variable is unset or empty. If
    * this is NULL, "entry" replaces the variable's value.
    */
   const char *default_list;
};

/* Returns the variables that load the layers, as an array of struct setting.
 * "layers" is the folder of their libraries, and "spool" is the temporary
 * folder to which they write.
 */
GArray *environment_for_layers(const char *layers, const char *spool);

/* Returns the variable's new value, given its old one, which may be NULL. The
 * caller frees the result.
 */
char *setting_value(const struct setting *setting, const char *old);

/* Applies an array of struct setting to this process's environment. */
void environment_apply(const GArray *settings);

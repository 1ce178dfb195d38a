/* SPDX-License-Identifier: MIT */

/*
 * The environment variables that load the layers into a program and lead them
 * to the spool. They are a list of settings, because an ordinary program
 * inherits them, but Flatpak must be given them as options.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>

struct setting {
   const char *variable;
   char *entry;

   /* For a list, what to keep after the entry if the variable is unset or
    * empty. NULL if the variable is no list, and the entry replaces it.
    */
   const char *default_list;
};

/* Returns an array of struct setting, for the layers in the first folder and
 * the spool in the second.
 */
GArray *environment_for_layers(const char *layers, const char *spool);

/* The variable's new value, if it has been `old`, which may be NULL. The caller
 * frees it.
 */
char *setting_value(const struct setting *setting, const char *old);

/* Changes this process's environment. */
void environment_apply(const GArray *settings);

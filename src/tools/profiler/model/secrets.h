/* SPDX-License-Identifier: MIT */

/* Replaces passwords and tokens in a command line with "***". People share
 * their profiles, so such secrets must not be saved in them. secrets.c lists
 * the forms that are recognised.
 */

#pragma once

#include "pool.h"

/* Masks the secrets in one argument, a shell's command line or a sentence. */
const char *secrets_mask(const char *text);

/* Masks the secrets in a list of arguments, in place. This also finds a secret
 * that is the argument after its option, as in "--password x".
 */
void secrets_mask_command(GPtrArray *words);

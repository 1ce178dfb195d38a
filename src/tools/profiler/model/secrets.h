/* SPDX-License-Identifier: MIT */

/* Profiles get sent around, so a password or token on the command line must not
 * reach them. The patterns in secrets.c are the forms that are recognised.
 */

#pragma once

#include "pool.h"

/* For one word, a shell's command line or a sentence. */
const char *secrets_mask(const char *text);

/* For a list of words, where an option's value may be the next one. */
void secrets_mask_command(GPtrArray *words);

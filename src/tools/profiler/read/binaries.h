/* SPDX-License-Identifier: MIT */

/* Turns the binary shaders that lie beside the spool into the profile's
 * sources. As text, all the shaders of a large game would take gigabytes. So
 * the costliest code objects come first, and the rest may go without.
 */

#pragma once

#include "profiler/model/api.h"

struct binaries *binaries_new(struct profile *profile);

/* These take a SPOOL_CODE and a SPOOL_ROW of the first round. */
void binaries_note_code(struct binaries *binaries, const struct api *api,
                        const struct record *record);
void binaries_note_row(struct binaries *binaries, const struct record *record);

/* Adds the sources, and frees the argument. */
void binaries_finish(struct binaries *binaries);

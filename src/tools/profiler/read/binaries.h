/* SPDX-License-Identifier: MIT */

/* Converts the binary shaders that a layer saved in the spool folder into the
 * profile's sources. Disassembling all shaders of a large game would take
 * gigabytes, so the costliest code objects are converted first, until a size
 * limit is reached.
 */

#pragma once

#include "profiler/model/api.h"

struct binaries *binaries_new(struct profile *profile);

/* Call these for each SPOOL_CODE and each SPOOL_ROW record of the first round.
 */
void binaries_note_code(struct binaries *binaries, const struct api *api,
                        const struct record *record);
void binaries_note_row(struct binaries *binaries, const struct record *record);

/* Adds the sources to the profile, and frees "binaries". */
void binaries_finish(struct binaries *binaries);

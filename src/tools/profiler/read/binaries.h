/* SPDX-License-Identifier: MIT */

/* Converts the binary shaders that a layer saved during the run into text for
 * profile::sources. Disassembling all shaders of a large game would take
 * gigabytes, so the costliest pipelines are converted first, until a size limit
 * is reached.
 */

#pragma once

#include "profiler/model/api.h"

struct binaries *binaries_new(struct profile *profile);

/* Call these for each SPOOL_CODE and each SPOOL_ROW record, respectively, from
 * the first execution of the program.
 */
void binaries_note_code(struct binaries *binaries, const struct api *api,
                        const struct record *record);
void binaries_note_row(struct binaries *binaries, const struct record *record);

/* Adds the shaders' text to profile::sources, and frees "binaries". */
void binaries_finish(struct binaries *binaries);

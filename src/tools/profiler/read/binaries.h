/* SPDX-License-Identifier: MIT */

/* Converts the binary shaders that the profiler saved from inside the program
 * during the run into text for profile::sources. Disassembling all shaders of a
 * large game would take gigabytes, so the costliest pipelines are converted
 * first, until a size limit is reached.
 */

#pragma once

#include "profiler/model/api.h"

struct binaries *binaries_new(struct profile *profile);

/* These collect what is needed to disassemble the costliest pipelines.
 * binaries_note_code() takes a SPOOL_CODE record, which names one shader of a
 * pipeline. binaries_note_row() takes a SPOOL_ROW record, a measurement, and
 * adds its cost to its pipeline's. Pass them all such records from the first
 * execution of the program.
 */
void binaries_note_code(struct binaries *binaries, const struct api *api,
                        const struct record *record);
void binaries_note_row(struct binaries *binaries, const struct record *record);

/* Disassembles the shaders of the costliest pipelines into profile::sources,
 * until a size limit is reached, and frees "binaries".
 */
void binaries_finish(struct binaries *binaries);

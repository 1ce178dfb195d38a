/* SPDX-License-Identifier: MIT */

#pragma once

#include "capture/spool.h"

/* Sets spool_session::why_nothing to the likeliest reason why the program gave
 * no rows, in case it gave none. `survivor` names a process that outlived it,
 * or is NULL.
 */
void no_rows_explain(struct spool_session *session, const char *program,
                     const char *survivor);

/* SPDX-License-Identifier: MIT */

/*
 * This folder has what the profiler knows about each API that has a layer. Each
 * API is described by a struct api (model/api.h), so that the analysis and the
 * output formats can stay the same for all APIs.
 *
 * This header lists the APIs, and explains why a run measured nothing, using
 * the flags that the layers set in the session.
 */

#pragma once

#include "profiler/model/api.h"

#define API_NAMES       "GL, GLES or OpenCL"
#define API_SHORT_NAMES "GL or OpenCL"

/* The API whose rows belong to contexts (GL), and the API whose rows belong to
 * queues (OpenCL).
 */
extern const struct api *const context_api;
extern const struct api *const queue_api;

/* Whether the library at that path is a driver for one of the APIs. */
bool apis_is_driver(const char *path);

/* If the program used an API that the profiler could not observe, returns a
 * message that says why. Otherwise returns NULL.
 */
const char *apis_unseen(const struct spool_session *session);

/* Returns the likely reason why the program created no context or queue. Use it
 * only if there is no more specific explanation.
 */
const char *apis_unused(const struct spool_session *session, bool is_simulated);

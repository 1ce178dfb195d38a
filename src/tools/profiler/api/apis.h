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

#include "layers/apis.h"
#include "profiler/model/api.h"

#define API_NAMES       "GL, GLES, Vulkan or OpenCL"
#define API_SHORT_NAMES "GL, Vulkan or OpenCL"

/* The API of a context in a file that names none (GL), and the API whose layer
 * writes its own records instead of contexts (OpenCL).
 */
extern const struct api *const context_api;
extern const struct api *const queue_api;

/* The APIs whose work can be shown as queues. The array ends with NULL. */
extern const struct api *const queue_apis[];

/* Returns the descriptor for a value of spool_context::api. */
const struct api *apis_of_context(uint32_t api);

/* Returns the descriptor for an API's name in a saved file, or "otherwise" if
 * the name is NULL or unknown.
 */
const struct api *apis_named(const char *name, const struct api *otherwise);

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

/* Explains which environment variable kept the API's loader from starting our
 * layer. Returns NULL if no process had such a variable.
 */
const char *apis_blame_variable(const struct spool_session *session,
                                enum layer_api api);

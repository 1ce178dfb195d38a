/* SPDX-License-Identifier: MIT */

/*
 * This folder has what the profiler knows about each API that has a layer. Each
 * API is described by a struct api (model/api.h), so that the analysis and the
 * output formats can stay the same for all APIs.
 *
 * This header lists the APIs, and explains why a run measured nothing, using
 * the flags that the layers set in struct spool_session.
 */

#pragma once

#include "layers/apis.h"
#include "profiler/model/api.h"

#define API_NAMES       "GL, GLES, Vulkan or OpenCL"
#define API_SHORT_NAMES "GL, Vulkan or OpenCL"

/* context_api is GL, which is assumed for a context whose API a saved file does
 * not name. queue_api is OpenCL, whose layer records commands in a format of
 * its own instead of as contexts.
 */
extern const struct api *const context_api;
extern const struct api *const queue_api;

/* The APIs whose work can be shown as queues. The array ends with NULL. */
extern const struct api *const queue_apis[];

/* Returns the description of the API that a recorded context used. "api" is the
 * enum layer_api from spool_context::api.
 */
const struct api *apis_of_context(uint32_t api);

/* Returns the descriptor for an API's name in a saved file, or "otherwise" if
 * the name is NULL or unknown.
 */
const struct api *apis_named(const char *name, const struct api *otherwise);

/* Returns whether the library at "path" is a GL, Vulkan or OpenCL driver. */
bool apis_is_driver(const char *path);

/* Returns whether a process of that name only asks a driver what the GPU can
 * do, and gives it no work. Launchers and overlays run such tools.
 */
bool apis_only_lists_features(const char *name);

/* An environment variable can keep an API's loader from starting our layer, in
 * a process that does have the preloaded layer. The next three functions serve
 * to find such a process. Each returns a set of APIs, with one bit for each
 * enum layer_api.
 */

/* Returns the APIs for which some process had such a variable. */
uint32_t apis_with_wrong_variable(const struct spool_session *session);

/* Returns the API whose loader is the library at "path", or 0. */
uint32_t apis_of_loader(const char *path);

/* Returns the API whose loader starts our library at "path", or 0. */
uint32_t apis_of_layer(const char *path);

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

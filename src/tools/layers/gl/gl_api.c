/* SPDX-License-Identifier: MIT */

#include "gl_api.h"

#include <stdlib.h>
#include <string.h>

#define NEVER 999

/* 46 for "4.6 (Core Profile)", 32 for "OpenGL ES 3.2". */
static int
parse_version(const char *text)
{
   char *rest;
   const long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
   return major * 10 + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
}

static bool
is_core(const struct gl_api *gl, int gl_version, int gles_version)
{
   return parse_version(gl->version) >=
          (gl->is_gles ? gles_version : gl_version);
}

static bool
has_extension(const struct gl_api *gl, const char *name)
{
   if (is_core(gl, 30, 30)) {
      for (GLint i = gl_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
         if (strcmp(gl->GetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
      }
      return false;
   }

   const size_t length = strlen(name);
   for (const char *at = gl->GetString(GL_EXTENSIONS);
        at && (at = strstr(at, name)); at += length) {
      if (at[length] == ' ' || at[length] == '\0')
         return true;
   }
   return false;
}

static void
find_capabilities(struct gl_api *gl)
{
   gl->has_debug = has_extension(gl, "GL_KHR_debug") && is_core(gl, 10, 20);
   gl->has_fixed_restart = is_core(gl, 43, 30);
   gl->has_framebuffers = is_core(gl, 30, 20) ||
                          has_extension(gl, "GL_EXT_framebuffer_object") ||
                          has_extension(gl, "GL_OES_framebuffer_object");
   gl->has_monitors = has_extension(gl, "GL_AMD_performance_monitor");
   gl->has_pipelines = is_core(gl, 41, 31) ||
                       has_extension(gl, "GL_ARB_separate_shader_objects");
   gl->has_programs = is_core(gl, 20, 20);
   gl->has_compute =
      is_core(gl, 43, 31) || has_extension(gl, "GL_ARB_compute_shader");
   gl->has_queries = is_core(gl, 15, NEVER);
   gl->has_query_buffer = has_extension(gl, "GL_ARB_query_buffer_object");
   gl->has_restart = is_core(gl, 31, NEVER);
   gl->has_statistics = is_core(gl, 46, NEVER) ||
                        has_extension(gl, "GL_ARB_pipeline_statistics_query");
   gl->has_timer = has_extension(gl, "GL_ARB_timer_query") ||
                   has_extension(gl, "GL_EXT_disjoint_timer_query");
}

bool
gl_api_load(struct gl_api *gl, gl_loader *load)
{
   gl->GetString = (__typeof__(gl->GetString))load("glGetString");
   if (!gl->GetString)
      return false;
   gl->renderer = gl->GetString(GL_RENDERER);
   gl->version = gl->GetString(GL_VERSION);
   if (!gl->renderer || !gl->version)
      return false;

   gl->is_gles = strstr(gl->version, "OpenGL ES") == gl->version;
   gl->is_llvmpipe = strstr(gl->renderer, "llvmpipe") == gl->renderer;

#define LOAD(result, name, suffix, parameters)                                 \
   gl->name = (__typeof__(gl->name))load(                                      \
      (const char *[]){"gl" #name, "gl" #name suffix}[gl->is_gles]);
   GL_API_FUNCTIONS(LOAD)
#undef LOAD

   find_capabilities(gl);
   return true;
}

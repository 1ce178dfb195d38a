/* SPDX-License-Identifier: MIT */

/*
 * Hooks that time each build of an OpenCL program, and record its options and
 * source.
 */

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture/hash.h"
#include "capture/thread_id.h"
#include "layers/cl/state/stream.h"
#include "hooks.h"

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *data);

struct program {
   uint64_t id;

   /* A hash of all inputs of the program's latest build, or 0 if it has not
    * been built.
    */
   uint64_t key;

   /* A hash of the binaries or IL that the program was created from, or 0. It
    * is taken at creation, because asking for the binary later makes some
    * runtimes compile every kernel.
    */
   uint64_t made_from;
};

static struct id_map programs;

/* A clBuildProgram(), clCompileProgram() or clLinkProgram() that is in
 * progress. If the application gave a callback, the build may finish before or
 * after that call returns. The build is written to the output file when it
 * finishes. This struct is freed once the build has finished and the call has
 * returned.
 */
struct build {
   const char *call;
   uint64_t start_ns;
   uint32_t thread_id;
   /* A hash of the headers for clCompileProgram(), or of the input programs for
    * clLinkProgram(); otherwise 0. It goes into the hash by which crocus-perf
    * recognizes that two builds had the same inputs.
    */
   uint64_t inputs;
   build_callback callback;
   void *callback_data;
   atomic_bool is_recorded;
   atomic_uint references;
   char options[];
};

uint64_t
program_id(cl_program handle)
{
   layer_lock();
   const struct program *program = id_map_find(&programs, (uintptr_t)handle);
   const uint64_t id = program ? program->id : 0;
   layer_unlock();
   return id;
}

/* Returns a copy of the source, which the caller frees. Returns NULL for a
 * program that was created from a binary or by linking.
 */
static char *
copy_source(cl_program program)
{
   size_t size_B = 0;
   next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size_B);
   char *source = size_B > 1 ? calloc(1, size_B + 1) : NULL;
   if (source)
      next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size_B, source, NULL);
   return source;
}

static bool
failed_on_a_device(cl_program program)
{
   size_t size_B = 0;
   next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size_B);
   cl_device_id *devices = calloc(1, size_B + 1);
   if (!devices)
      return false;
   next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, size_B, devices, NULL);

   cl_build_status status = CL_BUILD_NONE;
   for (size_t i = 0;
        i < size_B / sizeof(cl_device_id) && status != CL_BUILD_ERROR; i++)
      next.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS,
                                 sizeof(status), &status, NULL);
   free(devices);
   return status == CL_BUILD_ERROR;
}

static void
append_pieces(enum opencl_record_type type, uint64_t build, const char *text)
{
   for (size_t size_B; (size_B = strnlen(text, SPOOL_MAX_PIECE_B));
        text += size_B)
      stream_append(&(struct record_parts){
         type, &build, sizeof(build), text, size_B, {NULL}});
}

static uint64_t
hash_text(uint64_t seed, const char *text)
{
   return hash_bytes(seed, text, text ? strlen(text) : 0);
}

static void
record_build(struct build *build, cl_program handle, bool succeeded)
{
   if (atomic_exchange(&build->is_recorded, true))
      return;

   struct opencl_build record = {
      .start_ns = build->start_ns,
      .duration_ns = now_ns() - build->start_ns,
      .process_id = getpid(),
      .thread_id = build->thread_id,
      .succeeded = succeeded,
      .is_measured = stream_wants_rows(&(uint64_t){0}),
   };
   char *source = handle ? copy_source(handle) : NULL;

   layer_lock();
   record.id = stream_new_id();
   struct program *program =
      id_map_get(&programs, (uintptr_t)handle, sizeof(*program));

   /* record.key is a hash of the build's inputs, and crocus-perf reports builds
    * with equal keys as repeats. If nothing is known about this build's
    * content, hash its unique id, so that it matches no other build.
    */
   const uint64_t made_from = program && !source ? program->made_from : 0;
   const uint64_t content = source ? hash_text(build->inputs, source) : build->inputs ?: made_from;
   record.key = hash_text(content ?: record.id, build->options);
   if (program)
      *program = (struct program){record.id, record.key, made_from};
   stream_append(RECORD(OPENCL_RECORD_BUILD, &record, .texts = {build->call}));
   append_pieces(OPENCL_RECORD_OPTIONS, record.id, build->options);
   append_pieces(OPENCL_RECORD_SOURCE, record.id, source ? source : "");
   layer_unlock();
   free(source);
}

static void CL_CALLBACK
on_build_end(cl_program program, void *data)
{
   struct build *build = data;
   record_build(build, program, program && !failed_on_a_device(program));
   build->callback(program, build->callback_data);
   if (--build->references == 0)
      free(build);
}

/* Starts timing a build. If the program gave a callback, replaces *callback and
 * *data with the layer's, which stop the timing and then call the program's.
 * Returns NULL if out of memory.
 */
static struct build *
begin_build(const char *call, const char *options, uint64_t inputs,
            build_callback *callback, void **data)
{
   const size_t options_B = options ? strlen(options) : 0;
   struct build *build = calloc(1, sizeof(*build) + options_B + 1);
   if (!build)
      return NULL;

   if (options)
      memcpy(build->options, options, options_B + 1);
   build->call = call;
   build->inputs = inputs;
   build->callback = *callback;
   build->callback_data = *data;
   build->references = *callback ? 2 : 1;
   if (*callback) {
      *callback = on_build_end;
      *data = build;
   }
   build->thread_id = thread_id();
   build->start_ns = now_ns();
   return build;
}

static cl_int
end_build(struct build *build, cl_program program, cl_int result)
{
   if (!build)
      return result;

   const bool has_failed = result == CL_BUILD_PROGRAM_FAILURE ||
                           result == CL_COMPILE_PROGRAM_FAILURE ||
                           result == CL_LINK_PROGRAM_FAILURE;
   if (has_failed || (result == CL_SUCCESS && !build->callback))
      record_build(build, program, !has_failed);

   /* If the runtime rejected the call, it built nothing and will never run the
    * callback, so free the build now.
    */
   if ((result != CL_SUCCESS && !has_failed) || --build->references == 0)
      free(build);
   return result;
}

static cl_int
build_program(cl_program program, cl_uint device_count,
              const cl_device_id *devices, const char *options,
              build_callback callback, void *data)
{
   struct build *build =
      begin_build("clBuildProgram", options, 0, &callback, &data);
   return end_build(build, program,
                    next.clBuildProgram(program, device_count, devices, options,
                                        callback, data));
}

static cl_int
compile_program(cl_program program, cl_uint device_count,
                const cl_device_id *devices, const char *options,
                cl_uint header_count, const cl_program *headers,
                const char **header_names, build_callback callback, void *data)
{
   uint64_t inputs = 0;
   for (cl_uint i = 0; headers && i < header_count; i++) {
      char *source = headers[i] ? copy_source(headers[i]) : NULL;
      inputs = hash_text(inputs, source);
      free(source);
   }
   struct build *build =
      begin_build("clCompileProgram", options, inputs, &callback, &data);
   return end_build(build, program,
                    next.clCompileProgram(program, device_count, devices,
                                          options, header_count, headers,
                                          header_names, callback, data));
}

static cl_program
link_program(cl_context context, cl_uint device_count,
             const cl_device_id *devices, const char *options,
             cl_uint input_count, const cl_program *inputs,
             build_callback callback, void *data, cl_int *error)
{
   uint64_t keys = 0;
   layer_lock();
   for (cl_uint i = 0; inputs && i < input_count; i++) {
      const struct program *input =
         id_map_find(&programs, (uintptr_t)inputs[i]);
      const uint64_t key = input ? input->key ?: input->made_from : 0;
      keys = hash_bytes(keys, &(uint64_t){key ?: stream_new_id()}, sizeof(key));
   }
   layer_unlock();

   struct build *build =
      begin_build("clLinkProgram", options, keys, &callback, &data);
   cl_int own_error = CL_SUCCESS;
   error = error ? error : &own_error;
   cl_program program =
      next.clLinkProgram(context, device_count, devices, options, input_count,
                         inputs, callback, data, error);
   end_build(build, program, *error);
   return program;
}

/* Resets what the layer knows about a newly created cl_program, because it can
 * have the same address as a released one. "made_from" is a hash of its
 * binaries or IL, or 0. Returns "handle".
 */
static cl_program
note_new(cl_program handle, uint64_t made_from)
{
   layer_lock();
   struct program *program =
      handle ? id_map_get(&programs, (uintptr_t)handle, sizeof(*program))
             : NULL;
   if (program)
      *program = (struct program){.made_from = made_from};
   layer_unlock();
   return handle;
}

static cl_program
create_built_in(cl_context context, cl_uint device_count,
                const cl_device_id *devices, const char *names, cl_int *error)
{
   return note_new(next.clCreateProgramWithBuiltInKernels(
                      context, device_count, devices, names, error),
                   0);
}

static cl_program
create_with_binary(cl_context context, cl_uint device_count,
                   const cl_device_id *devices, const size_t *sizes_B,
                   const unsigned char **binaries, cl_int *statuses,
                   cl_int *error)
{
   cl_program handle = next.clCreateProgramWithBinary(
      context, device_count, devices, sizes_B, binaries, statuses, error);
   uint64_t hash = 0;
   for (cl_uint i = 0; handle && i < device_count; i++)
      hash = hash_bytes(hash, binaries[i], sizes_B[i]);
   return note_new(handle, hash);
}

static cl_program
create_with_il(cl_context context, const void *il, size_t size_B, cl_int *error)
{
   cl_program handle = next.clCreateProgramWithIL(context, il, size_B, error);
   return note_new(handle, handle ? hash_bytes(0, il, size_B) : 0);
}

void
programs_hook(cl_icd_dispatch *hooks)
{
   hooks->clBuildProgram = build_program;
   hooks->clCompileProgram = compile_program;
   hooks->clLinkProgram = link_program;
   hooks->clCreateProgramWithBinary = create_with_binary;
   hooks->clCreateProgramWithIL = create_with_il;
   hooks->clCreateProgramWithBuiltInKernels = create_built_in;
}

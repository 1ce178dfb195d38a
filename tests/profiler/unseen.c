/* SPDX-License-Identifier: MIT */

/*
 * Scenes in which a repeated draw, or a binding that is put back by its name,
 * would show. Each prints what it sees of GL in the end.
 *
 * Usage: unseen SCENE [VARIANT]
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "subject.h"

#define FRAMES 4

#define CALL(function) ((__typeof__(&(function)))eglGetProcAddress(#function))

static struct window window;
static const char *variant = "";

static bool
is(const char *word)
{
   return strstr(variant, word);
}

static GLint
integer(GLenum name)
{
   GLint value = -1;
   glGetIntegerv(name, &value);
   return value;
}

static void
draw_frames(void)
{
   for (int frame = 0; frame < FRAMES; frame++) {
      draw(3);
      swap(&window);
   }
}

static void
print_pixel(void)
{
   GLubyte pixel[4] = {0};
   glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
   printf("red %d\n", pixel[0]);
}

static void
fill_texture(GLuint name, GLubyte red)
{
   glBindTexture(GL_TEXTURE_2D, name);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                (const GLubyte[]){red, 0, 0, 255});
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

static void
fill_renderbuffer(GLuint name, int size_px)
{
   glBindRenderbuffer(GL_RENDERBUFFER, name);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size_px, size_px);
}

static void
fill_buffer(GLenum target, GLuint name, int size_B)
{
   glBindBuffer(target, name);
   glBufferData(target, size_B, (const GLuint[16]){0}, GL_DYNAMIC_READ);
}

/* Until make_current(&window), calls go to a context of the same share group.
 */
static void
go_to_loader(void)
{
   glFinish();
   open_window_with(eglQueryAPI(),
                    (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE},
                    window.context);
}

/* A loader deletes what is bound here. With "reused" it gives the name to
 * another object, and with "rebound" this context then binds that one.
 */
static void
deleted(void)
{
   GLuint textures[2], renderbuffers[2], buffer, framebuffer;
   glGenTextures(2, textures);
   glGenRenderbuffers(2, renderbuffers);
   glGenBuffers(1, &buffer);
   glGenFramebuffers(1, &framebuffer);

   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   fill_texture(textures[1], 0);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                          textures[1], 0);
   glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[1]);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 1, 1);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                             GL_RENDERBUFFER, renderbuffers[1]);

   const GLenum target = is("query") ? GL_QUERY_BUFFER : GL_PIXEL_UNPACK_BUFFER;
   fill_texture(textures[0], 40);
   fill_renderbuffer(renderbuffers[0], 5);
   fill_buffer(target, buffer, 12);
   use_program(NULL, "color = texture(image, vec2(0.5));");

   go_to_loader();
   if (is("texture")) {
      glDeleteTextures(1, textures);
      if (is("reused"))
         fill_texture(textures[0], 200);
   } else if (is("renderbuffer")) {
      glDeleteRenderbuffers(1, renderbuffers);
      if (is("reused"))
         fill_renderbuffer(renderbuffers[0], 7);
   } else if (is("framebuffer")) {
      glDeleteFramebuffers(1, &framebuffer);
   } else {
      glDeleteBuffers(1, &buffer);
      if (is("reused"))
         fill_buffer(target, buffer, 20);
   }
   glFinish();
   make_current(&window);
   if (is("rebound"))
      glBindTexture(GL_TEXTURE_2D, textures[0]);

   draw_frames();
   glFinish();
   print_pixel();

   GLint width_px = 0, size_B = 0;
   glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH,
                                &width_px);
   glGetBufferParameteriv(target, GL_BUFFER_SIZE, &size_B);
   printf("width %d, size %d, exist %d%d%d%d\n", width_px, size_B,
          glIsTexture(textures[0]), glIsRenderbuffer(renderbuffers[0]),
          glIsBuffer(buffer), glIsFramebuffer(framebuffer));
   glBindBuffer(target, 0);
}

static GLuint
compile(GLenum stage, const char *text)
{
   const GLuint shader = glCreateShader(stage);
   glShaderSource(shader, 1, &text, NULL);
   glCompileShader(shader);
   return shader;
}

/* A program that counts its fragments is linked again, and its old shaders stay
 * in use: the link fails, or is made "elsewhere".
 */
static void
relinked(void)
{
   GLuint buffer, count = 0;
   glGenBuffers(1, &buffer);
   fill_buffer(GL_SHADER_STORAGE_BUFFER, buffer, sizeof(count));
   glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);

   const GLuint counting =
      compile(GL_FRAGMENT_SHADER,
              "#version 430\nlayout(binding = 0) buffer B { uint sum; };"
              "void main() { atomicAdd(sum, 1u); }");
   const GLuint program = glCreateProgram();
   glAttachShader(program, counting);
   glAttachShader(program,
                  compile(GL_VERTEX_SHADER,
                          "#version 430\nvoid main() { gl_Position = "
                          "vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1); }"));
   glLinkProgram(program);
   glUseProgram(program);
   draw(3);

   if (is("elsewhere")) {
      go_to_loader();
      glDetachShader(program, counting);
   }
   glAttachShader(program,
                  compile(GL_FRAGMENT_SHADER, "#version 430\nvoid main() {}"));
   glLinkProgram(program);
   make_current(&window);

   draw_frames();
   glMemoryBarrier(GL_ALL_BARRIER_BITS);
   glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(count), &count);
   printf("count %u\n", count);
}

/* Only a query of the second vertex stream is active. */
static void
stream(void)
{
   const GLuint program = use_program(NULL, NULL);
   glAttachShader(
      program,
      compile(GL_GEOMETRY_SHADER,
              "#version 400\nlayout(triangles) in; layout(points, max_vertices "
              "= 1) out;"
              "void main() { EmitStreamVertex(1); EndStreamPrimitive(1); }"));
   glLinkProgram(program);

   GLuint query, count = 0;
   glGenQueries(1, &query);
   glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 1, query);
   draw_frames();
   glEndQueryIndexed(GL_PRIMITIVES_GENERATED, 1);
   glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
   printf("count %u\n", count);
}

static void
occlusion(void)
{
   GLuint query, has_passed = 0;
   glGenQueries(1, &query);
   glViewport(0, 0, 0, 0);
   glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
   draw_frames();
   glEndQuery(GL_ANY_SAMPLES_PASSED);
   glGetQueryObjectuiv(query, GL_QUERY_RESULT, &has_passed);
   printf("passed %u\n", has_passed);
}

/* Only the second viewport has a scissor, and the target has depth to copy. */
static void
scissors(void)
{
   GLuint framebuffer, depth;
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glGenRenderbuffers(1, &depth);
   glBindRenderbuffer(GL_RENDERBUFFER, depth);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 4, 4);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                             GL_RENDERBUFFER, depth);

   glEnablei(GL_SCISSOR_TEST, 1);
   draw_frames();
   printf("scissors %d%d\n", glIsEnabledi(GL_SCISSOR_TEST, 0),
          glIsEnabledi(GL_SCISSOR_TEST, 1));
}

/* Selects the last counter of that name, and returns its group. */
static GLuint
select_counter(GLuint monitor, const char *wanted)
{
   GLint group_count = 0, count = 0, max_active;
   GLuint group = ~0u, counter = 0;
   CALL(glGetPerfMonitorGroupsAMD)(&group_count, 0, NULL);
   for (GLint i = 0; i < group_count; i++) {
      CALL(glGetPerfMonitorCountersAMD)(i, &count, &max_active, 0, NULL);
      for (GLint j = 0; j < count; j++) {
         char name[128] = "";
         CALL(glGetPerfMonitorCounterStringAMD)
         (i, j, sizeof(name) - 1, NULL, name);
         if (strcmp(name, wanted) == 0)
            group = i, counter = j;
      }
   }
   require(group != ~0u, "find that counter");
   CALL(glSelectPerfMonitorCountersAMD)(monitor, GL_TRUE, group, 1, &counter);
   return group;
}

/* Each frame's second draw is in a monitor, of the counter VARIANT. Prints
 * its value and status.
 */
static void
monitor(void)
{
   GLuint name;
   CALL(glGenPerfMonitorsAMD)(1, &name);
   select_counter(name, variant);
   const GLuint status_group = select_counter(name, "Result Status");
   for (int frame = 0; frame < FRAMES; frame++) {
      draw(3);
      CALL(glBeginPerfMonitorAMD)(name);
      draw(300);
      CALL(glEndPerfMonitorAMD)(name);

      GLuint result[8] = {0};
      CALL(glGetPerfMonitorCounterDataAMD)
      (name, GL_PERFMON_RESULT_AMD, sizeof(result), result, NULL);

      /* Each is a group, a counter and 64 bits. */
      const unsigned status_at = result[0] == status_group ? 0 : 4;
      printf("%u:%u ", result[4 - status_at + 2], result[status_at + 2]);
      swap(&window);
   }
}

static void
push(GLenum source, const char *name)
{
   glPushDebugGroup(source, 0, -1, name);
}

/* Four draws: in "outer", twice in "outer" after refused groups, and in none.
 */
static void
groups(void)
{
   glPopDebugGroup();
   push(GL_DEBUG_SOURCE_APPLICATION, "outer");
   draw(3);
   push(GL_DEBUG_SOURCE_API, "wrong source");
   draw(3);

   const GLint length = integer(GL_MAX_DEBUG_MESSAGE_LENGTH);
   char *name = calloc(1, length + 1);
   require(name, "allocate a name");
   push(GL_DEBUG_SOURCE_APPLICATION, memset(name, 'x', length));
   free(name);

   const GLint room = integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH) -
                      integer(GL_DEBUG_GROUP_STACK_DEPTH);
   for (GLint i = 0; i < room + 2; i++)
      push(GL_DEBUG_SOURCE_APPLICATION, "deep");
   for (GLint i = 0; i < room; i++)
      glPopDebugGroup();
   draw(3);
   glPopDebugGroup();
   draw(3);
}

/* Three programs from SPIR-V, whose compute shaders do nothing. The first two
 * are the same.
 */
static void
spirv(void)
{
   for (GLuint i = 0; i < 3; i++) {
      /* clang-format off */
      const GLuint words[] = {
         0x07230203, 0x10000, 0, 5, 0,      /* the header */
         0x20011, 1,                        /* OpCapability Shader */
         0x3000e, 0, 1,                     /* OpMemoryModel Logical GLSL450 */
         0x5000f, 5, 1, 0x6e69616d, 0,      /* OpEntryPoint GLCompute "main" */
         0x60010, 1, 17, 1 + i / 2, 1, 1,   /* OpExecutionMode LocalSize */
         0x20013, 2, 0x30021, 3, 2,         /* OpTypeVoid, OpTypeFunction */
         0x50036, 2, 1, 0, 3,               /* OpFunction */
         0x200f8, 4, 0x100fd, 0x10038,      /* OpLabel, OpReturn, OpFunctionEnd */
      };
      /* clang-format on */
      const GLuint shader = glCreateShader(GL_COMPUTE_SHADER),
                   program = glCreateProgram();
      glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, words,
                     sizeof(words));
      CALL(glSpecializeShaderARB)(shader, "main", 0, NULL, NULL);
      glAttachShader(program, shader);
      glLinkProgram(program);
      glUseProgram(program);
      glDispatchCompute(1, 1, 1);
   }
}

int
main(int argc, char **argv)
{
   static const struct {
      const char *name;
      void (*run)(void);
   } scenes[] = {
      {"deleted", deleted},     {"groups", groups},     {"monitor", monitor},
      {"occlusion", occlusion}, {"relinked", relinked}, {"scissors", scissors},
      {"spirv", spirv},         {"stream", stream},
   };

   variant = argc > 2 ? argv[2] : "";
   open_display();
   window = open_window(is("gles") ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
   for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
      if (strcmp(argv[1], scenes[i].name) == 0) {
         scenes[i].run();
         printf("error %#x\n", glGetError());
         return EXIT_SUCCESS;
      }
   }
   require(false, "find that scene");
}

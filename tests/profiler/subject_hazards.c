/* SPDX-License-Identifier: MIT */

/* Scenarios that are legal GL, and that a careless layer would break. */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "subject.h"

static bool
is(char **arguments, const char *word)
{
   return arguments[0] && strcmp(arguments[0], word) == 0;
}

static void
draw_frames(const struct window *window, int count)
{
   for (int frame = 0; frame < count; frame++) {
      draw(3);
      swap(window);
   }
}

/* context|surface: that of the current window is destroyed, which EGL defers;
 * then another context, which has drawn 6 vertices. The current one clears.
 */
void
destroy_order(char **arguments)
{
   const struct window other = open_window(EGL_OPENGL_API);
   draw(6);
   const struct window own = open_window(EGL_OPENGL_API);
   if (is(arguments, "context"))
      eglDestroyContext(display, own.context);
   else
      eglDestroySurface(display, own.surface);
   eglDestroyContext(display, other.context);

   GLubyte pixel[4] = {0};
   glClearColor(0, 0, 1, 1);
   glClear(GL_COLOR_BUFFER_BIT);
   glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
   printf("still current %d, blue %d, error %#x\n",
          eglGetCurrentContext() == own.context, pixel[2], glGetError());
}

static void
compile_list(GLuint name, void (*content)(void))
{
   glNewList(name, GL_COMPILE);
   content();
   glEndList();
}

static void
begin_points(void)
{
   glBegin(GL_POINTS);
}

static void
call_first_list(void)
{
   glCallList(11);
}

static void
count_in_query(void)
{
   glBeginQuery(GL_VERTICES_SUBMITTED, 77);
   glRecti(0, 0, 1, 1);
   glEndQuery(GL_VERTICES_SUBMITTED);
}

static void
print_query(void)
{
   GLuint vertices = 0;
   glGetQueryObjectuiv(77, GL_QUERY_RESULT, &vertices);
   printf("query %u\n", vertices);
}

static void
begin_on_incomplete_framebuffer(void)
{
   GLuint empty;
   glGenFramebuffers(1, &empty);
   glBindFramebuffer(GL_FRAMEBUFFER, empty);
   glBegin(GL_POINTS);
   printf("begin gives %#x\n", glGetError());
   glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* Ten frames with a draw of 3 vertices. The third also has what is named. */
void
lists(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   draw_frames(&window, 2);

   if (is(arguments, "bad-mode")) {
      glBegin(0x4321);
   } else if (is(arguments, "bad-state")) {
      begin_on_incomplete_framebuffer();
   } else if (is(arguments, "list-ends")) {
      compile_list(11, glEnd);
      glBegin(GL_POINTS);
      glVertex2i(0, 0);
      glCallList(11);
   } else if (is(arguments, "list-begins")) {
      compile_list(12, call_first_list);
      compile_list(11, begin_points);
      glListBase(10);
      glCallLists(1, GL_UNSIGNED_BYTE, (const GLubyte[]){2});
      glVertex2i(0, 0);
      glEnd();
   } else if (is(arguments, "list-queries")) {
      compile_list(11, count_in_query);
      glCallList(11);
      print_query();
   } else if (is(arguments, "query-while-compiling")) {
      glNewList(11, GL_COMPILE_AND_EXECUTE);
      count_in_query();
      glEndList();
      glCallList(11);
      print_query();
   } else {
      require(is(arguments, "swap-while-compiling"), "find that case");
      draw(3);
      glNewList(11, GL_COMPILE);
      swap(&window);
      glEndList();
      glCallList(11);
   }
   printf("error %#x\n", glGetError());
   draw_frames(&window, is(arguments, "swap-while-compiling") ? 7 : 8);
   printf("error %#x\n", glGetError());
}

/* gl|gles: GL rejects the first of three draws, of 3000, 6 and 9 vertices. An
 * older error waits through the last.
 */
void
rejected(char **arguments)
{
   const struct window window =
      open_window(is(arguments, "gl") ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
   GLuint empty;
   glGenFramebuffers(1, &empty);
   glBindFramebuffer(GL_FRAMEBUFFER, empty);
   draw(3000);
   glBindFramebuffer(GL_FRAMEBUFFER, 0);
   draw(6);
   printf("error %#x\n", glGetError());

   glEnable(GL_TRIANGLES);
   draw(9);
   swap(&window);
   printf("error %#x\n", glGetError());
   printf("error %#x\n", glGetError());
}

/* A robust context draws until it learns of a GPU reset, and is destroyed while
 * current. A new one then draws two frames.
 */
void
reset(char **arguments)
{
   const EGLint robust[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                            EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
   const struct window window =
      open_window_with(EGL_OPENGL_API, robust, EGL_NO_CONTEXT);
   use_program(NULL, NULL);
   for (int frame = 0; frame < 1000 && !glGetGraphicsResetStatus(); frame++) {
      draw_frames(&window, 1);
      usleep(1000);
   }
   draw_frames(&window, 1);
   eglDestroyContext(display, window.context);
   make_current(NULL);

   const struct window next = open_window(EGL_OPENGL_API);
   draw_frames(&next, 2);
}

/* On the simulated device: three contexts wait behind a draw of an hour, and
 * are left to the end of the program.
 */
void
never_ready(char **arguments)
{
   int (*set)(const char *) = dlsym(RTLD_DEFAULT, "crocus_sim_set");
   struct window windows[3];
   set("next_draw=1h");
   for (int i = 0; i < 3; i++) {
      windows[i] = open_window(EGL_OPENGL_API);
      draw_frames(&windows[i], 2);
   }
}

/* In GLES, with fake_disjoint.c preloaded: eight frames, and the GPU's clock
 * jumps in the fourth. early|late: the program asks before the profiler can, or
 * after.
 */
void
disjoint(char **arguments)
{
   enum {
      GPU_DISJOINT = 0x8FBB
   };
   void (*jump)(void) = dlsym(RTLD_DEFAULT, "fake_clock_jump");
   const struct window window = open_window(EGL_OPENGL_ES_API);
   for (int frame = 0; frame < 8; frame++) {
      GLint flag = 0;
      draw(3);
      if (frame == 3)
         jump();
      if (is(arguments, "early"))
         glGetIntegerv(GPU_DISJOINT, &flag);
      glFinish();
      swap(&window);
      if (is(arguments, "late"))
         glGetIntegerv(GPU_DISJOINT, &flag);
      printf("%d", flag);
   }
}

/* In a GLES context without errors, it draws into one cube map while another is
 * bound, and into a renderbuffer whose name it has deleted.
 */
void
attachments(char **arguments)
{
   const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                                EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE,
                                EGL_NONE};
   open_window_with(EGL_OPENGL_ES_API, attributes, EGL_NO_CONTEXT);
   use_program(NULL, NULL);

   GLuint cubes[2], depth, framebuffer;
   glGenTextures(2, cubes);
   for (int i = 0; i < 2; i++) {
      glBindTexture(GL_TEXTURE_CUBE_MAP, cubes[i]);
      glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 8, 8);
   }
   glGenRenderbuffers(1, &depth);
   glBindRenderbuffer(GL_RENDERBUFFER, depth);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 8, 8);

   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                          GL_TEXTURE_CUBE_MAP_POSITIVE_Y, cubes[0], 0);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                             GL_RENDERBUFFER, depth);
   glBindFramebuffer(GL_FRAMEBUFFER, 0);
   glDeleteRenderbuffers(1, &depth);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   draw(3);

   GLint bound;
   glGetIntegerv(GL_TEXTURE_BINDING_CUBE_MAP, &bound);
   printf("still bound %d, still deleted %d\n", (GLuint)bound == cubes[1],
          !glIsRenderbuffer(depth));
}

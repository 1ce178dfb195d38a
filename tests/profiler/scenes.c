/* SPDX-License-Identifier: MIT */

/*
 * Scenes with one planted cause of slowness each.
 *
 * Usage: scenes [hitch-]NAME [FRAMES [STRENGTH]]
 *
 * With "hitch-", only frame 20 has the cause. The strength, 1 by default, suits
 * llvmpipe; a GPU needs about 100. The costly program is labelled "costly". In
 * the end it prints a checksum of the picture.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "outweigh.h"
#include "subject.h"

#define HITCH_FRAME 20
#define TRANSFER_PX 4096 /* 64 MiB in RGBA8 */
#define TEXTURE_PX  2048
#define STEADY_MS   40
#define HITCH_MS    150

static int strength = 1;
static GLuint plain, costly, small_triangles;
static void *pixels;

/* Each triangle covers a few pixels, at a place of its own. */
#define SCATTER                                                                \
   "position = position * 0.004 + sin(float(gl_VertexID / 3) * vec2(1.0, "     \
   "1.7)) * 0.9;"

static GLuint
make_program(const char *label, const char *vertex, const char *fragment)
{
   const GLuint program = use_program(vertex, fragment);
   glObjectLabel(GL_PROGRAM, program, -1, label);
   return program;
}

static void
draw_with(GLuint program, int vertices)
{
   glUseProgram(program);
   draw(vertices);
}

static void
bind_noise(int size_px)
{
   const size_t count = (size_t)size_px * size_px;
   uint32_t *noise = pixels = malloc(count * sizeof(*noise));
   require(noise, "allocate a texture");
   for (size_t i = 0; noise && i < count; i++)
      noise[i] = (uint32_t)i * 2654435761u;

   GLuint texture;
   glGenTextures(1, &texture);
   glBindTexture(GL_TEXTURE_2D, texture);
   glObjectLabel(GL_TEXTURE, texture, -1, "noise");
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size_px, size_px, 0, GL_RGBA,
                GL_UNSIGNED_BYTE, noise);
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void
prepare_shading(void)
{
   costly = make_program(
      "costly", NULL,
      "for (int i = 0; i < 150; i++) color = sin(color * 3.0 + gl_FragCoord);");
}

static void
shade(int frame)
{
   draw_with(costly, 3 * 4 * strength);
}

static void
shade_beside_mesh(int frame)
{
   draw_with(small_triangles, 3 * 3000);
   shade(frame);
}

/* Cheap draws come and go ahead of it, as culling has them do. */
static void
shade_anywhere(int frame)
{
   for (int i = 0; i < frame % 7; i++)
      draw_with(small_triangles, 30);
   shade(frame);
}

static void
prepare_vertices(void)
{
   costly = make_program(
      "costly",
      "vec2 sum = vec2(gl_VertexID);"
      "for (int i = 0; i < 150; i++) sum = sin(sum.yx * 3.0 + 1.0);"
      "position = position * 1e-5 + sum;",
      NULL);
}

static void
transform(int frame)
{
   draw_with(costly, 3 * 30000 * strength);
}

static void
prepare_long_vertex_shader(void)
{
   costly = make_program(
      "costly",
      "vec2 sum = vec2(gl_VertexID);"
      "for (int i = 0; i < 60000; i++) sum = sin(sum.yx * 3.0 + 1.0);"
      "position = position * 1e-5 + sum;",
      NULL);
}

static void
transform_few(int frame)
{
   draw_with(costly, 300 * strength);
}

static void
prepare_sampling(void)
{
   bind_noise(TEXTURE_PX * (strength > 1 ? 4 : 1));
   costly = make_program("costly", NULL,
                         "vec2 at = gl_FragCoord.xy * vec2(0.377, 0.713);"
                         "for (int i = 0; i < 24; i++) {"
                         "   color += texture(image, at) * 0.01;"
                         "   at = at.yx * 1.13 + 0.29; }");
}

static void
compile(int frame)
{
   /* No cache has seen this text. */
   struct timespec now;
   clock_gettime(CLOCK_REALTIME, &now);
   char body[8192], *end = body;
   for (int i = 0; i < 40; i++)
      end += sprintf(end, "color = sin(color.yzwx * %d.%ld + gl_FragCoord);",
                     frame + i, now.tv_nsec);

   const GLuint program = make_program("costly", SCATTER, body);
   draw(3);
   glUseProgram(plain);
   glDeleteProgram(program);
}

static void
prepare_transfer(void)
{
   bind_noise(TRANSFER_PX);
}

static void
upload(int frame)
{
   glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TRANSFER_PX, TRANSFER_PX, GL_RGBA,
                   GL_UNSIGNED_BYTE, pixels);
}

static void
read_back(int frame)
{
   glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void
call_often(int frame)
{
   for (int i = 0; i < (strength > 1 ? 20000 : 1500); i++) {
      glBlendFunc(GL_ONE, i % 2 ? GL_ONE : GL_ZERO);
      draw_with(i % 2 ? small_triangles : costly, 3);
   }
}

static void
prepare_calls(void)
{
   costly = make_program("costly", SCATTER, "color.x = 1.0;");
   draw_with(costly, 3);
   glBlendFunc(GL_ONE, GL_ZERO);
   draw_with(costly, 3);
}

static void
compute(int frame)
{
   for (volatile int step = 0; step < 100000; step++)
      continue;
}

static double amount_ms;

static void
doze(int frame)
{
   usleep((useconds_t)(1000 * amount_ms));
}

static const struct scene {
   const char *name;
   void (*prepare)(void);
   void (*cause)(int frame);
} scenes[] = {
   {"gpu", prepare_shading, shade},
   {"compile", NULL, compile},
   {"upload", prepare_transfer, upload},
   {"readback", prepare_transfer, read_back},
   {"draw-calls", prepare_calls, call_often},
   {"program", NULL, compute},
   {"idle", NULL, doze},
   {"vertex", prepare_vertices, transform},
   {"few-vertices", prepare_long_vertex_shader, transform_few},
   {"fragment", prepare_shading, shade_beside_mesh},
   {"sampler", prepare_sampling, shade},
   {"moving", prepare_shading, shade_anywhere},
   {0},
};

/* Drawing grows with the rest of the frame on a slow or busy machine. The other
 * causes do not, and are repeated until they outweigh that rest.
 */
static void
plant(const struct scene *scene, int frame, double least_ms)
{
   amount_ms = outweigh_begin_cause(least_ms);
   if (scene->cause == compute || scene->prepare == prepare_transfer) {
      FOR_MS(CLOCK_PROCESS_CPUTIME_ID, amount_ms)
         scene->cause(frame);
   } else {
      scene->cause(frame);
   }
   outweigh_end_cause();
}

/* A window's swap would hold the program back; that of a pbuffer does not. */
static void
present(const struct window *window)
{
   GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
   glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
   glDeleteSync(fence);
   swap(window);
}

static void
print_checksum(void)
{
   static uint32_t picture[SIZE_PX * SIZE_PX];
   glReadPixels(0, 0, SIZE_PX, SIZE_PX, GL_RGBA, GL_UNSIGNED_BYTE, picture);

   uint32_t sum = 0;
   for (size_t i = 0; i < sizeof(picture) / sizeof(picture[0]); i++)
      sum = sum * 31 + picture[i];
   printf("picture %08x, error %#x\n", sum, glGetError());
}

int
main(int argc, char **argv)
{
   const char *name = argc > 1 ? argv[1] : "";
   const bool is_hitch = strncmp(name, "hitch-", 6) == 0;
   const struct scene *scene = scenes;
   while (scene->name && strcmp(scene->name, name + (is_hitch ? 6 : 0)) != 0)
      scene++;
   require(scene->name, "find that scene");
   const int frame_count = argc > 2 ? number(argv[2]) : 30;
   strength = argc > 3 ? number(argv[3]) : 1;

   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   plain = make_program("background", NULL, "color.y = 0.25;");
   small_triangles = make_program("mesh", SCATTER, NULL);

   /* Blending makes every repeated draw show in the picture. */
   glEnable(GL_BLEND);
   if (scene->prepare)
      scene->prepare();

   for (int frame = 0; frame < frame_count; frame++) {
      glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
      glClear(GL_COLOR_BUFFER_BIT);
      draw_with(plain, 3);

      /* The first frame has it too, so that a hitch is not one of first use. */
      if (scene->cause &&
          (!is_hitch || frame == HITCH_FRAME || (frame == 0 && costly)))
         plant(scene, frame, is_hitch ? HITCH_MS : STEADY_MS);
      present(&window);
      outweigh_end_frame();
   }
   print_checksum();
   return EXIT_SUCCESS;
}

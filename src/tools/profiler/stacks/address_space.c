/* SPDX-License-Identifier: MIT */

#include "address_space.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "capture/clock.h"
#include "capture/stack_ring.h"

#define DELETED   " (deleted)"
#define ANONYMOUS "[anonymous]"
#define VDSO      "[vdso]"

struct mapping {
   uint64_t start, end, file_offset, inode;

   /* Identifies the mapped file: its device and inode, a tab, and its path. */
   char *identity;

   bool is_deleted;
   /* The mapped file. It is NULL until an address in this mapping is looked up.
    */
   struct binary *binary;
};

void
binaries_init(struct binaries *binaries)
{
   binaries->all = g_ptr_array_new_with_free_func(binary_free);
   binaries->latest =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void
binaries_clear(struct binaries *binaries)
{
   g_hash_table_unref(binaries->latest);
   g_ptr_array_unref(binaries->all);
}

static void
clear_mapping(void *mapping)
{
   g_free(((struct mapping *)mapping)->identity);
}

void
address_space_init(struct address_space *space, pid_t process,
                   struct binaries *binaries)
{
   *space = (struct address_space){
      process, binaries, g_array_new(false, false, sizeof(struct mapping))};
   g_array_set_clear_func(space->mappings, clear_mapping);
}

void
address_space_clear(struct address_space *space)
{
   g_array_unref(space->mappings);
}

size_t
read_process_memory(pid_t process, uint64_t address, void *to, size_t size_B)
{
   const ssize_t copied_B =
      process_vm_readv(process, &(struct iovec){to, size_B}, 1,
                       &(struct iovec){(void *)address, size_B}, 1, 0);
   return MAX(copied_B, 0);
}

/* Adds the mapping that a line of /proc/PID/maps describes, if it is
 * executable. The line is "START-END rwxp OFFSET DEVICE INODE PATH".
 */
static void
add_mapping(struct address_space *space, char *line)
{
   struct mapping mapping = {.start = g_ascii_strtoull(line, &line, 16)};
   mapping.end = g_ascii_strtoull(line + (*line == '-'), &line, 16);
   if (strlen(line) < 6 || line[3] != 'x')
      return;
   mapping.file_offset = g_ascii_strtoull(line + 6, &line, 16);

   const char *device = line + (*line == ' ');
   line = strchrnul(device, ' ');
   const int device_B = (int)(line - device);
   mapping.inode = g_ascii_strtoull(line, &line, 10);
   char *path = line + strspn(line, " ");
   mapping.is_deleted = g_str_has_suffix(path, DELETED);
   if (mapping.is_deleted)
      path[strlen(path) - strlen(DELETED)] = '\0';

   /* The vDSOs of 32-bit and 64-bit processes differ, so they get different
    * identities.
    */
   if (g_str_equal(path, VDSO))
      mapping.identity = g_strdup_printf("%d\t" VDSO, mapping.end >> 32 != 0);
   else if (path[0] == '/' && !g_str_equal(path, "/dev/zero"))
      mapping.identity = g_strdup_printf("%.*s %" PRIu64 "\t%s", device_B,
                                         device, mapping.inode, path);
   else
      mapping.identity = g_strdup("\t" ANONYMOUS);
   g_array_append_val(space->mappings, mapping);
   space->is_32_bit = mapping.start >> 32 == 0;
}

void
address_space_read(struct address_space *space)
{
   g_autofree char *path = g_strdup_printf("/proc/%d/maps", space->process);
   g_autofree char *text = NULL;
   space->read_ns = now_ns();
   if (!g_file_get_contents(path, &text, NULL, NULL) || !text[0])
      return;

   g_array_set_size(space->mappings, 0);
   space->lacks_ring = !strstr(text, "/memfd:" STACK_RING_NAME);
   char *rest = text;
   for (char *line; (line = strsep(&rest, "\n"));)
      add_mapping(space, line);
}

/* Copies the process's vDSO into a memory file for libelf, and returns its
 * descriptor or -1. A 64-bit process has the same vDSO as the profiler, so the
 * profiler's own is copied.
 */
static int
open_vdso(const struct address_space *space, const struct mapping *mapping)
{
   const size_t size_B = mapping->end - mapping->start;
   g_autofree char *image = g_malloc(size_B);
   const size_t read_B =
      space->is_32_bit
         ? read_process_memory(space->process, mapping->start, image, size_B)
         : read_process_memory(getpid(), getauxval(AT_SYSINFO_EHDR), image,
                               size_B);
   const int fd = memfd_create("crocus-perf-vdso", MFD_CLOEXEC);
   if (fd >= 0 && write(fd, image, read_B) != (ssize_t)size_B) {
      close(fd);
      return -1;
   }
   return fd;
}

/* Returns -1 unless the path is a regular file. A process can also map a
 * device, and opening a device can have side effects.
 */
static int
open_regular(const char *path)
{
   return g_file_test(path, G_FILE_TEST_IS_REGULAR)
             ? open(path, O_RDONLY | O_CLOEXEC)
             : -1;
}

static struct binary *
open_binary(const struct address_space *space, const struct mapping *mapping)
{
   const char *path = strchr(mapping->identity, '\t') + 1;
   if (path[0] != '/')
      return binary_new(
         path, g_str_equal(path, VDSO) ? open_vdso(space, mapping) : -1, false);

   g_autofree char *link = g_strdup_printf("/proc/%d/exe", space->process);
   g_autofree char *executable = g_file_read_link(link, NULL);
   if (executable && g_str_has_prefix(executable, path) &&
       (!executable[strlen(path)] ||
        g_str_equal(executable + strlen(path), DELETED)))
      return binary_new(path, open_regular(link), true);

   /* Open the file through /proc, because the process may be in a container. A
    * deleted file is reachable only in map_files, which needs root.
    */
   g_autofree char *outside =
      mapping->is_deleted
         ? g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
                           space->process, mapping->start, mapping->end)
         : g_strdup_printf("/proc/%d/root%s", space->process, path);
   int fd = open_regular(outside);

   /* If the process has just ended, its /proc entries are gone. Try the plain
    * path, provided that it has the same inode.
    */
   struct stat file;
   if (fd < 0 && stat(path, &file) == 0 && file.st_ino == mapping->inode)
      fd = open_regular(path);
   return binary_new(path, fd, false);
}

static struct binary *
binary_of(const struct address_space *space, const struct mapping *mapping)
{
   struct binaries *binaries = space->binaries;
   struct binary *binary =
      g_hash_table_lookup(binaries->latest, mapping->identity);
   if (binary && !binary_is_outdated(binary))
      return binary;

   binary = open_binary(space, mapping);
   g_ptr_array_add(binaries->all, binary);

   /* Cache the binary, unless it is an existing file that could not be opened.
    * The open may have failed only because this process has just ended, so try
    * again for the next process that maps the file.
    */
   if (binary->original_fd >= 0 || binary->path[0] != '/' ||
       mapping->is_deleted)
      g_hash_table_insert(binaries->latest, g_strdup(mapping->identity),
                          binary);
   return binary;
}

static int
compare_with_mapping(const void *key, const void *item)
{
   const uint64_t address = *(const uint64_t *)key;
   const struct mapping *mapping = item;
   return address < mapping->start ? -1 : address >= mapping->end;
}

struct binary *
address_space_find(struct address_space *space, uint64_t address,
                   uint64_t *within)
{
   struct mapping *mapping =
      space->mappings->len
         ? bsearch(&address, space->mappings->data, space->mappings->len,
                   sizeof(*mapping), compare_with_mapping)
         : NULL;
   if (!mapping)
      return NULL;
   if (!mapping->binary)
      mapping->binary = binary_of(space, mapping);

   /* Generated code and unreadable files have no symbols, so all their
    * addresses are reported as 0, and each appears as a single function.
    */
   *within = mapping->identity[0] == '\t' || !mapping->binary->elf
                ? 0
                : binary_address_of(mapping->binary, address - mapping->start +
                                                        mapping->file_offset);
   return mapping->binary;
}

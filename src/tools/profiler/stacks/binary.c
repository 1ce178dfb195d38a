/* SPDX-License-Identifier: MIT */

#include "binary.h"

#include <dwarf.h>
#include <gelf.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The profiler reads a library's symbols only after the run, but a program that
 * reloads a plug-in may overwrite the old file before then. So we keep a copy
 * in memory of each library that is not the system's. These are the size limits
 * for one copy and for all copies together.
 */
#define MAX_COPY_B   (64 << 20)
#define MAX_COPIES_B (512 << 20)

/* The approximate length of the start-up code at an ELF entry point. */
#define ENTRY_POINT_B 96

static off_t copies_B;

/* Whether the file is on a read-only FUSE mount, such as an AppImage. Such a
 * file system may be unmounted when the profiled program ends. If the profiler
 * then read its own mapping of the file, it would get SIGBUS.
 */
static bool
may_vanish(int fd)
{
   struct statfs system;
   return fstatfs(fd, &system) == 0 && system.f_type == FUSE_SUPER_MAGIC &&
          system.f_flags & ST_RDONLY;
}

static bool
may_be_overwritten(const struct binary *binary)
{
   return !binary->is_executable && !g_str_has_prefix(binary->path, "/usr/") &&
          !g_str_has_prefix(binary->path, "/lib");
}

/* Copies a file into a memory file, and returns its descriptor. Returns -1 on
 * failure, or if all copies together would exceed MAX_COPIES_B.
 */
static int
copy_file(int fd, off_t size_B)
{
   const int copy = copies_B + size_B <= MAX_COPIES_B
                       ? memfd_create("crocus-perf-library", MFD_CLOEXEC)
                       : -1;
   if (copy >= 0 && sendfile(copy, fd, &(off_t){0}, size_B) != size_B) {
      close(copy);
      return -1;
   }
   copies_B += copy >= 0 ? size_B : 0;
   return copy;
}

/* Returns a descriptor that is safe to read until the end of the run: that of
 * the file itself or of a copy, or else -1.
 */
static int
lasting_file(const struct binary *binary)
{
   const int fd = binary->original_fd;
   const off_t size_B = binary->original.st_size;
   if (may_vanish(fd))
      return copy_file(fd, size_B);
   const int copy = may_be_overwritten(binary) && size_B <= MAX_COPY_B
                       ? copy_file(fd, size_B)
                       : -1;
   return copy >= 0 ? copy : fd;
}

struct binary *
binary_new(const char *path, int fd, bool is_executable)
{
   struct binary *binary = g_new(struct binary, 1);
   *binary = (struct binary){
      .path = g_strdup(path),
      .is_executable = is_executable,
      .fd = fd,
      .original_fd = fd,
      .locations = g_hash_table_new(g_int64_hash, g_int64_equal),
   };
   if (fd < 0 || fstat(fd, &binary->original) != 0)
      return binary;

   elf_version(EV_CURRENT);
   binary->fd = lasting_file(binary);
   binary->elf = elf_begin(binary->fd, ELF_C_READ_MMAP, NULL);
   if (binary->elf && elf_kind(binary->elf) != ELF_K_ELF) {
      elf_end(binary->elf);
      binary->elf = NULL;
   }
   binary->cfi = binary->elf ? dwarf_getcfi_elf(binary->elf) : NULL;
   return binary;
}

void
binary_free(void *data)
{
   struct binary *binary = data;
   dwarf_cfi_end(binary->cfi);
   dwarf_end(binary->dwarf);
   elf_end(binary->elf);
   if (binary->fd >= 0 && binary->fd != binary->original_fd) {
      copies_B -= binary->original.st_size;
      close(binary->fd);
   }
   if (binary->original_fd >= 0)
      close(binary->original_fd);
   g_hash_table_unref(binary->locations);
   g_free(binary->path);
   g_free(binary);
}

bool
binary_is_outdated(const struct binary *binary)
{
   struct stat now;
   return fstat(binary->original_fd, &now) == 0 &&
          (now.st_size != binary->original.st_size ||
           now.st_mtim.tv_sec != binary->original.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != binary->original.st_mtim.tv_nsec);
}

bool
binary_is_readable(const struct binary *binary)
{
   return binary->elf &&
          (binary->fd != binary->original_fd || !binary_is_outdated(binary));
}

/* Returns false if there is no segment with that index. */
static bool
get_segment(const struct binary *binary, int index, GElf_Phdr *segment)
{
   return binary->elf && gelf_getphdr(binary->elf, index, segment);
}

uint64_t
binary_address_of(const struct binary *binary, uint64_t file_offset)
{
   GElf_Phdr segment;
   for (int i = 0; get_segment(binary, i, &segment); i++) {
      if (segment.p_type == PT_LOAD &&
          file_offset - segment.p_offset < segment.p_filesz)
         return file_offset - segment.p_offset + segment.p_vaddr;
   }
   return file_offset;
}

const uint8_t *
binary_bytes(const struct binary *binary, uint64_t address, size_t size_B)
{
   size_t file_B = 0;
   const char *file = binary->elf ? elf_rawfile(binary->elf, &file_B) : NULL;
   GElf_Phdr segment;
   for (int i = 0; file && get_segment(binary, i, &segment); i++) {
      const uint64_t within_B = address - segment.p_vaddr;
      const uint64_t offset_B = segment.p_offset + within_B;
      if (segment.p_type == PT_LOAD && within_B < segment.p_filesz &&
          size_B <= segment.p_filesz - within_B && offset_B < file_B &&
          size_B <= file_B - offset_B)
         return (const uint8_t *)file + offset_B;
   }
   return NULL;
}

/* Returns the start of the function symbol that contains the address, or the
 * address itself if there is no such symbol.
 */
static uint64_t
symbol_start(const struct binary *binary, uint64_t address)
{
   GElf_Shdr header;
   GElf_Sym symbol;
   for (Elf_Scn *section = NULL;
        (section = elf_nextscn(binary->elf, section));) {
      Elf_Data *table =
         gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB
            ? elf_getdata(section, NULL)
            : NULL;
      for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
         if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
             address - symbol.st_value < symbol.st_size)
            return symbol.st_value;
      }
   }
   return address;
}

/* Returns the start of the function that contains the address, or the address
 * itself if that is unknown. libdw cannot give this, because it reports only
 * the address range of one unwinding rule. So this searches the sorted table of
 * function starts in .eh_frame_hdr, which every linker writes in the same
 * encoding. It uses the symbol table instead for a static program, which has no
 * .eh_frame_hdr, and for a file with .debug_frame, whose functions are missing
 * from that table.
 */
uint64_t
binary_function_start(const struct binary *binary, uint64_t address)
{
   static const uint8_t encoding[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
                                      DW_EH_PE_udata4,
                                      DW_EH_PE_datarel | DW_EH_PE_sdata4};
   const size_t header_B = 12, entry_B = 8;

   GElf_Phdr segment = {0};
   for (int i = 0; segment.p_type != PT_GNU_EH_FRAME; i++) {
      if (binary->dwarf || !get_segment(binary, i, &segment))
         return symbol_start(binary, address);
   }
   const uint8_t *table =
      binary_bytes(binary, segment.p_vaddr, segment.p_filesz);
   if (!table || segment.p_filesz < header_B ||
       memcmp(table, encoding, sizeof(encoding)) != 0)
      return address;

   uint32_t count;
   memcpy(&count, table + header_B - sizeof(count), sizeof(count));
   uint64_t found = address;
   size_t low = 0, high = MIN(count, (segment.p_filesz - header_B) / entry_B);
   while (low < high) {
      const size_t middle = low + (high - low) / 2;
      int32_t offset;
      memcpy(&offset, table + header_B + middle * entry_B, sizeof(offset));
      if (segment.p_vaddr + offset <= address) {
         found = segment.p_vaddr + offset;
         low = middle + 1;
      } else {
         high = middle;
      }
   }
   return found;
}

static bool
has_debug_frame(Elf *elf)
{
   size_t names;
   GElf_Shdr header;
   if (elf_getshdrstrndx(elf, &names) != 0)
      return false;
   for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
      if (gelf_getshdr(section, &header) &&
          g_strcmp0(elf_strptr(elf, names, header.sh_name), ".debug_frame") ==
             0)
         return true;
   }
   return false;
}

Dwarf_Frame *
binary_find_rules(struct binary *binary, uint64_t address)
{
   Dwarf_Frame *rules;
   if (binary->cfi && dwarf_cfi_addrframe(binary->cfi, address, &rules) == 0)
      return rules;

   if (!binary->has_tried_dwarf && binary->elf && has_debug_frame(binary->elf))
      binary->dwarf = dwarf_begin(binary->fd, DWARF_C_READ);
   binary->has_tried_dwarf = true;
   Dwarf_CFI *cfi = binary->dwarf ? dwarf_getcfi(binary->dwarf) : NULL;
   return cfi && dwarf_cfi_addrframe(cfi, address, &rules) == 0 ? rules : NULL;
}

bool
binary_is_entry_point(const struct binary *binary, uint64_t address)
{
   GElf_Ehdr header;
   return binary->elf && gelf_getehdr(binary->elf, &header) && header.e_entry &&
          address - header.e_entry < ENTRY_POINT_B;
}

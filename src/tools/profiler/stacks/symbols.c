/* SPDX-License-Identifier: MIT */

#include "symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "function_names.h"

/* Debug information nests no deeper than this unless it is damaged. */
#define MAX_NESTING 128

/* The addresses of a symbol, a compilation unit or a function. */
struct range {
   uint64_t start, end;
   const char *symbol;
   Dwarf_Die die;
};

struct symbols {
   Dwfl *session;
   Dwfl_Module *module;
   GArray *table;
   GArray *units;

   /* The amount to subtract from an address to get the address that the debug
    * information uses.
    */
   Dwarf_Addr bias;

   /* Caches each compilation unit's functions, as a sorted GArray of struct
    * range. The key is the unit's Dwarf_Die::addr.
    */
   GHashTable *functions;

   /* Caches each function's qualified name, by its Dwarf_Die::addr. */
   GHashTable *names;
};

static GArray *
new_ranges(void)
{
   return g_array_new(false, false, sizeof(struct range));
}

/* Sorts ranges by their start. Among symbols at one address, the best name
 * comes last, since look-ups take the last. The best has the fewest leading
 * underscores, and then is the shortest: `read`, not `__libc_read`.
 */
static int
compare_ranges(const void *first, const void *second)
{
   const struct range *a = first, *b = second;
   if (a->start != b->start || !a->symbol)
      return (a->start > b->start) - (a->start < b->start);
   const int underscores =
      (int)strspn(b->symbol, "_") - (int)strspn(a->symbol, "_");
   const int length =
      (int)strcspn(b->symbol, "@") - (int)strcspn(a->symbol, "@");
   return underscores ? underscores
          : length    ? length
                      : strcmp(b->symbol, a->symbol);
}

static struct range *
find_range(const GArray *ranges, uint64_t address)
{
   unsigned low = 0, high = ranges->len;
   while (low < high) {
      const unsigned middle = low + (high - low) / 2;
      if (g_array_index(ranges, struct range, middle).start <= address)
         low = middle + 1;
      else
         high = middle;
   }
   struct range *range =
      low ? &g_array_index(ranges, struct range, low - 1) : NULL;
   return range && address < range->end ? range : NULL;
}

static void
load_table(struct symbols *symbols)
{
   const int count = dwfl_module_getsymtab(symbols->module);
   for (int i = 1; i < count; i++) {
      GElf_Sym symbol;
      GElf_Addr address;
      const char *name = dwfl_module_getsym_info(symbols->module, i, &symbol,
                                                 &address, NULL, NULL, NULL);
      if (!name || !name[0] || !symbol.st_size ||
          symbol.st_shndx == SHN_UNDEF ||
          GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
         continue;
      const struct range range = {address, address + symbol.st_size, name};
      g_array_append_val(symbols->table, range);
   }
   g_array_sort(symbols->table, compare_ranges);
}

/* Appends a struct range to `ranges` for each address range of the DWARF entry
 * `extent`, and stores `die` in each as the entry that a look-up will find.
 * Ranges at address 0 are skipped, because they are functions that the linker
 * has discarded.
 */
static void
add_ranges(GArray *ranges, Dwarf_Die *extent, const Dwarf_Die *die)
{
   struct range range = {.die = *die};
   Dwarf_Addr base;
   for (ptrdiff_t offset = 0;
        (offset = dwarf_ranges(extent, offset, &base, &range.start,
                               &range.end)) > 0;) {
      if (range.start && range.start < range.end)
         g_array_append_val(ranges, range);
   }
}

/* Lists the address ranges of the compilation units. It does not use
 * .debug_aranges, because Clang omits that section.
 */
static void
load_units(struct symbols *symbols)
{
   Dwarf *dwarf = dwfl_module_getdwarf(symbols->module, &symbols->bias);
   Dwarf_Die unit, split;
   uint8_t type;
   for (Dwarf_CU *at = NULL;
        dwarf &&
        dwarf_get_units(dwarf, at, &at, NULL, &type, &unit, &split) == 0;) {
      if (type == DW_UT_compile || type == DW_UT_skeleton)
         add_ranges(symbols->units, &unit,
                    type == DW_UT_skeleton && split.addr ? &split : &unit);
   }
   g_array_sort(symbols->units, compare_ranges);
}

struct symbols *
symbols_open(const struct binary *binary, bool wants_debug_info)
{
   static const Dwfl_Callbacks callbacks = {
      .find_debuginfo = dwfl_standard_find_debuginfo,
      .section_address = dwfl_offline_section_address,
   };
   struct symbols *symbols = g_new(struct symbols, 1);
   *symbols = (struct symbols){
      .session = dwfl_begin(&callbacks),
      .table = new_ranges(),
      .units = new_ranges(),
      .functions =
         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      .names = g_hash_table_new(NULL, NULL),
   };
   const int fd = symbols->session && binary_is_readable(binary)
                     ? fcntl(binary->fd, F_DUPFD_CLOEXEC, 0)
                     : -1;
   if (fd < 0)
      return symbols;

   symbols->module = dwfl_report_elf(symbols->session, binary->path,
                                     binary->path, fd, 0, true);
   dwfl_report_end(symbols->session, NULL, NULL);
   if (!symbols->module) {
      close(fd);
      return symbols;
   }
   load_table(symbols);
   if (wants_debug_info)
      load_units(symbols);
   return symbols;
}

void
symbols_close(struct symbols *symbols)
{
   g_array_unref(symbols->table);
   g_array_unref(symbols->units);
   g_hash_table_unref(symbols->functions);
   g_hash_table_unref(symbols->names);
   dwfl_end(symbols->session);
   g_free(symbols);
}

const char *
symbols_build_id(const struct symbols *symbols)
{
   const unsigned char *bytes;
   const int size_B =
      symbols->module
         ? dwfl_module_build_id(symbols->module, &bytes, &(GElf_Addr){0})
         : 0;
   g_autoptr(GString) text = g_string_new(NULL);
   for (int i = 0; i < size_B; i++)
      g_string_append_printf(text, "%02x", bytes[i]);
   return size_B > 0 ? text_keep(text->str) : NULL;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it. */

/* Appends the address ranges of all functions below `parent`. It also searches
 * inside functions, which can contain lambdas and local classes.
 */
static void
add_functions(GArray *ranges, Dwarf_Die *parent, unsigned nesting)
{
   Dwarf_Die die;
   if (nesting > MAX_NESTING || dwarf_child(parent, &die) != 0)
      return;
   do {
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_subprogram)
         add_ranges(ranges, &die, &die);
      if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace ||
          tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
          tag == DW_TAG_union_type || tag == DW_TAG_lexical_block ||
          tag == DW_TAG_module)
         add_functions(ranges, &die, nesting + 1);
   } while (dwarf_siblingof(&die, &die) == 0);
}

/* NOLINTEND(misc-no-recursion) */

static const char *
text_attribute(Dwarf_Die *die, unsigned name)
{
   Dwarf_Attribute attribute;
   return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Builds the name with its namespaces and classes, for a C++ function that has
 * no symbol.
 */
static const char *
qualified_name(Dwarf_Die die)
{
   Dwarf_Attribute attribute;
   for (unsigned i = 0; i < MAX_NESTING; i++) {
      if (!(dwarf_attr(&die, DW_AT_abstract_origin, &attribute) ||
            dwarf_attr(&die, DW_AT_specification, &attribute)) ||
          !dwarf_formref_die(&attribute, &die))
         break;
   }

   g_autoptr(GString) name = g_string_new(dwarf_diename(&die));
   Dwarf_Die unit, *scopes = NULL;
   const int language =
      dwarf_diecu(&die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : DW_LANG_C;
   const bool is_c = language == DW_LANG_C || language == DW_LANG_C89 ||
                     language == DW_LANG_C99 || language == DW_LANG_C11;
   const int count = is_c ? 0 : dwarf_getscopes_die(&die, &scopes);
   for (int i = 1; name->len && i < count - 1; i++) {
      const char *scope = dwarf_diename(&scopes[i]);
      if (!scope && dwarf_tag(&scopes[i]) == DW_TAG_namespace)
         scope = "(anonymous namespace)";
      if (scope)
         g_string_prepend(g_string_prepend(name, "::"), scope);
   }
   if (count > 0)
      free(scopes);
   return name->len ? text_keep(name->str) : NULL;
}

/* Returns a function's qualified name, or NULL. A name built from the enclosing
 * scopes is cached, because finding those walks the whole compilation unit.
 */
static const char *
name_of(struct symbols *symbols, Dwarf_Die *die)
{
   const char *symbol = text_attribute(die, DW_AT_linkage_name);
   if (!symbol)
      symbol = text_attribute(die, DW_AT_MIPS_linkage_name);
   if (symbol && g_str_has_prefix(symbol, "_Z"))
      return function_name_of(symbol);

   Dwarf_Attribute attribute;
   Dwarf_Die origin = *die;
   dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute),
                     &origin);
   const char *name = g_hash_table_lookup(symbols->names, origin.addr);
   if (!name) {
      name = qualified_name(origin);
      g_hash_table_insert(symbols->names, origin.addr, (char *)name);
   }
   return name;
}

/* Sets the function's source file and line. It avoids dwarf_decl_file(),
 * because in libdw 0.188 that takes DWARF 5's file number 0 to mean no file.
 */
static void
set_source(struct function *function, Dwarf_Die *die)
{
   Dwarf_Attribute attribute;
   Dwarf_Word index;
   Dwarf_Die unit;
   Dwarf_Files *files;
   int line;
   if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute),
                       &index) != 0 ||
       !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
       dwarf_getsrcfiles(&unit, &files, NULL) != 0)
      return;
   const char *file = dwarf_filesrc(files, index, NULL, NULL);
   if (!file || g_str_equal(file, "???"))
      return;

   const char *folder = text_attribute(&unit, DW_AT_comp_dir);
   g_autofree char *path = folder && g_path_is_absolute(folder)
                              ? g_canonicalize_filename(file, folder)
                              : g_strdup(file);
   function->file = text_keep(path);
   if (dwarf_decl_line(die, &line) == 0 && line > 0)
      function->line = line;
}

/* Replaces the DWARF entry `die` with the child entry, a lexical block or an
 * inlined function, that contains the address. Returns false if no child does.
 */
static bool
descend(Dwarf_Die *die, uint64_t address)
{
   Dwarf_Die child;
   if (dwarf_child(die, &child) != 0)
      return false;
   do {
      const int tag = dwarf_tag(&child);
      if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
          dwarf_haspc(&child, address) > 0) {
         *die = child;
         return true;
      }
   } while (dwarf_siblingof(&child, &child) == 0);
   return false;
}

static const struct range *
find_function(const struct symbols *symbols, uint64_t address)
{
   struct range *unit = find_range(symbols->units, address);
   if (!unit)
      return NULL;

   /* The list of functions is cached per compilation unit, not per range,
    * because a C++ unit has a separate range for nearly every function.
    */
   GArray *functions = g_hash_table_lookup(symbols->functions, unit->die.addr);
   if (!functions) {
      functions = new_ranges();
      add_functions(functions, &unit->die, 0);
      g_array_sort(functions, compare_ranges);
      g_hash_table_insert(symbols->functions, unit->die.addr, functions);
   }
   return find_range(functions, address);
}

void
symbols_find(struct symbols *symbols, uint64_t address, GArray *functions)
{
   const struct range *symbol = find_range(symbols->table, address);
   const struct range *described =
      find_function(symbols, address - symbols->bias);
   Dwarf_Die die = described ? described->die : (Dwarf_Die){0};

   struct function function = {.line = NONE};
   /* Prefer the symbol's name to that in the debug information, except for
    * Rust's symbols, which begin with _R and which we cannot demangle.
    */
   if (described && (!symbol || g_str_has_prefix(symbol->symbol, "_R")))
      function.name = name_of(symbols, &die);
   if (symbol && !function.name)
      function.name = function_name_of(symbol->symbol);
   function.has_symbol = function.name;
   if (described)
      set_source(&function, &die);
   g_array_append_val(functions, function);

   for (unsigned i = 0;
        described && i < MAX_NESTING && descend(&die, address - symbols->bias);
        i++) {
      if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
         continue;
      function = (struct function){name_of(symbols, &die), .has_symbol = true,
                                   .is_inlined = true, .line = NONE};
      set_source(&function, &die);
      if (function.name)
         g_array_append_val(functions, function);
   }
}

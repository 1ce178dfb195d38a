/* SPDX-License-Identifier: MIT */

/*
 * scripts/gen_metrics.py turns XML into constant C arrays, the "tables", that
 * list the counters and metric sets of each platform (GPU model). This header
 * has the types of those tables, and of the inputs to the counters' equations.
 * It is the only header of src/intel/perf that the tables depend on, apart from
 * the arithmetic of oa_exact.h.
 *
 * A platform lists each counter once, however many metric sets have it. For
 * each set, a table says which counters it supplies, and by which equation. A
 * group is what programs see: a named list of counters.
 *
 * Tables refer to each other by index, and to strings by offset. Without
 * pointers, the dynamic linker has almost nothing to relocate when it loads the
 * driver.
 */

#ifndef OA_TABLES_H
#define OA_TABLES_H

#include <stdbool.h>
#include <stdint.h>

#define OA_MAX_A_COUNTERS 45
#define OA_B_COUNTERS     8
#define OA_C_COUNTERS     8
#define OA_MAX_REGISTERS  32

/* The counters' equations cannot overflow for measurements up to this many
 * seconds.
 */
#define OA_MAX_MEASUREMENT_S (24 * 60 * 60)

/* The raw totals of a measurement: how much each hardware counter grew. The
 * counters' equations in the XML files access them with READ, as in "A 7 READ".
 */
struct oa_totals {
   /* The measured time in timestamp ticks. Equations get this value by writing
    * "GPU_TIME 0 READ".
    */
   uint64_t ticks;

   /* The GPU's cycles, from Gen8. Equations get this value by writing
    * "GPU_CLOCK 0 READ".
    */
   uint64_t clocks;
   uint64_t a[OA_MAX_A_COUNTERS];
   uint64_t b[OA_B_COUNTERS];
   uint64_t c[OA_C_COUNTERS];

   /* How much each counter with its own register, such as a pipeline statistic,
    * grew. The index is that of oa_platform::registers.
    */
   uint64_t registers[OA_MAX_REGISTERS];

   /* The time from the measurement's start to its end, including the gaps
    * between batches.
    */
   uint64_t wall_ticks;
   uint64_t spans;
   uint64_t status; /* enum oa_status */
/* "pec" holds the totals of the raw hardware counters on GPUs after Gen12,
 * whose equations call those counters PEC. The member exists only in code that
 * is generated for those GPUs, which defines OA_LATER_PLATFORMS.
 */
#ifdef OA_LATER_PLATFORMS
   uint64_t pec[64];
#endif
   /* The time, in timestamp ticks, that the GPU spent saving and restoring our
    * context when it was preempted. The cycle count "clocks" includes this
    * time, but the measured time "ticks" does not.
    */
   uint64_t switch_ticks;
};

/* The properties of a GPU that the counters' equations in the XML files use as
 * variables, such as $SubsliceMask.
 */
struct oa_variables {
   uint64_t eu_count;
   uint64_t slice_count;
   uint64_t subslice_count;
   uint64_t threads_per_eu;
   uint64_t slice_mask;
   /* A bit for each subslice (group of shader cores) that the GPU has.
    * Subslices are grouped into slices, and each slice takes up 3 consecutive
    * bits of the mask, or 8 from Gen11 on.
    */
   uint64_t subslice_mask;
   uint64_t timestamp_hz;
   uint64_t max_gpu_hz;
   /* The value of the variable $QueryMode in Intel's counter equations. 1 means
    * that the counters are read by commands in a batch, and not sampled
    * periodically. We always set it to 1.
    */
   uint64_t query_mode;
   uint64_t revision; /* the PCI revision */
#ifdef OA_LATER_PLATFORMS
   uint64_t compute_engine_count;
   uint64_t copy_engine_count;
#endif
};

union oa_value {
   uint64_t u64;
   double f64;
};

/* A string, given as its offset in oa_strings[], which has all the generated
 * names and descriptions one after another.
 */
typedef uint32_t oa_string_id;

/* A formula from the XML files, such as that of a counter, given as its index
 * in oa_equations[].
 */
typedef uint16_t oa_equation_id;
#define OA_NO_EQUATION 0

/* The classes of raw totals from which counters are computed. A, B and C are
 * the three banks of hardware counters. A measurement can lose some classes and
 * keep others, as when Gen12 loses its B and C counters to a preemption.
 */
enum oa_input {
   OA_INPUT_TIME = 1 << 0, /* oa_totals::ticks */
   OA_INPUT_CLOCK = 1 << 1,
   /* The hardware's main bank of counters (the A counters): A0 to A31, or on
    * Haswell the whole bank.
    */
   OA_INPUT_A = 1 << 2,

   /* The hardware counters A32, A34 and A35 of Gen8 and later. They are a
    * separate class because they have only 32 bits, while A0 to A31 have 40.
    */
   OA_INPUT_NARROW_A = 1 << 3,

   OA_INPUT_B_C = 1 << 4,
   OA_INPUT_PERFCNT = 1 << 5,

   /* The hardware counter A33 of Gen8 and later. It is a separate class because
    * it has only 32 bits, and can wrap sooner than any other counter.
    */
   OA_INPUT_A33 = 1 << 6,

   /* Unlike the other bits, this one names no value that a counter's equation
    * reads. It means that the counter can be measured only while the counter
    * hardware is configured with a metric set.
    */
   OA_INPUT_SET = 1 << 7,
};

#define OA_ALL_INPUTS (2 * OA_INPUT_SET - 1)

/* The raw totals that need the GPU's counter hardware (the OA unit), as a mask
 * of enum oa_input.
 */
#define OA_UNIT_INPUTS (OA_ALL_INPUTS & ~OA_INPUT_TIME)

struct oa_equation {
   /* Computes the equation's value. The result is in the union's member f64 if
    * the equation gives the value or the maximum of a floating-point counter,
    * and in u64 otherwise. An equation that gives a maximum, or tests whether a
    * GPU has a counter, never reads "totals", so that argument may be NULL for
    * it.
    */
   union oa_value (*evaluate)(const struct oa_variables *variables,
                              const struct oa_totals *totals);
   /* A bit for each entry of oa_totals::registers that the equation reads. */
   uint32_t register_mask;

   /* The equation as text for users to read, in the reverse Polish notation of
    * Intel's XML and with the changes from corrections.xml.
    */
   oa_string_id text;

   /* The totals that the equation reads, directly or through other counters, as
    * a mask of enum oa_input.
    */
   uint8_t inputs;
};

enum oa_data_type {
   OA_TYPE_UINT64,
   OA_TYPE_FLOAT,
};

enum oa_semantic {
   OA_SEMANTIC_EVENT,
   OA_SEMANTIC_DURATION,
   OA_SEMANTIC_THROUGHPUT,
   OA_SEMANTIC_RATIO,
   OA_SEMANTIC_RAW,
};

/* The units that need special handling, such as scaling for Gallium's HUD. Any
 * other unit is OA_UNIT_OTHER, and is known only by oa_counter::unit_name.
 */
enum oa_unit_kind {
   OA_UNIT_OTHER,
   OA_UNIT_PERCENT,
   OA_UNIT_BYTES,
   OA_UNIT_HZ,
   OA_UNIT_NS,
   OA_UNIT_US,
};

struct oa_counter {
   oa_string_id name;   /* unique within the platform */
   oa_string_id symbol; /* unique within the platform */
   oa_string_id description;
   oa_string_id unit_name;

   /* The equation that tests whether a particular GPU has this counter, or
    * OA_NO_EQUATION if every GPU of the family has it.
    */
   oa_equation_id availability;

   oa_equation_id maximum; /* OA_NO_EQUATION if there is no fixed maximum */

   /* The equation that computes the counter without a metric set (a
    * configuration of the counter hardware). Pipeline statistics, for example,
    * have such an equation. OA_NO_EQUATION if the counter needs a set.
    */
   oa_equation_id without_set;

   uint8_t data_type; /* enum oa_data_type */
   uint8_t semantic;  /* enum oa_semantic */
   uint8_t unit_kind; /* enum oa_unit_kind */

   /* True if values from two measurements can be added, as counts can; false if
    * they must be averaged.
    */
   bool additive;
};

/* One register write of a metric set, in the layout that the kernel expects. */
struct oa_register_write {
   uint32_t address;
   uint32_t value;
};

/* A list of register writes that set the counter hardware up: the "count"
 * entries of oa_register_writes[] from "first" on.
 */
struct oa_write_list {
   uint32_t first;
   uint32_t count;
};

struct oa_mux_config {
   oa_equation_id availability;
   struct oa_write_list writes;
};

struct oa_set {
   oa_string_id name;
   oa_string_id symbol;
   oa_string_id guid;

   /* A metric set has alternative lists of register writes for the GPU's
    * multiplexers, which route signals to the counters. These lists are the
    * mux_count entries of oa_mux_configs[] that start at the index first_mux.
    * We use the first list whose availability test passes on this GPU.
    */
   uint16_t first_mux;

   uint16_t mux_count;
   struct oa_write_list boolean_writes;
   struct oa_write_list flex_writes;
};

enum oa_group_kind {
   /* The counters of one metric set. Such a group has the same index in
    * oa_platform::groups as its set has in oa_platform::sets.
    */
   OA_GROUP_SET,

   OA_GROUP_STATISTICS, /* the pipeline statistics */
   /* Counters about the measurement itself, such as Result Status. */
   OA_GROUP_STATUS,
   OA_GROUP_RAW, /* the unscaled totals of the hardware's A, B and C counters */
   /* Metrics that have the same name on every GPU, and user-defined ones. */
   OA_GROUP_DERIVED,

   /* The pipeline statistics, in the order that Intel's Metrics Discovery
    * library expects.
    */
   OA_GROUP_RAW_STATISTICS,
};

struct oa_group {
   oa_string_id name;

   /* The indices of the group's counters are the member_count entries of
    * oa_group_members[] from first_member on.
    */
   uint32_t first_member;

   uint16_t member_count;
   uint8_t kind; /* enum oa_group_kind */
};

/* A counter that has its own register, such as a pipeline statistic. A batch
 * stores it with MI_STORE_REGISTER_MEM.
 */
struct oa_register {
   uint32_t address;
   uint32_t bits; /* the width at which it wraps; always more than 32 */
};

struct oa_platform {
   /* The name of the GPU model, such as "sklgt2": its "chipset" attribute in
    * platforms.xml, in lower case.
    */
   const char *name;
   const struct oa_counter *counters;
   const struct oa_set *sets;
   const struct oa_group *groups;
   const struct oa_register *registers;
   /* A table with a row for each metric set and a column for each counter.
    * supply[set * counter_count + counter] is the equation that computes the
    * counter while the GPU runs that set, or OA_NO_EQUATION if there is none. A
    * set can have an equation even for a counter that its entry in "groups",
    * the list that programs see, does not include.
    */
   const oa_equation_id *supply;
   uint16_t counter_count;
   uint16_t set_count;
   uint16_t group_count;
   uint16_t register_count;
};

extern const char oa_strings[];
extern const struct oa_equation oa_equations[];
extern const struct oa_register_write oa_register_writes[];
extern const struct oa_mux_config oa_mux_configs[];
extern const uint16_t oa_group_members[];
extern const struct oa_platform oa_platforms[];
extern const unsigned oa_platform_count;

static inline const char *
oa_string(oa_string_id id)
{
   return &oa_strings[id];
}

#endif

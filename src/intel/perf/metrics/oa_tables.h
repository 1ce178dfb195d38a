/* SPDX-License-Identifier: MIT */

/*
 * The tables that gen_metrics.py writes, and the inputs of its
 * equations. Generated code includes nothing else of the core.
 *
 * A platform lists each counter once, by meaning. A set knows which of those
 * counters it can supply, and by which equation. A group is what clients see:
 * a named list of counters.
 *
 * Tables link by index and strings by offset, so that loading the driver
 * relocates next to nothing.
 */

#ifndef OA_TABLES_H
#define OA_TABLES_H

#include <stdbool.h>
#include <stdint.h>

#define OA_MAX_A_COUNTERS 45
#define OA_B_COUNTERS     8
#define OA_C_COUNTERS     8
#define OA_MAX_REGISTERS  32

/* Equations are exact for measurements up to this long. */
#define OA_MAX_MEASUREMENT_S (24 * 60 * 60)

/* What a measurement added up: the operands of READ. */
struct oa_totals {
   uint64_t ticks;  /* GPU_TIME 0: timestamp ticks inside the spans */
   uint64_t clocks; /* GPU_CLOCK 0: from Gen8 */
   uint64_t a[OA_MAX_A_COUNTERS];
   uint64_t b[OA_B_COUNTERS];
   uint64_t c[OA_C_COUNTERS];
   uint64_t registers[OA_MAX_REGISTERS]; /* as oa_platform::registers */
   uint64_t wall_ticks; /* from the first snapshot to the last */
   uint64_t spans;
   uint64_t status;       /* enum oa_status */
#ifdef OA_LATER_PLATFORMS /* set only by tables for GPUs after Gen12 */
   uint64_t pec[64];
#endif
   /* Beyond "ticks", the time of context switches that "clocks" holds. */
   uint64_t switch_ticks;
};

/* The device's $Variables. */
struct oa_variables {
   uint64_t eu_count;
   uint64_t slice_count;
   uint64_t subslice_count;
   uint64_t threads_per_eu;
   uint64_t slice_mask;
   uint64_t subslice_mask; /* three bits a slice; eight from Gen11 */
   uint64_t timestamp_hz;
   uint64_t max_gpu_hz;
   uint64_t query_mode; /* 1 where a batch takes the measurement */
   uint64_t revision;   /* the PCI revision */
#ifdef OA_LATER_PLATFORMS
   uint64_t compute_engine_count;
   uint64_t copy_engine_count;
#endif
};

union oa_value {
   uint64_t u64;
   double f64;
};

/* An offset into oa_strings. */
typedef uint32_t oa_string_id;

/* An index into oa_equations. */
typedef uint16_t oa_equation_id;
#define OA_NO_EQUATION 0

/* The totals that a measurement can lose or lack apart from the others. */
enum oa_input {
   OA_INPUT_TIME = 1 << 0, /* oa_totals::ticks */
   OA_INPUT_CLOCK = 1 << 1,
   OA_INPUT_A = 1 << 2,        /* A0 to A31; on Haswell, every A counter */
   OA_INPUT_NARROW_A = 1 << 3, /* from Gen8, A32, A34 and A35: 32 bits */
   OA_INPUT_B_C = 1 << 4,
   OA_INPUT_PERFCNT = 1 << 5,
   OA_INPUT_A33 = 1 << 6, /* from Gen8; it has 32 bits, and can count faster */
   /* No equation has this one. It stands for needing a set at all. */
   OA_INPUT_SET = 1 << 7,
};

#define OA_ALL_INPUTS  (2 * OA_INPUT_SET - 1)
#define OA_UNIT_INPUTS (OA_ALL_INPUTS & ~OA_INPUT_TIME) /* need the OA unit */

struct oa_equation {
   /* Gives f64 for a float counter or its maximum, else u64. Availability
    * tests give u64 and, like maxima, never look at the totals.
    */
   union oa_value (*evaluate)(const struct oa_variables *variables,
                              const struct oa_totals *totals);
   uint32_t register_mask; /* the oa_totals::registers that it reads */
   oa_string_id text;      /* its RPN, corrections applied */
   uint8_t inputs;         /* enum oa_input: what it and its references read */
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

/* The units that code treats specially; oa_counter::unit_name spells all. */
enum oa_unit_kind {
   OA_UNIT_OTHER,
   OA_UNIT_PERCENT,
   OA_UNIT_BYTES,
   OA_UNIT_HZ,
   OA_UNIT_NS,
   OA_UNIT_US,
};

struct oa_counter {
   oa_string_id name;   /* unique in the platform */
   oa_string_id symbol; /* likewise */
   oa_string_id description;
   oa_string_id unit_name;
   oa_equation_id availability; /* none: every device has it */
   oa_equation_id maximum;      /* none: no bound is known beforehand */
   oa_equation_id without_set;  /* none: it needs the OA unit */
   uint8_t data_type;           /* enum oa_data_type */
   uint8_t semantic;            /* enum oa_semantic */
   uint8_t unit_kind;           /* enum oa_unit_kind */
   bool additive; /* two measurements sum (a count); else they average */
};

/* Address and value, laid out as the kernel takes them. */
struct oa_register_write {
   uint32_t address;
   uint32_t value;
};

/* A run of oa_register_writes. */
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
   uint16_t first_mux; /* in oa_mux_configs; the first available one wins */
   uint16_t mux_count;
   struct oa_write_list boolean_writes;
   struct oa_write_list flex_writes;
};

enum oa_group_kind {
   OA_GROUP_SET,            /* group i is set i */
   OA_GROUP_STATISTICS,     /* the pipeline statistics */
   OA_GROUP_STATUS,         /* Result Status, wall time, spans */
   OA_GROUP_RAW,            /* the accumulated A, B and C values */
   OA_GROUP_DERIVED,        /* portable metrics, and the user's own */
   OA_GROUP_RAW_STATISTICS, /* statistics in Metrics Discovery's order */
};

struct oa_group {
   oa_string_id name;
   uint32_t first_member; /* in oa_group_members, which holds counter indices */
   uint16_t member_count;
   uint8_t kind; /* enum oa_group_kind */
};

/* A counter register outside the report, stored with MI_STORE_REGISTER_MEM. */
struct oa_register {
   uint32_t address;
   uint32_t bits; /* it wraps at this width, above 32 */
};

struct oa_platform {
   const char *name; /* its chipset in platforms.xml, in lower case */
   const struct oa_counter *counters;
   const struct oa_set *sets;
   const struct oa_group *groups;
   const struct oa_register *registers;
   /* [set * counter_count + counter]: how the set supplies the counter,
    * whether or not its group lists it; none where it cannot.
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

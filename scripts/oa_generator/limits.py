# SPDX-License-Identifier: MIT
"""What the generator refuses."""

FILE_B = 32 << 20
ELEMENT_DEPTH = 8

# GL_INTEL_performance_query allows names of 256 bytes and descriptions of 1024, with the NUL.
NAME_B = 255
DESCRIPTION_B = 1023
SYMBOL_B = 127

EQUATION_TOKENS = 512
REFERENCE_DEPTH = 16
# Counted with references expanded. It bounds a function's code and its stack.
EQUATION_STEPS = 512
# oa_exact.h has 1024 bits, and needs room to scale a quotient before rounding it.
INTERMEDIATE_BITS = 896

# The supply table has a cell for each set and counter, so both are kept moderate.
PLATFORM_SETS = 256
PLATFORM_COUNTERS = 4096
PLATFORM_REGISTERS = 32
TABLE_ENTRIES = 0xffff

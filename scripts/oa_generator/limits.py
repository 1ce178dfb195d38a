# SPDX-License-Identifier: MIT
"""Limits on the generator's input. Exceeding one is an error."""

FILE_B = 32 << 20
ELEMENT_DEPTH = 8

# GL_INTEL_performance_query allows 256 bytes for a name and 1024 for a description, including the
# terminating NUL.
NAME_B = 255
DESCRIPTION_B = 1023
SYMBOL_B = 127

EQUATION_TOKENS = 512
REFERENCE_DEPTH = 16
# The most operations in one equation, including those of the counters that it refers to. This
# limits the code size and stack use of each generated function.
EQUATION_STEPS = 512
# The most bits in an intermediate value of an equation. The widest integers that the generated C
# code can use (see oa_exact.h) have 1024 bits. The limit is 128 bits lower, because a division
# needs that room to scale its operands up before it rounds the quotient.
INTERMEDIATE_BITS = 896

# The most metric sets (hardware configurations) and counters for one GPU model. The generated C
# file has an array with an element for each pair of a set and a counter, and these two limits bound
# the size of that array.
PLATFORM_SETS = 256
PLATFORM_COUNTERS = 4096
PLATFORM_REGISTERS = 32
TABLE_ENTRIES = 0xffff

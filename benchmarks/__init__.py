# SPDX-License-Identifier: MIT
"""Each bench_NAME module has a run() that yields rows; scripts/bench prints them."""

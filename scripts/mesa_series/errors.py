# SPDX-License-Identifier: MIT
"""The error that ends scripts/series."""


class SeriesError(Exception):
    """Its text is the whole message for the user."""

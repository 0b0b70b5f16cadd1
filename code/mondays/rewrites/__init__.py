"""Plainer graphs for small models, which compile sooner. Importing this package registers them."""

from . import assignment, fusing, products, unrolling  # noqa: F401

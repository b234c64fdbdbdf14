"""Columnar components: handles for ordinary code, arrays for batches."""

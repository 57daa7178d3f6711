"""Fuzz targets. Each is a function of bytes that raises only when it has found a fault."""

"""Compiled code. Kernels take arrays and fill arrays; their callers check shapes and types."""

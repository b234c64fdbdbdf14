"""Functions over arrays that run as plain Python when small and compiled when large."""

// The decoder's kernels.

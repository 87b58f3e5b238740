"""All that knows numba: the kernel decorators, their cache, and hand-written vector code."""

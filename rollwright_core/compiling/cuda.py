"""The `Device` of an NVIDIA GPU. It needs CuPy and numba-cuda, and compiles the same kernels."""

import os
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.typing import NDArray

_THREADS_PER_BLOCK = 128


class Cuda:
    """Each thread has a stream of its own: `wait` before one reads what another wrote."""

    is_gpu = True
    half: Any = "float16"

    def __init__(self) -> None:
        # Matrix products then use the tensor cores. CuPy reads this as it loads.
        os.environ.setdefault("CUPY_TF32", "1")
        os.environ.setdefault("CUPY_CUDA_PER_THREAD_DEFAULT_STREAM", "1")
        # Every batch has another size, and the pool would keep a block for each.
        os.environ.setdefault("CUPY_GPU_MEMORY_LIMIT", "65%")
        import cupy  # type: ignore[import-not-found]
        from numba import cuda

        warnings.filterwarnings("ignore", ".*low occupancy")
        self.xp: Any = cupy
        self._cuda = cuda
        self._stream = cuda.per_thread_default_stream()
        self._activate = cupy.ElementwiseKernel(
            "raw T biases, uint32 width, float32 least, float32 cap",
            "T sum",
            "float x = fmaxf((float) sum + (float) biases[(unsigned) i % width], least);"
            "sum = cap ? fminf(x, cap) * fminf(x, cap) : x",
        )

    def run(self, kernel: Callable[..., None], count: int, *arguments: Any) -> None:
        if count:
            blocks = -(-count // _THREADS_PER_BLOCK)
            launch = launcher(kernel)[blocks, _THREADS_PER_BLOCK, self._stream]
            launch(count, self._shared(arguments))

    def _shared(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self._shared, value))
        if isinstance(value, self.xp.ndarray):
            return self._cuda.as_cuda_array(value, sync=False)
        return value

    def activate(self, sums: NDArray[Any], biases: NDArray[Any], floor: float, cap: float) -> None:
        self._activate(biases, len(biases), floor, cap, sums)

    def to_host(self, array: NDArray[Any]) -> NDArray[Any]:
        host: NDArray[Any] = self.xp.asnumpy(array)
        return host

    def wait(self) -> None:
        self.xp.cuda.get_current_stream().synchronize()


@cache
def launcher(kernel: Callable[..., None]) -> Any:
    from numba import cuda

    def launch(count: int, arguments: tuple[Any, ...]) -> None:
        item = cuda.grid(1)
        if item < count:
            kernel(item, item + 1, *arguments)

    return cuda.jit(launch)

from rollwright_core.compiling.devices import Cpu


class GpuPath(Cpu):
    """Takes the branches and array layouts of a GPU, with NumPy."""

    is_gpu = True

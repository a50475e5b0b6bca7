"""An array on a GPU that is not its library's current one, with a mock of that library."""

import contextlib
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from flacuda._memory import Gpu, locate

VALUES = np.arange(6, dtype=np.int16).reshape(3, 2)


class Library:
    def __init__(self):
        self.current = 0

    @contextlib.contextmanager
    def device(self, number):
        before, self.current = self.current, number
        yield
        self.current = before


class Array:
    def __init__(self, library, gpu):
        self.library, self.gpu = library, gpu

    def __dlpack_device__(self):
        return 2, self.gpu

    def __dlpack__(self, *, stream):
        if self.library.current != self.gpu:
            raise BufferError("the array is not on the current GPU")
        return VALUES.__dlpack__()


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_its_gpu_is_current_for_the_export_alone(monkeypatch, name):
    library = Library()
    modules = {
        "torch": SimpleNamespace(Tensor=Array, cuda=SimpleNamespace(device=library.device)),
        "cupy": SimpleNamespace(ndarray=Array, cuda=SimpleNamespace(Device=library.device)),
    }
    monkeypatch.setitem(sys.modules, name, modules[name])
    memory = locate(Array(library, gpu=3))
    assert (memory.gpu, memory.address, memory.shape) == (Gpu(3, 0), VALUES.ctypes.data, (3, 2))
    assert library.current == 0

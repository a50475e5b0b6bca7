"""The result of encoding many clips."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from ._native import Error, Status


class Batch(Sequence[memoryview]):
    """One FLAC file for each clip. Each is a read-only view of `buffer`, made when asked for."""

    def __init__(self, buffer: NDArray[np.uint8], table: NDArray[np.void], message: str) -> None:
        self._message = message  # the library explains only the first failure
        self.buffer = buffer
        self.statuses: NDArray[np.uint32] = table["status"].copy()
        self.sizes: NDArray[np.int64] = np.where(
            self.statuses, 0, table["output_bytes"].astype(np.int64)
        )
        self.offsets: NDArray[np.int64] = table["output"].astype(np.int64) - buffer.ctypes.data

    def __len__(self) -> int:
        return len(self.sizes)

    @overload
    def __getitem__(self, index: int) -> memoryview: ...
    @overload
    def __getitem__(self, index: slice) -> list[memoryview]: ...
    def __getitem__(self, index: int | slice) -> memoryview | list[memoryview]:
        if isinstance(index, slice):
            return [self[clip] for clip in range(len(self))[index]]
        if self.statuses[index]:
            status = Status(int(self.statuses[index]))
            if self.statuses[:index].any():
                raise Error(status, f"clip {index} failed with {status.name}")
            raise Error(status, self._message)
        start = self.offsets[index]
        return self.buffer.data[start : start + self.sizes[index]].toreadonly()

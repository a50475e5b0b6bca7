"""Write clips to a Parquet column, and read batches of random crops from it.

usage: parquet_crops.py FILE.parquet
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

import flacuda

RATE, CROP = 16000, 32000


def write(path: Path, clips: Sequence[NDArray[np.float64]], texts: Sequence[str]) -> None:
    flacs = pa.array(flacuda.encode_batch(clips, RATE, bits=16), pa.large_binary())
    table = pa.table({"flac": flacs, "samples": list(map(len, clips)), "text": texts})
    # FLAC does not compress again.
    pq.write_table(table, path, row_group_size=256, compression="none", use_dictionary=False)


def crops(
    path: Path, dice: np.random.Generator
) -> Iterator[tuple[flacuda.DecodedBatch, list[str]]]:
    for rows in pq.ParquetFile(path).iter_batches(batch_size=8):
        starts = dice.integers(np.maximum(rows["samples"].to_numpy() - CROP, 0), endpoint=True)
        # The column is read where it lies. With to="cuda", the batch would be on the GPU.
        batch = flacuda.decode_batch(
            rows["flac"], start=starts, samples=CROP, dtype="float32", rate=RATE
        )
        yield batch, rows["text"].to_pylist()


if __name__ == "__main__":
    path, dice = Path(sys.argv[1]), np.random.default_rng()
    noises = [dice.uniform(-0.1, 0.1, seconds * RATE) for seconds in range(1, 21)]
    write(path, noises, [f"{len(noise) // RATE} s of noise" for noise in noises])
    for batch, texts in crops(path, dice):
        print(batch.audio.shape, texts)

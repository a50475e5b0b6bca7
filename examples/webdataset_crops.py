"""Write clips to WebDataset shards, and read batches of random crops from them.

usage: webdataset_crops.py FOLDER
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import webdataset
from numpy.typing import NDArray

import flacuda

RATE, CROP = 16000, 32000


def write(folder: Path, clips: Sequence[NDArray[np.float64]], texts: Sequence[str]) -> None:
    flacs = flacuda.encode_batch(clips, RATE, bits=16, tags=[{"TEXT": text} for text in texts])
    with webdataset.ShardWriter(str(folder / "%04d.tar"), maxcount=16, verbose=0) as shards:
        for number, (flac, text) in enumerate(zip(flacs, texts, strict=True)):
            shards.write({"__key__": f"{number:08d}", "flac": bytes(flac), "txt": text})


def crops(
    folder: Path, dice: np.random.Generator
) -> Iterator[tuple[flacuda.DecodedBatch, list[str]]]:
    shards = webdataset.WebDataset(sorted(map(str, folder.glob("*.tar"))), shardshuffle=100)
    for flacs, texts in shards.shuffle(1000).to_tuple("flac", "txt").batched(8):
        spare = [max((facts.samples or 0) - CROP, 0) for facts in flacuda.info(flacs)]
        starts = dice.integers(spare, endpoint=True)
        # With to="cuda", the batch would be on the GPU.
        batch = flacuda.decode_batch(flacs, start=starts, samples=CROP, dtype="float32", rate=RATE)
        yield batch, [text.decode() for text in texts]


if __name__ == "__main__":
    folder, dice = Path(sys.argv[1]), np.random.default_rng()
    folder.mkdir(exist_ok=True)
    pitches = range(100, 500, 10)
    tones = [0.5 * np.sin(2 * np.pi * pitch * np.arange(3 * RATE) / RATE) for pitch in pitches]
    write(folder, tones, [f"{pitch} Hz" for pitch in pitches])
    for batch, texts in crops(folder, dice):
        print(batch.audio.shape, texts)

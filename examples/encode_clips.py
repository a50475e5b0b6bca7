"""Encode three tones of different lengths as one batch.  usage: encode_clips.py FOLDER"""

import sys
from pathlib import Path

import numpy as np

import flacuda

RATE = 16000
seconds = np.arange(2 * RATE) / RATE
clips = 0.5 * np.sin(2 * np.pi * np.outer([220, 330, 440], seconds))

# A PyTorch or CuPy array on the GPU would go in the same place.
batch = flacuda.encode_batch(clips, RATE, bits=16, lengths=[32000, 16000, 800])
Path(sys.argv[1]).mkdir(exist_ok=True)
for number, flac in enumerate(batch):
    Path(sys.argv[1], f"{number}.flac").write_bytes(flac)

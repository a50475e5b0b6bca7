"""PyTorch and CuPy arrays on a GPU. These skip where there is none."""

import numpy as np
import pytest

import flacuda
from support import music

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

STACK = np.stack([music(20000, seed=seed) for seed in range(40)]).astype(np.int16)
BUSY_CYCLES = 500_000_000


class InterfaceOnly:
    """An array that speaks only __cuda_array_interface__, as Numba's do."""

    def __init__(self, array):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__


@pytest.fixture(params=["torch", "cupy", "interface"])
def upload(request):
    if request.param == "torch":
        return lambda array: torch.from_numpy(array).cuda()
    cupy = pytest.importorskip("cupy")
    if request.param == "cupy":
        return cupy.asarray
    return lambda array: InterfaceOnly(cupy.asarray(array))


def on_cpu(audio, **arguments):
    return list(flacuda.encode_batch(audio, 16000, backend="cpu", **arguments))


@pytest.mark.parametrize(
    ("audio", "arguments"),
    [
        (STACK, {}),
        (STACK, {"level": 8, "verify": True}),
        (STACK, {"lengths": np.arange(40) * 511}),
        (STACK[:, :, 0].copy(), {}),
        (STACK.transpose(0, 2, 1).copy(), {"channels_first": True, "lengths": np.arange(40) * 511}),
        ((STACK >> 8).astype(np.int8), {}),
        (STACK.astype(np.int32) * 251, {"bits": 24}),
        (STACK.astype(np.float32) / 15001, {"bits": 16, "clip": True}),
    ],
)
def test_the_bytes_are_the_cpus(upload, audio, arguments):
    batch = flacuda.encode_batch(upload(audio), 16000, backend="cuda", **arguments)
    assert list(batch) == on_cpu(audio, **arguments)


def test_a_list_and_a_single_clip(upload):
    clips = [STACK[0, :100], STACK[1], STACK[2, :0]]
    assert list(flacuda.encode_batch([upload(clip) for clip in clips], 16000)) == on_cpu(clips)
    assert flacuda.encode(upload(STACK[1]), 16000) == on_cpu(clips)[1]


def test_views_are_read_in_place_or_refused():
    tensor = torch.from_numpy(STACK).cuda()
    assert list(flacuda.encode_batch(tensor[3::2, 7:-9], 16000)) == on_cpu(STACK[3::2, 7:-9])
    with pytest.raises(ValueError, match="contiguous"):
        flacuda.encode_batch(tensor[:, ::2], 16000)
    with pytest.raises(TypeError, match="bfloat16"):
        flacuda.encode_batch(tensor.to(torch.bfloat16), 16000, bits=16)


def test_tensors_in_host_memory():
    tensor = torch.from_numpy(STACK)
    for audio in tensor, tensor.pin_memory():
        assert list(flacuda.encode_batch(audio, 16000)) == on_cpu(STACK)


def test_each_clip_has_its_own_status(upload):
    audio = STACK.astype(np.float32) / 32768
    audio[7, 19999, 1] = np.nan
    audio[3, 0, 0] = -1.001
    batch = flacuda.encode_batch(upload(audio), 16000, bits=16, check=False)
    assert np.flatnonzero(batch.statuses).tolist() == [3, 7]
    assert batch[8:] == on_cpu(STACK[8:])


@pytest.mark.parametrize("side_stream", [False, True])
def test_encoding_waits_for_pytorchs_current_stream(side_stream):
    source = torch.from_numpy(STACK).cuda()
    late = torch.zeros_like(source)
    flacuda.encode_batch(late, 16000)  # starting the encoder would hide a race
    with torch.cuda.stream(torch.cuda.Stream() if side_stream else None):
        torch.cuda._sleep(BUSY_CYCLES)
        late.copy_(source)
        batch = flacuda.encode_batch(late, 16000)
    assert list(batch) == on_cpu(STACK)


@pytest.mark.parametrize("wrap", [lambda array: array, InterfaceOnly])
def test_encoding_waits_for_cupys_current_stream(wrap):
    cupy = pytest.importorskip("cupy")
    source = cupy.asarray(STACK)
    late = cupy.zeros_like(source)
    flacuda.encode_batch(late, 16000)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        late.data.copy_from_device_async(source.data, source.nbytes, stream)
        batch = flacuda.encode_batch(wrap(late), 16000)
    assert list(batch) == on_cpu(STACK)


def test_the_tensor_is_let_go():
    before = torch.cuda.memory_allocated()
    batch = flacuda.encode_batch(torch.from_numpy(STACK).cuda(), 16000)
    assert len(batch) == len(STACK) and torch.cuda.memory_allocated() <= before

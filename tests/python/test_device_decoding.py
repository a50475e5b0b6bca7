"""Decoding into PyTorch and CuPy arrays on a GPU. These skip where there is none."""

import subprocess
import sys

import numpy as np
import pytest

import flacuda
from support import music

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

STACK = np.stack([music(20000, seed=seed) for seed in range(40)]).astype(np.int16)
FLACS = list(map(bytes, flacuda.encode_batch(STACK, 16000, lengths=np.arange(40) * 511)))
DAMAGED = FLACS[39][:25000] + bytes([FLACS[39][25000] ^ 1]) + FLACS[39][25001:]
BUSY_CYCLES = 200_000_000


@pytest.fixture(params=["torch", "cupy", "interface"])
def download(request):
    if request.param == "torch":
        return lambda array: torch.from_dlpack(array).cpu().numpy()
    cupy = pytest.importorskip("cupy")
    adopt = cupy.from_dlpack if request.param == "cupy" else cupy.asarray
    return lambda array: adopt(array).get()


def on_cpu(sources, **arguments):
    return flacuda.decode_batch(sources, backend="cpu", **arguments)


def assert_same(found, expected):
    assert found.dtype == expected.dtype and np.array_equal(found, expected)


@pytest.mark.parametrize("dtype", ["int16", "int32", "float32", "float64"])
@pytest.mark.parametrize("layout", [{}, {"channels_first": True}, {"mono": True}])
def test_the_values_are_the_cpus(download, dtype, layout):
    for span in {}, {"start": np.arange(40) * 400, "samples": 3001}:
        batch = flacuda.decode_batch(FLACS, to="cuda", dtype=dtype, **layout, **span)
        expected = on_cpu(FLACS, dtype=dtype, **layout, **span)
        assert_same(download(batch.audio), expected.audio)
        assert_same(batch.lengths, expected.lengths)


@pytest.mark.parametrize(("bits", "channels"), [(8, 1), (24, 3), (32, 8)])
def test_one_clip_goes_there_and_back(download, bits, channels):
    stored = music(9000, channels, bits).astype(np.int32)
    flac = flacuda.encode(stored, 48000, bits=bits)
    for dtype in None, "float64":
        audio, rate = flacuda.decode(flac, dtype=dtype, to="cuda:0")
        assert_same(download(audio), flacuda.decode(flac, dtype=dtype, backend="cpu")[0])
        assert flacuda.encode(audio, rate, bits=bits) == flac
    mean, _ = flacuda.decode(flac, dtype="float32", mono=True, to=torch.device("cuda"))
    assert_same(download(mean), flacuda.decode(flac, dtype="float32", mono=True, backend="cpu")[0])


@pytest.mark.parametrize("backend", ["cuda", "cpu"])
def test_a_damaged_clip_fails_alone(backend):
    sources = [FLACS[39], DAMAGED, FLACS[39][:26] + b"\1" * 16 + FLACS[39][42:], b"", FLACS[5]]
    out = torch.ones((5, 20000, 2), device="cuda")
    batch = flacuda.decode_batch(sources, out=out, check=False, backend=backend)
    expected = on_cpu(sources, dtype="float32", samples=20000, check=False)
    assert list(batch.messages) == [1, 2, 3] and batch.messages == expected.messages
    assert_same(out.cpu().numpy(), expected.audio)


def test_out_may_be_a_view():
    whole = torch.ones((80, 2, 5010), dtype=torch.int32, device="cuda")
    flacuda.decode_batch(FLACS, samples=5000, channels_first=True, out=whole[1::2, :, 10:])
    expected = np.ones(tuple(whole.shape), np.int32)
    expected[1::2, :, 10:] = on_cpu(FLACS, samples=5000, channels_first=True).audio
    assert_same(whole.cpu().numpy(), expected)
    audio, _ = flacuda.decode(FLACS[1], out=torch.ones((600, 2), dtype=torch.int16, device="cuda"))
    assert_same(audio.cpu().numpy(), STACK[1, :511])


@pytest.mark.parametrize("side_stream", [False, True])
def test_decoding_waits_for_pytorchs_current_stream(side_stream):
    expected = on_cpu(FLACS).audio
    out = torch.from_dlpack(flacuda.decode_batch(FLACS, to="cuda").audio)
    with torch.cuda.stream(torch.cuda.Stream() if side_stream else None):
        torch.cuda._sleep(BUSY_CYCLES)
        out.fill_(1)
        flacuda.decode_batch(FLACS, out=out)
        assert_same(out.cpu().numpy(), expected)


def test_decoding_waits_for_cupys_current_stream():
    cupy = pytest.importorskip("cupy")
    expected = on_cpu(FLACS).audio
    out = cupy.empty(expected.shape, expected.dtype)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        out.data.memset_async(1, out.nbytes, stream)
        flacuda.decode_batch(FLACS, out=out)
        assert_same(out.get(), expected)


def test_memory_outlasts_the_work_that_is_queued_on_it():
    tensor = torch.from_dlpack(flacuda.decode_batch(FLACS, to="cuda").audio)
    copy = torch.empty_like(tensor)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(BUSY_CYCLES)
        copy.copy_(tensor)
        del tensor
        flacuda.decode_batch(FLACS[::-1], to="cuda")
        assert_same(copy.cpu().numpy(), on_cpu(FLACS).audio)


def test_neither_library_is_needed_and_exit_is_clean():
    code = """if True:
        import flacuda, sys
        flac = sys.stdin.buffer.read()
        audio, rate = flacuda.decode(flac, to="cuda")
        capsule = audio.__dlpack__()
        assert flacuda.encode(audio, rate) == flac and not {"torch", "cupy"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], input=FLACS[9], check=True)


def test_ten_thousand_batches_leave_memory_flat():
    flacs = [flacuda.encode(STACK[0, :64], 16000)] * 2

    def usage_after(batches):
        for _ in range(batches):
            torch.from_dlpack(flacuda.decode_batch(flacs, samples=1024, to="cuda", threads=1).audio)
        with open("/proc/self/statm") as pages:
            return int(pages.read().split()[1]) * 4096, -torch.cuda.mem_get_info()[0]

    before = usage_after(200)
    assert max(np.subtract(usage_after(10000), before)) <= 4 << 20

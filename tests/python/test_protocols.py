"""Both protocols for arrays on a GPU, against the stand-in for libcuda.

Its streams put off their work until somebody waits, so reading too early gives the wrong bytes.
"""

import ctypes
import os
import subprocess
import sys
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pytest

import flacuda
from flacuda import _memory
from support import music

pytestmark = pytest.mark.skipif("FLACUDA_STAND_IN" not in os.environ, reason="needs the stand-in")

STACK = np.stack([music(1500, seed=seed) for seed in range(4)]).astype(np.int16)


def cuda(name, *arguments):
    assert getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments) == 0, name


def start_cuda():
    context = c_void_p()
    cuda("cuInit", 0)
    cuda("cuDevicePrimaryCtxRetain", byref(context), 0)
    cuda("cuCtxPushCurrent_v2", context)


@pytest.fixture(scope="module", autouse=True)
def current_context():
    start_cuda()


class Upload:
    """`view` of STACK, in device memory that a stream has yet to fill."""

    def __init__(self, view):
        self.view, self.stream = view, c_void_p()
        start, staged, size = c_void_p(), c_void_p(), c_size_t(STACK.nbytes)
        cuda("cuStreamCreate", byref(self.stream), 1)
        cuda("cuMemAlloc_v2", byref(start), size)
        cuda("cuMemHostAlloc", byref(staged), size, 0)
        ctypes.memmove(staged, STACK.ctypes.data, size)
        self.fill = lambda stream: cuda("cuMemcpyHtoDAsync_v2", start, staged, size, stream)
        self.address = start.value + view.ctypes.data - STACK.ctypes.data


class ByInterface(Upload):
    @property
    def __cuda_array_interface__(self):
        self.fill(self.stream)
        place = {"data": (self.address, False), "stream": self.stream.value}
        return self.view.__array_interface__ | place


class ByDlpack(Upload):
    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        """NumPy's description of the view, with the address that begins it changed."""
        self.fill(c_void_p(stream))
        capsule = self.view.__dlpack__()
        signature = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        c_void_p.from_address(tensor).value = self.address
        return capsule


@pytest.mark.parametrize("upload", [ByDlpack, ByInterface])
class TestProtocol:
    @pytest.mark.parametrize(
        ("view", "arguments"),
        [
            (STACK, {}),
            (STACK[1::2, 3:], {"lengths": [0, 1001]}),
            (STACK.reshape(4, -1), {}),
            (
                STACK.reshape(4, 2, -1)[:, :, 5:],
                {"channels_first": True, "lengths": [9, 8, 7, 999]},
            ),
        ],
    )
    def test_the_bytes_are_the_cpus(self, upload, view, arguments):
        batch = flacuda.encode_batch(upload(view), 16000, backend="cuda", **arguments)
        assert list(batch) == list(flacuda.encode_batch(view, 16000, backend="cpu", **arguments))

    def test_one_clip(self, upload):
        assert flacuda.encode(upload(STACK[2]), 16000) == flacuda.encode(STACK[2], 16000)

    def test_what_would_need_a_copy_is_refused(self, upload):
        with pytest.raises(ValueError, match="contiguous"):
            flacuda.encode_batch(upload(STACK[:, ::2]), 16000)
        with pytest.raises(ValueError, match="device"):
            flacuda.encode_batch([upload(STACK[0]), STACK[1]], 16000)


def encode_twice_on_a_full_gpu():
    start_cuda()
    with pytest.warns(RuntimeWarning, match="went on without the GPU: .*is full") as warned:
        for clip in STACK[:2]:
            assert flacuda.encode(ByInterface(clip), 16000) == flacuda.encode(clip, 16000)
    assert len(warned) == 1


def test_a_gpu_that_fails_under_auto_gets_one_warning():
    # The stand-in reads its fault only when CUDA starts.
    script = "import test_protocols; test_protocols.encode_twice_on_a_full_gpu()"
    env = os.environ | {"FLACUDA_STAND_IN": "memory=100000"}
    subprocess.run([sys.executable, "-Bc", script], cwd=Path(__file__).parent, env=env, check=True)


def download(array):
    """Reads an array as a consumer of DLPack does."""
    capsule = array.__dlpack__(stream=1, max_version=(1, 0), copy=None)
    tensor = _memory.open_capsule(capsule, b"dltensor").contents
    assert (tensor.device_type, tensor.device_id) == array.__dlpack_device__() == (2, 0)
    host = np.empty(tensor.shape[: tensor.ndim], array.dtype)
    address, size = c_void_p(host.ctypes.data), c_size_t(host.nbytes)
    cuda("cuMemcpyDtoHAsync_v2", address, c_void_p(tensor.data), size, None)
    return host


FLACS = list(map(bytes, flacuda.encode_batch(STACK, 16000, lengths=[1500, 0, 700, 1499])))


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize("layout", [{}, {"channels_first": True}, {"mono": True}])
def test_decoding_gives_the_cpus_values(dtype, layout):
    sources, arguments = [*FLACS, FLACS[0][:-1]], {"dtype": dtype, "start": 5, **layout}
    batch = flacuda.decode_batch(sources, to="cuda", check=False, **arguments)
    expected = flacuda.decode_batch(sources, backend="cpu", check=False, **arguments)
    np.testing.assert_array_equal(download(batch.audio), expected.audio, strict=True)
    assert batch.messages == expected.messages and list(batch.messages) == [4]


def test_a_decoded_array_can_be_encoded_and_used_again():
    audio, rate = flacuda.decode(FLACS[0], dtype="float64", to="cuda:0")
    assert flacuda.encode(audio, rate, bits=16) == FLACS[0]
    assert flacuda.encode(flacuda.decode(FLACS[2], out=audio)[0], rate, bits=16) == FLACS[2]
    assert download(flacuda.decode(FLACS[1], to="cuda")[0]).shape == (0, 2)
    with pytest.raises(BufferError):
        audio.__dlpack__(dl_device=(1, 0))


@pytest.mark.parametrize("upload", [ByDlpack, ByInterface])
def test_decoding_into_an_array_waits_for_its_stream(upload):
    out = upload(STACK)
    flacuda.decode_batch(FLACS[::-1], out=out)
    cuda("cuStreamSynchronize", out.stream)
    written = flacuda.DeviceArray(out, out.address, STACK.shape, None, "int16", 0)
    assert np.array_equal(download(written), flacuda.decode_batch(FLACS[::-1]).audio)


def test_device_memory_lasts_exactly_as_long_as_its_last_user():
    def is_allocated(address):
        kind, attribute = ctypes.c_uint(), ctypes.c_int(2)  # the type of memory
        values = c_void_p(ctypes.addressof(kind))
        ctypes.CDLL("libcuda.so.1").cuPointerGetAttributes(
            1, byref(attribute), byref(values), c_void_p(address)
        )
        return kind.value == 2

    audio = flacuda.decode_batch(FLACS, to="cuda").audio
    address, capsule = audio.__cuda_array_interface__["data"][0], audio.__dlpack__()
    del audio
    flacuda.release()
    assert is_allocated(address)
    del capsule
    assert not is_allocated(address)

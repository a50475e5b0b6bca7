"""The library's messages, in the terms of a Python caller."""

import os
import re

# The library advises the command's options and C's fields.
_KEYWORDS = {
    "--ignore-chunk-sizes": "ignore_chunk_sizes=True",
    "--trust-chunk-sizes": "trust_chunk_sizes=True",
    "--trust-frames": "trust_frames=True",
    "--channel-map=none": "channel_map=False",
    "--charset": "charset=NAME",
    "--force-raw-format": "the flacuda command's --force-raw-format",
    "flacuda_format.clip": "clip=True",
    "bits_per_sample": "bits",
    "--lax": "lax=True",
    "the sample type": "the dtype",
}
# Whole words alone, so that a path in a message stays as it is.
_ADVICE = re.compile(
    r"(?<![^ (])"
    rf"(?:--charset=(?P<charset>[\w-]+)|{'|'.join(map(re.escape, _KEYWORDS))})"
    r"(?=[,;:.)]?(?: |$))"
)


def text(value: bytes) -> str:
    return value.decode(errors="backslashreplace")


def printable_name(path: str | bytes) -> str:
    """A file's name need not be UTF-8."""
    return text(os.fsencode(path))


def _keyword(advice: re.Match[str]) -> str:
    return f'charset="{advice["charset"]}"' if advice["charset"] else _KEYWORDS[advice[0]]


def reworded(message: bytes) -> str:
    return _ADVICE.sub(_keyword, text(message))

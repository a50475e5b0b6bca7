"""Encode files on every GPU or machine of a Ray cluster. Needs the package's `ray` extra."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyarrow as pa
import ray

from . import _native
from ._files import FileOptions, FileResult, PathLike, Run, printable_name, warn_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["encode_files"]

_COLUMN_TYPES = {
    "str": pa.string(),
    "Outcome": pa.string(),
    "tuple[str, ...]": pa.list_(pa.string()),
}
_RESULTS = pa.schema(
    (field.name, _COLUMN_TYPES.get(str(field.type), pa.int64()))
    for field in dataclasses.fields(FileResult)
)


def _row(result: FileResult) -> dict[str, object]:
    names = {key: printable_name(getattr(result, key)) for key in ("input", "output")}
    return dataclasses.asdict(result) | names


class _Worker:
    """Ray keeps one process for each instance, and so one encoder."""

    def __init__(self, options: FileOptions) -> None:
        self.options = options

    def __call__(self, batch: pa.Table) -> pa.Table:
        pairs = zip(batch["input"].to_pylist(), batch["output"].to_pylist(), strict=True)
        run = Run(pairs, self.options)
        # Ray runs a batch again if its worker dies, and by then some outputs may be finished.
        run.encode(_native.SKIP_EXISTING, check=False)
        return pa.Table.from_pylist([_row(result) for result in run.results], _RESULTS)


def _blocks(files: Iterable[tuple[PathLike, PathLike]], batch_size: int) -> list[pa.Table]:
    rows = [
        {"input": os.path.abspath(os.fsencode(i)), "output": os.path.abspath(os.fsencode(o))}
        for i, o in files
    ]
    # No worker sees the whole list, so none could tell this.
    for output, count in Counter(row["output"] for row in rows).most_common(1):
        if count > 1:
            raise ValueError(f"{count} inputs have the output {os.fsdecode(output)!r}")
    starts = range(0, len(rows), batch_size)
    return [pa.Table.from_pylist(rows[start : start + batch_size]) for start in starts]


def encode_files(
    files: Iterable[tuple[PathLike, PathLike]],
    *,
    workers: int,
    cpus_per_worker: int = 4,
    gpus_per_worker: float = 1,
    batch_size: int = 256,
    **options: Unpack[FileOptions],
) -> ray.data.Dataset:
    """Encodes each (input, output) pair, and returns a table with a FileResult in each row.

    Every worker must see the paths. Finished outputs are skipped, so a second call resumes.
    """
    if min(workers, cpus_per_worker, batch_size) < 1:
        raise ValueError("workers, cpus_per_worker and batch_size must each be at least 1")
    # A run of no files refuses bad options before any worker starts. This machine may lack a GPU.
    Run([], options | {"backend": "cpu"}).encode(0, check=True)
    blocks = _blocks(files, batch_size)
    if not blocks:
        return ray.data.from_arrow(_RESULTS.empty_table())
    options.setdefault("threads", cpus_per_worker)
    options.setdefault("backend", "auto" if gpus_per_worker else "cpu")
    results = (
        ray.data.from_arrow(blocks)
        .map_batches(
            _Worker,
            fn_constructor_args=(options,),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(blocks))),
            batch_size=batch_size,
            batch_format="pyarrow",
            num_cpus=cpus_per_worker,
            num_gpus=gpus_per_worker,
        )
        .materialize()
    )
    for batch in results.iter_batches(batch_size=None, batch_format="pyarrow"):
        for name, messages in zip(batch["input"], batch["warnings"], strict=True):
            warn_of(name.as_py(), messages.as_py())
    return results

"""Work on files with every GPU or machine of a Ray cluster. Needs the package's `ray` extra."""

from __future__ import annotations

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import ray

from . import _files, _native
from ._files import Container, DecodeFileOptions, FileOptions, Plan
from ._folders import Files, PathLike
from ._messages import printable_name
from ._run import FileResult, Run, Task, warn_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["decode_files", "encode_files", "test_files"]

_COLUMN_TYPES = {
    **dict.fromkeys(("input", "output", "outcome", "message", "health"), pa.string()),
    "warnings": pa.list_(pa.string()),
    "damage": pa.list_(pa.list_(pa.int64())),
}
_RESULTS = pa.schema(
    (field.name, _COLUMN_TYPES.get(field.name, pa.int64()))
    for field in dataclasses.fields(FileResult)
)


def _row(result: FileResult) -> dict[str, object]:
    names = {key: printable_name(getattr(result, key)) for key in ("input", "output")}
    return dataclasses.asdict(result) | names


class _Worker:
    """Ray keeps one process for each instance, and so one context."""

    def __init__(self, task: Task, options: Mapping[str, Any]) -> None:
        self.task, self.options = task, options

    def __call__(self, batch: pa.Table) -> pa.Table:
        rows = batch.to_pylist()
        files = [(os.fsdecode(row["input"]), os.fsdecode(row["output"]) or None) for row in rows]
        run = Run(files, self.options)
        # Ray runs a batch again if its worker dies, and by then some outputs may be finished.
        run.do(self.task._replace(flags=self.task.flags | _native.SKIP_EXISTING), check=False)
        return pa.Table.from_pylist([_row(result) for result in run.results], _RESULTS)


def _absolute(path: str | None) -> bytes:
    return b"" if path is None else os.path.abspath(os.fsencode(path))


def _blocks(plan: Plan, batch_size: int) -> list[pa.Table]:
    rows = [{"input": _absolute(i), "output": _absolute(o)} for i, o in plan.files]
    # No worker sees the whole list, so none could tell this.
    for output, count in Counter(row["output"] for row in rows if row["output"]).most_common(1):
        if count > 1:
            raise ValueError(f"{count} inputs have the output {os.fsdecode(output)!r}")
    starts = range(0, len(rows), batch_size)
    return [pa.Table.from_pylist(rows[start : start + batch_size]) for start in starts]


def _spread(
    plan: Plan, workers: int, cpus_per_worker: int, gpus_per_worker: float, batch_size: int
) -> ray.data.Dataset:
    if min(workers, cpus_per_worker, batch_size) < 1:
        raise ValueError("workers, cpus_per_worker and batch_size must each be at least 1")
    # A run of no files refuses bad options before any worker starts. This machine may lack a GPU.
    Run([], {**plan.options, "backend": "cpu"}).do(plan.task, check=True)
    blocks = _blocks(plan, batch_size)
    if not blocks:
        return ray.data.from_arrow(_RESULTS.empty_table())
    defaults = {"threads": cpus_per_worker, "backend": "auto" if gpus_per_worker else "cpu"}
    results = (
        ray.data.from_arrow(blocks)
        .map_batches(
            _Worker,
            fn_constructor_args=(plan.task, {**defaults, **plan.options}),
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
            warn_of(name.as_py(), messages.as_py(), depth=2)
    return results


def encode_files(
    files: Files,
    output: PathLike | None = None,
    *,
    workers: int,
    cpus_per_worker: int = 4,
    gpus_per_worker: float = 1,
    batch_size: int = 256,
    **options: Unpack[FileOptions],
) -> ray.data.Dataset:
    """Encodes a folder or (input, output) pairs, and returns a table with a FileResult in each row.

    Every worker must see the paths. Finished outputs are skipped, so a second call resumes.
    """
    plan = _files.plan_encoding(files, output, options)
    return _spread(plan, workers, cpus_per_worker, gpus_per_worker, batch_size)


def decode_files(
    files: Files,
    output: PathLike | None = None,
    *,
    container: Container | None = None,
    workers: int,
    cpus_per_worker: int = 4,
    gpus_per_worker: float = 1,
    batch_size: int = 256,
    **options: Unpack[DecodeFileOptions],
) -> ray.data.Dataset:
    """Decodes FLAC files by the same rules."""
    plan = _files.plan_decoding(files, output, container, options)
    return _spread(plan, workers, cpus_per_worker, gpus_per_worker, batch_size)


def test_files(
    files: PathLike | Iterable[PathLike],
    *,
    workers: int,
    cpus_per_worker: int = 4,
    gpus_per_worker: float = 1,
    batch_size: int = 256,
    **options: Unpack[DecodeFileOptions],
) -> ray.data.Dataset:
    """Tests FLAC files and folders. Each row has the file's `health` and `damage`."""
    plan = _files.plan_testing(files, options)
    return _spread(plan, workers, cpus_per_worker, gpus_per_worker, batch_size)


vars(test_files)["__test__"] = False

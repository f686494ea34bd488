"""A folder of shards, which a job fills and can resume."""

from __future__ import annotations

import contextlib
import json
import os
import pathlib
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from .. import _arrays, _native
from .._arrays import Path
from .._errors import FileError
from .._options import Output
from .._renderer import output_names
from ._shards import Sample, Worker


def generate(
    make: Callable[[int], Sample],
    count: int,
    folder: Path,
    *,
    size: tuple[int, int] = (640, 480),
    outputs: Sequence[Output] = ("color",),
    shard_size: int = 64,
    first_seed: int = 0,
    ray: bool | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> list[pathlib.Path]:
    """Renders `make(seed)` for `count` seeds into shards in `folder`, and returns their paths.

    A shard is a `.npz` with the `outputs`, `seed`, `camera_matrix` and each sample's extras. It is written whole or not at
    all, and one that is there is not rendered again, so a job that was stopped resumes. `make` must depend on its seed alone.

    It runs on Ray if `ray` is true, or by default if `ray.init` has been called, with a worker to each GPU unless `workers`
    says otherwise. A worker that dies is replaced.
    """
    if not callable(make):
        raise TypeError(f"make: it must be a function of a seed, not a {type(make).__name__}")
    size, names, first = (
        _arrays.picture_size(size),
        output_names(outputs),
        _arrays.whole("first_seed", first_seed, most=2**53),
    )
    count, each = _arrays.whole("count", count, most=2**40), _arrays.whole("shard_size", shard_size, 1)
    workers = None if workers is None else _arrays.whole("workers", workers, 1)
    root = pathlib.Path(folder)
    _claim(root, {"count": count, "first_seed": first, "shard_size": each, "size": list(size), "outputs": names})
    seeds = range(first, first + count)
    paths = {seeds[start : start + each]: root / f"shard-{start // each:06}.npz" for start in range(0, count, each)}
    wanted = [own for own, path in paths.items() if not path.exists()]
    on_ray = "ray" in sys.modules and sys.modules["ray"].is_initialized() if ray is None else ray
    done = count - sum(map(len, wanted))
    bar = _native.Bar(done, count) if progress else None
    with contextlib.closing(_rendered((make, size, names), wanted, workers, on_ray=on_ray)) as shards:
        for own, content in shards:
            _write(paths[own], content)
            done += len(own)
            if bar and not bar.advance(len(own)):
                print(f"{done}/{count} samples", file=sys.stderr, flush=True)
    if bar:
        bar.finish()
    return list(paths.values())


def _rendered(
    arguments: tuple[Any, ...], wanted: list[range], workers: int | None, *, on_ray: bool
) -> Generator[tuple[range, bytes], None, None]:
    if on_ray and wanted:
        from . import _ray

        yield from _ray.shards(arguments, wanted, workers)
    else:
        worker = Worker(*arguments)
        yield from ((seeds, worker.shard(seeds)) for seeds in wanted)


def _claim(root: pathlib.Path, job: Mapping[str, Any]) -> None:
    """Notes the job in its folder. Shards of two jobs must never mix."""
    root.mkdir(parents=True, exist_ok=True)
    note = root / "job.json"
    if note.exists():
        try:
            other = dict(json.loads(note.read_bytes()))
        except (ValueError, TypeError) as cause:
            raise FileError(f"{note}: it is not the note of a job ({cause})") from None
        for name in [name for name in job if other.get(name) != job[name]]:
            raise FileError(
                f"{root}: it holds a job whose {name} is {other.get(name)}, not {job[name]}; choose another folder"
            )
    elif any(root.glob("shard-*.npz")):
        raise FileError(f"{root}: it holds shards but no job.json; choose another folder")
    else:
        _write(note, json.dumps(job, indent=2).encode())
    for stale in root.glob(".shard-*.partial"):
        stale.unlink(missing_ok=True)


def _write(path: pathlib.Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

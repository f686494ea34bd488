"""Shares shards out among the GPUs of a Ray cluster."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import Any

import ray

from .._errors import DeviceError
from ._shards import Worker

#: How often a shard may lose its worker.
_TRIES = 4


def shards(arguments: tuple[Any, ...], wanted: Sequence[range], workers: int | None) -> Iterator[tuple[range, bytes]]:
    """Each shard as it is done. They come back to this process, so the machines need share no disk."""
    if not ray.is_initialized():
        ray.init()
    gpus = int(ray.cluster_resources().get("GPU", 0))
    count = min(workers or gpus or 1, len(wanted))
    # More workers than GPUs share them.
    actor = ray.remote(Worker).options(num_gpus=1 / -(-count // gpus) if gpus and count else 0, num_cpus=0)
    waiting, losses = deque(wanted), Counter[range]()
    idle: list[Any] = []
    busy: dict[Any, tuple[Any, range]] = {}
    # A worker is given a shard only once it has started, or one that never gets its GPU would keep a shard for good.
    starting = {worker.__ray_ready__.remote(): worker for worker in [actor.remote(*arguments) for _ in range(count)]}
    try:
        while waiting or busy:
            while waiting and idle:
                worker, seeds = idle.pop(), waiting.popleft()
                busy[worker.shard.remote(seeds)] = worker, seeds
            [done], _ = ray.wait([*busy, *starting])
            worker, seeds = busy.pop(done) if done in busy else (starting.pop(done), range(0))
            try:
                content = ray.get(done)
            except (
                ray.exceptions.RayActorError,
                ray.exceptions.ObjectLostError,
                ray.exceptions.OutOfMemoryError,
                DeviceError,
            ):
                ray.kill(worker)
                losses[seeds] += 1
                if losses[seeds] >= _TRIES * (1 if seeds else count):
                    raise
                waiting.extendleft([seeds] if seeds else [])
                worker = actor.remote(*arguments)
                starting[worker.__ray_ready__.remote()] = worker
                continue
            idle.append(worker)
            if seeds:
                yield seeds, content
    finally:
        for worker in [*idle, *starting.values(), *(worker for worker, _ in busy.values())]:
            ray.kill(worker)

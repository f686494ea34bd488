"""Renders a data set from a function of a seed, in this process or on all the GPUs of a Ray cluster."""

from ._job import generate
from ._shards import Sample

__all__ = ["Sample", "generate"]

"""What nodes and assets have in common."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from ._scene import Scene

Id = TypeVar("Id")
_ID = attrgetter("_id")


class Handle(Generic[Id]):
    """Refers to something in a scene. Two are equal if they refer to the same."""

    __slots__ = ("_id", "scene")

    def __init__(self, scene: Scene, id: Id) -> None:
        self.scene = scene
        self._id = id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._id == other._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} does not pickle; pickle a node that has it, and ask that")


def ids(name: str, handles: Iterable[Handle[Id]] | Handle[Id], kind: type) -> list[Id]:
    """The native handles of some, or of one."""
    listed: list[Any] = list(handles) if isinstance(handles, Iterable) else [handles]
    for other in set(map(type, listed)) - {kind}:
        raise TypeError(f"{name}: it must be of {kind.__name__}, not {other.__name__}")
    return list(map(_ID, listed))

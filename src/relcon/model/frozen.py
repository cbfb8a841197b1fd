"""A list and a mapping that cannot be changed, yet compare, print and serialise as the plain ones do."""

from typing import Any, NoReturn, TypeVar

Item = TypeVar("Item")


def refuse_change(*_arguments: Any, **_named: Any) -> NoReturn:
    raise TypeError("a report cannot be changed; change a copy of this value")


class FrozenList(list[Item]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change
    append = extend = insert = remove = pop = clear = sort = reverse = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


class FrozenDict(dict[str, Item]):
    __setitem__ = __delitem__ = __ior__ = refuse_change
    update = setdefault = pop = popitem = clear = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """A copy of JSON-like data, to any depth."""
    if isinstance(value, dict):
        return FrozenDict({key: frozen(member) for key, member in value.items()})
    return FrozenList(map(frozen, value)) if isinstance(value, list) else value


def thawed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: thawed(member) for key, member in value.items()}
    return list(map(thawed, value)) if isinstance(value, list) else value

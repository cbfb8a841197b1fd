"""`NamedTuple` as `typing` has it, and to a type checker that very one, but several times quicker to define.

The standard one compiles a constructor for each class, which for the seventy that a check loads is a tenth of a short
run. Here all classes with the same number of fields share the compiled code.
"""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Self

__all__ = ["NamedTuple"]

_Getter = type(vars(namedtuple("One", "field"))["field"])  # twice as quick as a property
_CONSTRUCTOR_GLOBALS = {"new": tuple.__new__}


class _Methods(tuple[Any, ...]):
    __slots__ = ()

    _fields: ClassVar[tuple[str, ...]]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"{cls.__name__} has {len(cls._fields)} fields, not {len(made)}")
        return made

    def _replace(self, /, **changed: Any) -> Self:
        made = tuple.__new__(type(self), map(changed.pop, self._fields, self))
        if changed:
            raise TypeError(f"{type(self).__name__} has no field {min(changed)}")
        return made

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


@cache
def _constructor(size: int) -> CodeType:
    values = "".join(f"value{index}," for index in range(size))
    code: CodeType = eval(f"lambda cls, {values}: new(cls, ({values}))").__code__
    return code


def _define(name: str, body: dict[str, Any]) -> Any:
    made: Any = type(name, (_Methods,), body | {"__slots__": ()})
    fields = made._fields = tuple(made.__annotations__)
    made.__match_args__ = fields  # type: ignore[misc]
    defaults = made._field_defaults = {field: body[field] for field in fields if field in body}
    if tuple(defaults) != fields[len(fields) - len(defaults) :]:
        raise TypeError(f"the fields of {name} that have defaults must come last")
    for index, field in enumerate(fields):
        setattr(made, field, _Getter(index, None))
    code = _constructor(len(fields)).replace(co_varnames=("_cls", *fields), co_qualname=name)
    made.__new__ = staticmethod(FunctionType(code, _CONSTRUCTOR_GLOBALS, "__new__", tuple(defaults.values())))
    return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Definer(type):
        def __new__(cls, name, bases, body):
            if len(bases) > 1:
                raise TypeError(f"{name} has another base, and so needs `typing.NamedTuple`")
            return _define(name, body) if bases else super().__new__(cls, name, bases, body)

    class NamedTuple(metaclass=_Definer):
        pass

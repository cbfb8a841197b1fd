"""relcon's `NamedTuple` does what the standard one does."""

import copy
import inspect
import pickle
import typing

import pytest

from relcon.model import tuples


class Standard(typing.NamedTuple):
    name: str
    count: int = 3

    @property
    def twice(self):
        return 2 * self.count


class Own(tuples.NamedTuple):
    name: str
    count: int = 3

    @property
    def twice(self):
        return 2 * self.count


def matched(kind):
    match kind("a"):
        case Own(name, count) | Standard(name, count):
            return name, count


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: (kind("a"), kind("a", 1), kind(count=1, name="a"), hash(kind("a"))),
        lambda kind: (kind("a").name, kind("a").count, kind("a").twice, hasattr(kind("a"), "__dict__")),
        lambda kind: (kind._fields, kind._field_defaults, kind.__annotations__, type(kind)),
        lambda kind: (kind("a")._replace(count=1).twice, kind._make("ab").count, kind("a")._asdict()),
        lambda kind: repr(kind("a")).removeprefix(kind.__name__),
        lambda kind: (pickle.loads(pickle.dumps(kind("a", 1))).twice, copy.deepcopy(kind("a", 1)).twice),
        lambda kind: [(one.name, one.default) for one in inspect.signature(kind).parameters.values()],
        matched,
    ],
)
def test_it_gives_the_same_results(use):
    assert use(Own) == use(Standard)


@pytest.mark.parametrize("kind", [Standard, Own])
@pytest.mark.parametrize(
    "misuse",
    [
        lambda kind: kind(),
        lambda kind: kind("a", 1, 2),
        lambda kind: kind("a", other=1),
        lambda kind: kind._make("abc"),
        lambda kind: kind("a")._replace(other=1),
        lambda kind: setattr(kind("a"), "name", "b"),
        lambda kind: setattr(kind("a"), "other", "b"),
    ],
)
def test_it_refuses_the_same_uses(misuse, kind):
    with pytest.raises((TypeError, ValueError, AttributeError)):
        misuse(kind)


def test_a_default_cannot_slip_to_another_field():
    with pytest.raises(TypeError, match="must come last"):

        class Slipped(tuples.NamedTuple):
            first: int = 1
            second: int


def test_another_base_is_not_dropped():
    with pytest.raises(TypeError, match="another base"):

        class Pair(tuples.NamedTuple, typing.Generic[typing.AnyStr]):
            first: typing.AnyStr

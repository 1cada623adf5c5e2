"""`frozen` against the dataclass that it stands for."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from bayescope.frozen import frozen


def classes(decorate):
    @decorate
    class Base:
        size: int
        note: str = field(default="", compare=False, repr=False)

    @decorate
    class Child(Base):
        parts: tuple = ()

    @decorate
    class Twin(Base):
        def __repr__(self):
            return "twin"

    @decorate
    class Empty:
        pass

    return [Base(1), Base(1, "a"), Base(2), Child(1), Child(1, "a"), Child(1, "", (2,)), Twin(1), Empty(), Empty(), 1]


def test_equality_hashes_and_reprs_are_those_of_a_frozen_dataclass():
    def behaviour(values):
        return [[one == other for other in values] for one in values], len(set(values)), list(map(repr, values))

    assert behaviour(classes(frozen)) == behaviour(classes(dataclass(frozen=True)))


def test_a_field_is_replaced_and_never_assigned():
    value = classes(frozen)[0]
    assert replace(value, size=5).size == 5
    with pytest.raises(FrozenInstanceError):
        value.size = 5

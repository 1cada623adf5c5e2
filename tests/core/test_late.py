"""The tables that name what they import on first use."""

import pydoc

import pytest

import bayescope
from bayescope.formats.tags import CLASSES, class_of, tag_of


def test_the_public_names_are_seen_by_dir_and_help():
    page = pydoc.render_doc(bayescope, renderer=pydoc.plaintext)
    assert set(bayescope.__all__) <= set(dir(bayescope))
    for name in bayescope.__all__:
        assert getattr(bayescope, name).__name__ == name
        assert f"{name}(" in page


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="has no attribute 'Beleif'"):
        _ = bayescope.Beleif


@pytest.mark.parametrize("tag", CLASSES)
def test_each_tag_names_a_class_where_it_is_defined(tag):
    assert tag_of(object.__new__(class_of(tag, object))) == tag

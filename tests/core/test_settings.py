"""The one list of a model's settings, from which the form and the options are made."""

from dataclasses import fields

import pytest

from bayescope.models.model import Model
from bayescope.models.regression_settings import REGRESSION_SETTINGS
from bayescope.models.setting import Setup
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.settings import settings_of, setup_of


def test_every_saved_field_of_a_model_has_a_setting():
    chosen_as_prior = {"scaled", "by_weight"}
    saved = {field.name for field in fields(Model) if field.compare}
    assert {setting.field for setting in REGRESSION_SETTINGS} == saved - chosen_as_prior - {"found"} | {"prior", "axes"}


@pytest.mark.parametrize("name", lesson_names())
def test_writing_back_what_a_typed_setting_shows_changes_nothing_that_is_shown(name):
    study = load_lesson(name)
    setup = setup_of(study)
    for setting in settings_of(study):
        if setting.option and setting.shown(setup):
            assert setting.read(setting.write(setup, setting.read(setup))) == setting.read(setup)


@pytest.mark.parametrize("setting", [each for each in REGRESSION_SETTINGS if each.option], ids=lambda each: each.title)
def test_a_typed_setting_refuses_words(setting):
    with pytest.raises(ValueError, match="many"):
        setting.write(Setup(Model()), "many")

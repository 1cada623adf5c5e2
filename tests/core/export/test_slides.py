"""The page to step through, as a file and in Chromium, which gets real keys, clicks and touches."""

import io
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect, sync_playwright

from bayescope.export.sheets import FigureSheet
from bayescope.export.slides.document import slides_html
from bayescope.export.style import FigureStyle
from bayescope.progress import unwatched
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Panel, Role
from bayescope.scene.theme import THEMES
from tests.core.export.studies import lesson, named, table, told

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
MARKUP = '</script><img src=x onerror="document.title=1"> & "q"'


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if not (program or os.environ.get("CI")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a file with no network. The test fails if the page complains, or asks for anything but itself."""
    faults = []
    contexts = []

    def visit(path, **screen):
        contexts.append(browser.new_context(offline=True, **screen))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def stands_at(page, step, caption=None):
    expect(page.locator("#place")).to_have_text(f"Step {step} of 6")
    if caption:
        expect(page.locator("[aria-live]")).to_have_text(caption)


def boxes(page):
    return [plot.bounding_box() for plot in page.locator(".shown .plot").all()]


def test_keys_buttons_and_the_slider_step_through_the_scenes(write, visit):
    page = visit(*write(told(), "a.html", "--step all"))
    assert (page.title(), "By the author" in page.inner_text("footer")) == ("A story", True)
    assert page.locator("#marks i").count() == 4
    stands_at(page, 0, "At first.")
    first = boxes(page)
    page.keyboard.press("ArrowRight")
    stands_at(page, 1)
    assert boxes(page) == first
    assert page.get_by_role("img", name="Posterior after 1 point").is_visible()
    page.keyboard.press("PageDown")
    stands_at(page, 2, "Two points.")
    page.get_by_role("button", name="Next").click()
    stands_at(page, 2, "The same, as equations.")
    assert page.locator(".shown .formula").first.is_visible()
    page.get_by_role("button", name="Play").click()
    stands_at(page, 5, "A firm prior.")
    assert page.inner_text("#play") == "Play"
    page.reload()
    stands_at(page, 5)
    page.keyboard.press("PageUp")
    page.get_by_role("button", name="Back").click()
    stands_at(page, 3)
    page.locator("#slider").click(position={"x": 2, "y": 10})
    page.keyboard.press("ArrowLeft")
    stands_at(page, 0)
    page.keyboard.press("End")
    stands_at(page, 6)


def test_on_a_phone_the_plots_stack_and_a_swipe_turns(write, visit):
    page = visit(*write(told(), "a.html"), **PHONE)
    plots = boxes(page)
    assert all(box["width"] > 200 and box["height"] > 140 and box["x"] + box["width"] <= 360 for box in plots)
    assert (np.diff([box["y"] for box in plots]) > 140).all()
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    screen = page.context.new_cdp_session(page)
    for kind, places in (("touchStart", [300]), ("touchMove", [200]), ("touchMove", [100]), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 250} for x in places]})
    stands_at(page, 1)


def test_without_its_script_the_page_shows_every_slide(write, visit):
    page = visit(*write(told(), "a.html"), java_script_enabled=False)
    assert all(caption.text in page.inner_text("main") for caption in told().captions)


def test_the_users_words_stay_words(write, visit):
    page = visit(*write(named(MARKUP), "a.html", "--step 34,35"))
    page.keyboard.press("End")
    assert page.locator("img").count() == 0
    assert page.title() == page.inner_text("h1") == page.inner_text("[aria-live]") == MARKUP
    assert page.locator(".shown .x p").first.text_content() == MARKUP


def test_each_kind_of_mark_is_painted_at_its_place(tmp_path, visit):
    def at(*values):
        return np.array(values, float)

    lower_left = np.kron([[1, 0], [0, 0]], np.ones((8, 8)))
    marks = {
        (2, 9): Curve(at(0, 4, np.nan, 6, 1e9), at(9, 9, 9, 9, 9), role=Role.AFTER, size=3),
        (8, 7.5): Band(at(7, 9), at(7, 7), at(8, 8), role=Role.BEFORE),
        (1, 6): Dots(at(1), at(6), role=Role.NEWEST, size=2),
        (3, 6): Dots(at(3), at(6), role=Role.DATA, size=0.65),
        (5, 6): Dots(at(5), at(6), "cross", role=Role.TRUTH, size=2),
        (9, 3): Intervals(at(9), at(2), at(9), at(4), role=Role.POINTER, size=3),
        (2, 1): Field(lower_left, np.array([[1.0, 0], [4, 0], [0, 4]]), role=Role.LIKELIHOOD),
    }
    panel = Panel("p", "", Axis("x", "", (0, 10)), Axis("y", "", (0, 10)), tuple(marks.values()))
    path = tmp_path / "a.html"
    path.write_text(slides_html(table(), [FigureSheet([panel])], FigureStyle(), unwatched), encoding="utf-8")
    page = visit(path)
    (box,) = boxes(page)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    theme = THEMES["light"]
    colours = {place: theme.colour(mark) for place, mark in marks.items()}
    for (x, y), colour in (colours | dict.fromkeys([(5, 9), (2, 3), (4, 1)], theme.paper)).items():
        pixel = picture.getpixel((box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)))
        assert np.abs(np.subtract(pixel, ImageColor.getrgb(colour))).max() < 60, (x, y)


@pytest.mark.parametrize(
    ("study", "options", "slides"),
    [
        (told, "", True),
        (told, "--step 2", False),
        (told, "--report", False),
        (table, "", False),
        (table, "--step 0-2", True),
    ],
)
def test_several_steps_or_a_lesson_make_slides_and_anything_else_the_report(write, study, options, slides):
    text = write(study(), "a.html", options)[0].read_text(encoding="utf-8")
    assert ("<script>" in text, "Model and prior" in text) == (slides, not slides)


def test_twenty_steps_of_a_thousand_points_and_a_hundred_samples_are_under_3_megabytes(write):
    study = replace(lesson("rbf", 1000), captions=()).showing(page="overview", samples=100)
    assert write(study, "a.html", "--step 981-1000")[0].stat().st_size < 3_000_000


@pytest.mark.parametrize(("options", "cause"), [("--step all", "up to 200"), ("--step 0,1 --report", "one step")])
def test_too_many_steps_are_refused(write, tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        write(table(300), "a.html", options)
    assert not list(tmp_path.iterdir())

import io
import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageColor

from bayescope.export.drawing import Drawing
from bayescope.export.fonts import fallbacks
from bayescope.export.marks import RENDERERS
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.request import Request
from bayescope.export.sheets import FigureSheet, sheets_of
from bayescope.export.style import FigureStyle
from bayescope.scene import marks
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Mark, Panel, Role, Text
from bayescope.scene.theme import THEMES
from bayescope.scene.views import VIEWS, can_show, scene
from bayescope.study.fit import Fit
from tests.core.export.studies import AWKWARD, lesson, named, table

SVG = "{http://www.w3.org/2000/svg}"
SMALL = "--views posterior --size 8 --dpi 60"


def texts(path):
    return [element.text for element in ElementTree.parse(path).iter(f"{SVG}text")]


def test_every_kind_of_mark_has_a_renderer():
    kinds = {kind for kind in vars(marks).values() if isinstance(kind, type) and issubclass(kind, Mark)}
    assert (kinds | set(Mark.__subclasses__())) - {Mark} == set(RENDERERS)


X = np.array([0.6, 0.9])
Y = np.array([7.5, 7.5])
FAR = 1e12
IN_THE_UPPER_RIGHT = [
    Curve(FAR + X, Y, role=Role.NEWEST, size=3),
    Band(FAR + X, Y - 1, Y + 1, role=Role.NEWEST),
    Dots(FAR + X, Y, role=Role.NEWEST),
    Dots(FAR + X, Y, "ring", role=Role.NEWEST),
    Dots(FAR + X, Y, "cross", role=Role.NEWEST),
    Intervals(FAR + X, Y - 1, FAR + X, Y + 1, role=Role.NEWEST, size=3),
    Field(np.array([[0, 0], [0, 1.0]]), np.array([[FAR, 0], [1, 0], [0, 10]]), role=Role.NEWEST),
    Field(np.array([[1.0], [0]]), np.array([[FAR + 1, 5], [0, 5], [-1, 0]]), role=Role.NEWEST),
    Text(0.75, 0.75, "MM", role=Role.NEWEST, size=2),
]


@pytest.mark.parametrize("mark", IN_THE_UPPER_RIGHT, ids=lambda mark: type(mark).__name__)
def test_a_mark_is_drawn_where_its_values_lie(mark):
    sheet = FigureSheet([Panel("p", "", Axis("x", "", (FAR, FAR + 1)), Axis("y", "", (0, 10)), (mark,))])
    with matplotlib_lock():
        drawing = Drawing([sheet], FigureStyle(4, 4, 144))
        pixels = np.asarray(Image.open(io.BytesIO(drawing.png(sheet))).convert("RGB"), int)[::-1]
    rows, columns = np.nonzero(np.abs(pixels - ImageColor.getrgb(THEMES["light"].colour(mark))).max(2) < 60)
    plot = drawing.layout.cells[0].plot
    across = (columns.mean() / 2 - plot.left) / plot.width
    up = (rows.mean() / 2 - plot.bottom) / plot.height
    assert (across, up) == pytest.approx((0.78, 0.78), abs=0.06)


@pytest.mark.parametrize("view", [name for name in VIEWS if can_show(lesson("occam", 8), name)])
def test_every_view_exports_under_its_title(write, view):
    study = lesson("occam", 8)
    (path,) = write(study, "view.svg", f"--views {view}")
    assert {panel.title for panel in scene(Fit(study), [view])} <= set(texts(path))


def test_all_views_export_before_there_is_anything_to_draw(write):
    (path,) = write(lesson("batches", 0), "all.svg", "--views all --step 0")
    assert {"Prior", "The update", "Residuals"} <= set(texts(path))


@pytest.mark.parametrize("name", ["a.svg", "a.pdf", "a.png", "a.gif", "a.csv", "a.py"])
def test_the_same_study_gives_the_same_bytes(write, monkeypatch, name):
    def content(time):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)
        return write(lesson("line", 2), name, f"{SMALL} --step 2")[0].read_bytes()

    assert content("0") == content("1000000000")


def test_neither_other_threads_nor_the_users_matplotlib_settings_change_a_figure(write):
    expected = write(lesson("line"), "alone.svg", SMALL)[0].read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}), ThreadPoolExecutor(3) as pool:
        paths = list(pool.map(lambda n: write(lesson("line"), f"{n}.svg", SMALL)[0], range(3)))
        assert matplotlib.rcParams["svg.fonttype"] == "path"
    assert [path.read_bytes() for path in paths] == [expected] * 3


def test_an_svg_keeps_curves_as_paths_and_only_heat_maps_as_images(write):
    def images(view):
        return len(list(ElementTree.parse(write(lesson("line"), "a.svg", f"--views {view}")[0]).iter(f"{SVG}image")))

    assert (images("prediction"), images("posterior")) == (0, 1)


def test_a_pdf_has_a_page_per_step_and_embeds_its_fonts(write):
    content = write(lesson("one-weight"), "steps.pdf", "--step all")[0].read_bytes()
    assert len(re.findall(rb"/Type /Page\b", content)) == 6
    assert b"/FontFile2" in content
    assert b"/Type3" not in content


@pytest.mark.parametrize("name", ["a.svg", "a.pdf"])
def test_a_million_points_make_a_small_vector_file(write, name):
    assert write(lesson("line", 1_000_000), name, "--preset two-column")[0].stat().st_size < 2_000_000


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ("--size 641x397px", (641, 397)),
        ("--size 4x3 --unit in --dpi 100", (400, 300)),
        ("--size 10.16x7.62 --dpi 50", (200, 150)),
        ("--preset slide", (1920, 1080)),
    ],
)
def test_a_png_has_exactly_the_size_asked_for(write, options, size):
    with Image.open(write(lesson("line"), "a.png", f"--views prediction {options}")[0]) as image:
        assert image.size == size


def test_a_vector_file_has_the_width_of_its_preset(write):
    root = ElementTree.parse(write(lesson("line"), "a.svg", "--preset one-column")[0]).getroot()
    assert float(root.get("width").removesuffix("pt")) == pytest.approx(8.5 / 2.54 * 72)


@pytest.mark.parametrize("theme", ["light", "dark", "transparent", "transparent-dark"])
def test_the_theme_sets_the_background(write, theme):
    with Image.open(write(lesson("line"), "a.png", f"{SMALL} --theme {theme}")[0]) as image:
        *colour, opacity = image.getpixel((0, 0))
    if theme in THEMES:
        assert (tuple(colour), opacity) == (ImageColor.getrgb(THEMES[theme].paper), 255)
    else:
        assert opacity == 0


def test_greyscale_has_no_hue_and_tells_models_apart_by_their_dashes(write):
    svg = write(lesson("occam"), "a.svg", "--views probabilities --greyscale")[0].read_text("utf-8")
    assert all(code[:2] * 3 == code for code in re.findall(r"(?:fill|stroke): #(\w{6})", svg))
    assert len(set(re.findall(r"stroke-dasharray: ([^;]+)", svg))) == 3


def test_axes_are_the_same_at_every_step_and_the_users_zoom_wins():
    request = Request("pdf", (0, 1, 20, 5000), ("posterior", "prediction"))
    sheets = sheets_of(Fit(lesson("line")), ViewState({"x": (0.0, 0.5)}), request)
    assert len({tuple((panel.x, panel.y) for panel in sheet.panels) for sheet in sheets}) == 1
    assert sheets[0].panels[1].x.span == (0.0, 0.5)


def test_a_storyboard_has_a_row_per_step(write):
    (path,) = write(lesson("line"), "story.svg", "--storyboard --step 0,1,2,20")
    found = texts(path)
    titles = ["Prior", "Posterior after 1 point", "Posterior after 2 points", "Posterior after 20 points"]
    assert [text for text in found if text.startswith(("Prior", "Posterior"))] == titles
    assert (found.count("Sampled functions"), found.count("newest"), found.count("x")) == (4, 1, 1)


@pytest.mark.parametrize("words", AWKWARD)
def test_the_users_words_stay_text_in_an_svg(write, words):
    found = texts(write(named(words), "a.svg", "--views prediction --captions")[0])
    assert [found.count(line) for line in words.split("\n")] == [3] * len(words.split("\n"))


@pytest.mark.filterwarnings("error")
def test_a_character_that_no_font_has_is_reported_once(write, caplog):
    assert "\U0010fff0" in texts(write(table(x="\U0010fff0"), "a.svg")[0])
    assert [record.getMessage().count("U+10FFF0") for record in caplog.records] == [1]


def test_control_characters_do_not_break_an_svg(write):
    study = replace(table(x="a\x00b\x1bc"), title="\x07")
    assert "a b c" in texts(write(study, "a.svg", "--views prediction")[0])


@pytest.mark.filterwarnings("error")
def test_a_pdf_takes_missing_characters_from_another_font_and_sets_no_maths(write):
    with matplotlib_lock():
        if not fallbacks("温度"):
            pytest.skip("no font with Chinese characters is installed")
    content = write(table(x="温度", y="$\\nosuch$"), "a.pdf", "--views prediction")[0].read_bytes()
    streams = re.findall(rb"stream\n(x.*?)\nendstream", content, re.DOTALL)
    maps = b"".join(text for text in map(zlib.decompress, streams) if b"begincmap" in text).lower()
    assert all(b"%04x" % ord(character) in maps for character in "温度$\\")
    assert b"LastResort" not in content

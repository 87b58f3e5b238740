"""GET /board.svg and /board.png."""

from io import BytesIO
from urllib.parse import urlencode

import pytest
from PIL import Image, ImageColor

from harness.http import fetch
from harness.servers import running_server
from rollwright_core.drawing.boards import THEMES
from tests.support.calls import START


def get(server, suffix, headers=None, **query):
    return fetch(f"{server.url}/board.{suffix}?{urlencode(query)}", headers=headers)


@pytest.mark.parametrize("dice", ["31", "3-1", "3,1"])
def test_the_svg_is_that_of_render_board_and_may_be_cached(server, client, dice):
    query = {"position": START, "dice": dice, "move": "8/5 6/5", "viewpoint": 1, "theme": ""}
    reply = get(server, "svg", **query)
    assert (
        reply.body.decode() == client.render_board(START, "8/5 6/5", dice=(3, 1), viewpoint=1).svg
    )
    assert reply.headers["content-type"] == "image/svg+xml"
    assert reply.headers["cache-control"].startswith("public, max-age=")
    known = {"if-none-match": reply.headers["etag"]}
    assert get(server, "svg", known, **query).status == 304
    assert get(server, "svg", known, position=START).status == 200


@pytest.mark.parametrize("theme", THEMES)
def test_the_png_has_the_width_the_themes_colours_and_its_numbers(server, theme):
    reply = get(server, "png", position=START, theme=theme, width=890)
    image = Image.open(BytesIO(reply.body)).convert("RGB")
    assert (reply.headers["content-type"], image.width) == ("image/png", 890)
    for place, name in ((100, 345), "felt"), ((46, 59), "checker-0"), ((46, 631), "checker-1"):
        assert image.getpixel(place) == ImageColor.getrgb(THEMES[theme][name])
    numbers = {colour for _, colour in image.crop((20, 2, 800, 28)).getcolors(10_000)}
    assert ImageColor.getrgb(THEMES[theme]["label"]) in numbers


def test_a_gnu_id_may_be_pasted_into_the_url_with_its_plus(server):
    pasted = fetch(f"{server.url}/board.svg?position=HC/wATDg8+AxAA")
    assert (pasted.status, pasted.body) == (200, get(server, "svg", position="HC/wATDg8+AxAA").body)


@pytest.mark.parametrize(
    ("query", "saying"),
    [
        ({"position": ""}, "give a position"),
        ({"position": "<script>"}, "neither a token nor position text"),
        ({"dice": "six"}, "dice is a roll such as"),
        ({"dice": "71"}, "a die shows 1 to 6"),
        ({"dice": "51", "move": "24/19 24/23"}, "blocked"),
        ({"viewpoint": 2}, "viewpoint must be 0 to 1"),
        ({"viewpoint": 10**12}, "viewpoint is a whole number"),
        ({"theme": "pink"}, "theme is light or dark"),
        ({"width": 2001}, "width must be 100 to 2000"),
        ({"width": 0}, "width must be 100 to 2000"),
    ],
)
def test_bad_input_gets_a_400_that_says_why(server, query, saying):
    reply = get(server, "png", **{"position": START} | query)
    assert (reply.status, saying in reply.json["message"]) == (400, True)


def test_keys_apply_and_keep_a_picture_out_of_shared_caches():
    with running_server(ROLLWRIGHT_API_KEYS="hunter2") as server:
        assert get(server, "svg", position=START).status == 401
        reply = get(server, "png", {"authorization": "Bearer hunter2"}, position=START)
    assert (reply.status, reply.headers["cache-control"][:7]) == (200, "private")

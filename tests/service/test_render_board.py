from xml.etree import ElementTree

import pytest

from rollwright import DiceSource, ErrorReason, InvalidInputError, TandemOptions
from tests.support.calls import START

SVG = "{http://www.w3.org/2000/svg}"
# Player 0 has a checker on the bar and seven on the 6 point, and owns the cube at 1-3 in a match.
ON_THE_BAR = "XGID=-a----G-C---bC---b-e--bbAA:1:1:1:63:1:3:0:7:10"


@pytest.fixture
def draw(client):
    return lambda *given, **named: ElementTree.fromstring(client.render_board(*given, **named).svg)


def of_class(svg, name):
    return [element for element in svg.iter() if element.get("class") == name]


def words(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def centres(parent):
    return {(float(c.get("cx")), float(c.get("cy"))) for c in of_class(parent, "checker")}


def tips(svg):
    arrows = of_class(svg, "arrow")
    return [tuple(map(float, arrow.get("points").split()[3].split(","))) for arrow in arrows]


def test_a_picture_stands_alone_and_has_every_checker_the_cube_and_the_score(draw):
    svg = draw(ON_THE_BAR)
    assert svg.tag == f"{SVG}svg"
    assert not {"style", "href"} & {name for element in svg.iter() for name in element.attrib}
    assert [len(centres(*of_class(svg, f"side{player}"))) for player in (0, 1)] == [15, 14]
    assert words(svg)[-2:] == ["7", "2"]
    assert [len(die.findall(f"{SVG}circle")) for die in of_class(svg, "die")] == [6, 3]
    assert [text.split(", ")[1] for text in words(svg) if "pips" in text] == ["1 of 7", "3 of 7"]


@pytest.mark.parametrize("viewpoint", [0, 1])
def test_arrows_end_where_the_checkers_land_from_either_side(client, draw, viewpoint):
    made = client.apply_move(START, "8/5 6/5", dice=(3, 1))
    side = f"side{made.move.player}"
    before = draw(START, "8/5 6/5", dice=(3, 1), viewpoint=viewpoint)
    after = draw(made.game.state, viewpoint=viewpoint)
    landed = centres(*of_class(after, side)) - centres(*of_class(before, side))
    assert {*tips(before)} == landed
    is_near = viewpoint == made.move.player
    assert [y > 345 for _, y in landed] == [is_near, is_near]
    assert tips(draw(START, made.move, dice=(3, 1), viewpoint=viewpoint)) == tips(before)


@pytest.mark.parametrize("player", range(4))
def test_a_tandem_player_sees_their_own_move_go_up_the_board(client, draw, player):
    options, own_dice = TandemOptions(players=4), DiceSource.DICE_SOURCE_CALLER
    game = client.new_game(tandem=options, first_player=player, dice_source=own_dice).game
    move = client.choose_move(game.state, dice=[6], level=5).move
    svg = draw(game.state, move, dice=[6], viewpoint=player)
    ((x, y),) = tips(svg)
    assert y == 46 + 18 * 28
    labels = {(float(t.get("x")), float(t.get("y"))): t.text for t in svg.iter(f"{SVG}text")}
    hole = move.notation.split("-")[1]
    assert {labels[x, 751], labels[13, y]} == {hole[0], hole[1:]}


@pytest.mark.parametrize(("viewpoint", "numbers"), [(None, "21"), (1, "21"), (0, "4")])
def test_points_are_numbered_for_the_player_to_move_unless_a_side_is_named(
    draw, viewpoint, numbers
):
    svg = draw("XGID=-b----E-C---eE---c-e----B-:0:0:-1:21:0:0:0:0:10", "24/21", viewpoint=viewpoint)
    x, y = tips(svg)[-1]
    column = [label for label in of_class(svg, "numbers")[0] if float(label.get("x")) == x]
    assert min(column, key=lambda label: abs(float(label.get("y")) - y)).text == numbers


def test_an_offered_cube_shows_the_stake_that_is_offered(draw):
    assert words(draw("XGID=-b----E-C---eE---c-e----B-:1:1:1:D:0:0:0:0:10"))[-1] == "4"


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"move": "24/19 24/23", "dice": (5, 1)}, ErrorReason.ERROR_REASON_BLOCKED),
        ({"move": "24/23"}, ErrorReason.ERROR_REASON_DICE_REQUIRED),
        ({"viewpoint": 2}, ErrorReason.ERROR_REASON_INVALID_REQUEST),
        ({"viewpoint": -1}, ErrorReason.ERROR_REASON_INVALID_REQUEST),
    ],
)
def test_an_illegal_move_or_a_seat_that_is_not_there_is_refused(client, request_, reason):
    with pytest.raises(InvalidInputError) as caught:
        client.render_board(START, **request_)
    assert caught.value.reason == reason


def test_a_play_with_no_roll_is_told_to_send_dice_as_it_is_when_it_is_made(client):
    calls = (
        lambda: client.apply_move(START, "8/5 6/5"),
        lambda: client.render_board(START, move="8/5 6/5"),
        lambda: client.analyse_position(START, moves=["8/5 6/5"]),
    )
    for call in calls:
        with pytest.raises(InvalidInputError, match="send dice"):
            call()

"""ListGames: what this server offers."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet

from engine_service.api import limits
from engine_service.api.call import Call
from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from rollwright.v1 import engine_pb2 as pb
from rollwright_core.analysis.choice import STRENGTHS
from rollwright_core.analysis.position import MAX_NAMED_MOVES
from rollwright_core.analysis.rollout import MAX_GAMES, MAX_TRIALS
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.files import MAX_RECORD_BYTES
from rollwright_core.strengths import BACKGAMMON, Strengths
from rollwright_core.table.dice import MAX_ENTROPY_BYTES

PROTOS = files("engine_service.api").joinpath("protos.binpb").read_bytes()
"""The API as a `FileDescriptorSet`, comments included."""

_LEVELS = (
    ("Beginner", "Knows the rules and little else."),
    ("Novice", "Often misjudges a position."),
    ("Casual", "Sees the obvious moves and misses the quiet ones."),
    ("Intermediate", "Makes a real mistake now and then."),
    ("Advanced", "The evaluator's best move, with no lookahead."),
    ("Strong", "Looks ahead on the best few moves."),
    ("Expert", "Searches deeper where the choice is close."),
    ("Master", "The deepest and widest search."),
)
_PRS = (*BACKGAMMON.ranges[""].levels, 1.09, 0.59, 0.32, None)
"""By level. From 5 up, against GNU Backgammon's 4-ply analysis of 12,000 real decisions."""


async def list_games(request: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
    return _offer()


@cache
def _offer() -> pb.ListGamesResponse:
    return pb.ListGamesResponse(
        games=[
            pb.GameInfo(
                name=name,
                description=entry.description,
                min_players=entry.players[0],
                max_players=entry.players[-1],
                options=_options(name) if hasattr(pb.NewGameRequest(), name) else (),
                pr_ranges=[
                    pb.PrRange(variant=variant, min=least, max=most)
                    for variant, (least, most, _) in STRENGTHS.get(
                        name, Strengths({})
                    ).ranges.items()
                ],
            )
            for name, entry in CATALOGUE.items()
        ],
        levels=[
            pb.LevelInfo(
                level=level, name=name, description=how, is_default=level == DEFAULT_LEVEL, pr=pr
            )
            for level, (name, how), pr in zip(LEVELS, _LEVELS, _PRS, strict=True)
        ],
        limits=pb.Limits(
            max_request_bytes=limits.MAX_REQUEST_BYTES,
            max_batch_size=limits.MAX_BATCH_SIZE,
            max_search_seconds=MAX_SEARCH_SECONDS,
            max_record_bytes=MAX_RECORD_BYTES,
            max_entropy_bytes=MAX_ENTROPY_BYTES,
            max_batch_request_bytes=limits.MAX_BATCH_REQUEST_BYTES,
            max_batch_candidates=limits.MAX_BATCH_CANDIDATES,
            max_record_request_bytes=limits.MAX_RECORD_REQUEST_BYTES,
            max_record_turns=MAX_TURNS,
            max_included_games=limits.MAX_INCLUDED_GAMES,
            max_wait_seconds=limits.MAX_WAIT_SECONDS,
            max_named_moves=MAX_NAMED_MOVES,
            max_rollout_trials=MAX_TRIALS,
            max_rollout_games=MAX_GAMES,
        ),
        version=version("rollwright"),
    )


def _options(game: str) -> list[pb.OptionInfo]:
    """The fields of the game's options, described by their comments in the protos."""
    options = getattr(pb.NewGameRequest(), game).DESCRIPTOR
    file = next(f for f in FileDescriptorSet.FromString(PROTOS).file if f.name == options.file.name)
    comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
    path = (
        FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER,
        [message.name for message in file.message_type].index(options.name),
        DescriptorProto.FIELD_FIELD_NUMBER,
    )
    return [
        pb.OptionInfo(name=field.name, description=" ".join(comments[*path, field.index].split()))
        for field in options.fields
    ]

"""`ask_the_ai.py ADDRESS RECORD`: prints what the release's client gets from the other calls."""

import json
import sys
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from rollwright import ChooseMoveRequest, Client

with Client(sys.argv[1], timeout=120) as client:
    states = [
        client.new_game(seed=1, **options).game.state
        for options in ({"backgammon": {"cube": True}}, {"tandem": {"players": 2}})
    ]
    states.append(client.apply_move(states[0], client.legal_moves(states[0]).moves[0]).game.state)
    batch = [ChooseMoveRequest(state=state, level=5) for state in [*states, "not a state"]]
    record = client.read_record(Path(sys.argv[2]).read_bytes()).record
    answers = {
        "list_games": [client.list_games()],
        "choose_move": [client.choose_move(s, level=6, apply=True) for s in states],
        "choose_moves": [client.choose_moves(batch)],
        "review_record": list(client.review_record(record, level=5)),
    }
options = {"always_print_fields_with_no_presence": True}
print(json.dumps({call: [MessageToDict(m, **options) for m in ms] for call, ms in answers.items()}))

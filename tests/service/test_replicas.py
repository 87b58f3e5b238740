from contextlib import ExitStack

from harness.servers import running_server
from harness.workers import running_worker
from rollwright import Client, Phase


def test_a_game_goes_on_across_two_servers_and_a_restart(redis_url, client):
    flags = ("--redis-url", redis_url, "--key-prefix", "replicas:")
    with ExitStack() as stack:
        stack.enter_context(running_worker(redis_url, "--key-prefix", "replicas:"))
        servers = [stack.enter_context(running_server(*flags)) for _ in range(2)]
        clients = [stack.enter_context(Client(server.address)) for server in servers]
        game = clients[0].new_game(backgammon={}, seed=11).game
        while game.phase != Phase.PHASE_OVER:
            if game.turn == 15:
                servers[1].process.kill()
                servers[1].process.wait()
                port = servers[1].address.rpartition(":")[2]
                stack.enter_context(running_server(*flags, "--grpc-port", port))
            chosen = clients[game.turn % 2].choose_move(game.state, level=5, apply=True)
            # A third server, which has seen none of the game, rolls the same dice.
            assert client.apply_move(game.state, chosen.move).game == chosen.game
            game = chosen.game
    assert game.turn > 15
    assert game.result.HasField("winner")

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Random;
import rollwright.Rollwright;
import rollwright.v1.AiServiceGrpc;
import rollwright.v1.ApplyMoveRequest;
import rollwright.v1.BackgammonOptions;
import rollwright.v1.ChooseMoveRequest;
import rollwright.v1.EngineServiceGrpc;
import rollwright.v1.Game;
import rollwright.v1.Move;
import rollwright.v1.NewGameRequest;
import rollwright.v1.Phase;
import rollwright.v1.TandemOptions;

/** Plays a game of each kind against the AI, and then tries an illegal move. */
public final class Play {
  private final EngineServiceGrpc.EngineServiceBlockingStub engine;
  private final AiServiceGrpc.AiServiceBlockingStub ai;
  private final Random random = new Random();

  private Play(ManagedChannel channel) {
    engine = EngineServiceGrpc.newBlockingStub(channel);
    ai = AiServiceGrpc.newBlockingStub(channel);
  }

  public static void main(String[] args) {
    String address = args.length > 0 ? args[0] : "127.0.0.1:50051";
    var builder =
        Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
            .defaultServiceConfig(Rollwright.serviceConfig());
    String key = System.getenv("ROLLWRIGHT_API_KEY");
    if (key != null) {
      builder.intercept(Rollwright.apiKey(key));
    }
    ManagedChannel channel = builder.build();
    try {
      var example = new Play(channel);
      example.play(
          "Backgammon",
          NewGameRequest.newBuilder().setBackgammon(BackgammonOptions.getDefaultInstance()));
      example.play(
          "Tandem", NewGameRequest.newBuilder().setTandem(TandemOptions.getDefaultInstance()));
      example.tryAnIllegalMove();
    } finally {
      channel.shutdownNow();
    }
  }

  /** Moves at random for player 0, and lets the AI move for player 1. It knows no rules. */
  private void play(String name, NewGameRequest.Builder request) {
    var started = engine.newGame(request.setIncludeMoves(true).build());
    Game game = started.getGame();
    List<Move> moves = started.getMovesList();
    while (game.getPhase() != Phase.PHASE_OVER) {
      if (game.getPlayer() == 0) {
        var reply =
            engine.applyMove(
                ApplyMoveRequest.newBuilder()
                    .setState(game.getState())
                    .setMove(moves.get(random.nextInt(moves.size())))
                    .setIncludeMoves(true)
                    .build());
        game = reply.getGame();
        moves = reply.getMovesList();
      } else {
        var reply =
            ai.chooseMove(
                ChooseMoveRequest.newBuilder()
                    .setState(game.getState())
                    .setLevel(5)
                    .setApply(true)
                    .setIncludeMoves(true)
                    .build());
        game = reply.getGame();
        moves = reply.getMovesList();
      }
    }
    var result = game.getResult();
    String outcome = result.hasWinner() ? "player " + result.getWinner() + " won" : "a draw";
    System.out.printf("%s: %s after %d turns%n", name, outcome, game.getTurn());
  }

  private void tryAnIllegalMove() {
    try {
      engine.applyMove(
          ApplyMoveRequest.newBuilder()
              .setState("4HPwATDgc/ABMA") // The starting position.
              .addAllDice(List.of(5, 2))
              .setNotation("24/19 13/11")
              .build());
    } catch (StatusRuntimeException e) {
      System.out.printf(
          "Illegal move: %s: %s%n", Rollwright.reason(e), e.getStatus().getDescription());
    }
  }
}

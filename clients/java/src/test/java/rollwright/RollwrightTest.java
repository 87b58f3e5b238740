package rollwright;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import rollwright.v1.AiServiceGrpc;
import rollwright.v1.AnalysePositionRequest;
import rollwright.v1.AnalysePositionResponse;
import rollwright.v1.ChooseMoveRequest;
import rollwright.v1.ChooseMoveResponse;
import rollwright.v1.ChooseMoveResult;
import rollwright.v1.ChooseMovesRequest;
import rollwright.v1.ChooseMovesResponse;
import rollwright.v1.ErrorReason;
import rollwright.v1.RequestError;
import rollwright.v1.RolloutRequest;
import rollwright.v1.RolloutResponse;

class RollwrightTest {
  private final List<Metadata> attempts = new CopyOnWriteArrayList<>();
  private volatile Deadline deadline;
  private Server server;
  private ManagedChannel channel;

  /** Asks for a move from a server that fails its first call and answers the rest. */
  private void askFailingOnce(Status status, Metadata trailers) throws IOException {
    ServerCallHandler<ChooseMoveRequest, ChooseMoveResponse> handler =
        (call, headers) -> {
          attempts.add(headers);
          deadline = Context.current().getDeadline();
          if (attempts.size() == 1) {
            call.close(status, trailers);
          } else {
            call.sendHeaders(new Metadata());
            call.sendMessage(ChooseMoveResponse.getDefaultInstance());
            call.close(Status.OK, new Metadata());
          }
          return new ServerCall.Listener<>() {};
        };
    serve(
            ServerServiceDefinition.builder(AiServiceGrpc.SERVICE_NAME)
                .addMethod(AiServiceGrpc.getChooseMoveMethod(), handler)
                .build())
        .chooseMove(ChooseMoveRequest.getDefaultInstance());
  }

  private AiServiceGrpc.AiServiceBlockingStub serve(ServerServiceDefinition service)
      throws IOException {
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
            .addService(service)
            .build()
            .start();
    channel =
        Grpc.newChannelBuilder("127.0.0.1:" + server.getPort(), InsecureChannelCredentials.create())
            .defaultServiceConfig(Rollwright.serviceConfig())
            .intercept(Rollwright.apiKey("sesame"))
            .build();
    return AiServiceGrpc.newBlockingStub(channel);
  }

  @AfterEach
  void stop() {
    if (server != null) {
      channel.shutdownNow();
      server.shutdownNow();
    }
  }

  private static Metadata.Key<String> header(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  private static ErrorReason reason(String domain, String name) {
    ErrorInfo info = ErrorInfo.newBuilder().setDomain(domain).setReason(name).build();
    return Rollwright.reason(
        StatusProto.toStatusRuntimeException(
            com.google.rpc.Status.newBuilder().setCode(3).addDetails(Any.pack(info)).build()));
  }

  @Test
  void anUnavailableServerIsTriedAgainWithTheKeyAndADefaultDeadline() throws IOException {
    askFailingOnce(Status.UNAVAILABLE, new Metadata());
    assertEquals(2, attempts.size());
    assertEquals("Bearer sesame", attempts.get(1).get(header("authorization")));
    assertTrue(deadline.timeRemaining(SECONDS) <= 30);
  }

  @Test
  void aFullQueueIsRetriedAfterTheServersDelay() throws IOException {
    Metadata trailers = new Metadata();
    trailers.put(header("grpc-retry-pushback-ms"), "600");
    long start = System.nanoTime();
    askFailingOnce(Status.RESOURCE_EXHAUSTED, trailers);
    assertTrue(System.nanoTime() - start >= 600_000_000);
  }

  @Test
  void badInputIsNotRetried() {
    assertThrows(
        StatusRuntimeException.class,
        () -> askFailingOnce(Status.INVALID_ARGUMENT, new Metadata()));
    assertEquals(1, attempts.size());
  }

  @Test
  void theReplyToABatchMayPassFourMebibytes() throws IOException {
    var large = RequestError.newBuilder().setMessage("x".repeat(5 << 20));
    var result = ChooseMoveResult.newBuilder().setError(large);
    var reply = ChooseMovesResponse.newBuilder().addResults(result).build();
    var service =
        new AiServiceGrpc.AiServiceImplBase() {
          @Override
          public void chooseMoves(
              ChooseMovesRequest request, StreamObserver<ChooseMovesResponse> caller) {
            caller.onNext(reply);
            caller.onCompleted();
          }
        };
    var ai = serve(service.bindService());
    assertEquals(1, ai.chooseMoves(ChooseMovesRequest.getDefaultInstance()).getResultsCount());
  }

  @Test
  void anAnalysisHasAMovesDeadlineAndARolloutALongOne() throws IOException {
    var service =
        new AiServiceGrpc.AiServiceImplBase() {
          @Override
          public void analysePosition(
              AnalysePositionRequest request, StreamObserver<AnalysePositionResponse> caller) {
            deadline = Context.current().getDeadline();
            caller.onNext(AnalysePositionResponse.getDefaultInstance());
            caller.onCompleted();
          }

          @Override
          public void rollout(RolloutRequest request, StreamObserver<RolloutResponse> caller) {
            deadline = Context.current().getDeadline();
            caller.onNext(RolloutResponse.newBuilder().setTrials(request.getTrials()).build());
            caller.onCompleted();
          }
        };
    var ai = serve(service.bindService());
    ai.analysePosition(AnalysePositionRequest.getDefaultInstance());
    assertTrue(deadline.timeRemaining(SECONDS) <= 30);
    var progress = ai.rollout(RolloutRequest.newBuilder().setTrials(36).build());
    assertEquals(36, progress.next().getTrials());
    assertTrue(deadline.timeRemaining(SECONDS) > 500);
  }

  @Test
  void theFactsOfARefusalAreRead() {
    var facts = Map.of("from", "24", "to", "19");
    var info = ErrorInfo.newBuilder().setDomain("rollwright").putAllMetadata(facts).build();
    var status = com.google.rpc.Status.newBuilder().setCode(3).addDetails(Any.pack(info)).build();
    assertEquals(facts, Rollwright.facts(StatusProto.toStatusRuntimeException(status)));
    assertEquals(Map.of(), Rollwright.facts(new IOException()));
  }

  @Test
  void onlyAKnownReasonOfOursIsRead() {
    assertEquals(ErrorReason.ERROR_REASON_BLOCKED, reason("rollwright", "ERROR_REASON_BLOCKED"));
    assertEquals(ErrorReason.ERROR_REASON_UNSPECIFIED, reason("rollwright", "ERROR_REASON_NEWER"));
    assertEquals(ErrorReason.ERROR_REASON_UNSPECIFIED, reason("proxy", "ERROR_REASON_BLOCKED"));
    assertEquals(ErrorReason.ERROR_REASON_UNSPECIFIED, Rollwright.reason(new IOException()));
  }
}

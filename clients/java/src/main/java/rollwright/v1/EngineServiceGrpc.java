package rollwright.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * The rules. The service stores no games: keep `game.state` and send it back.
 * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
 * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
 * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
 * on from `PHASE_MOVE`. Every call is safe to retry.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class EngineServiceGrpc {

  private EngineServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "rollwright.v1.EngineService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ListGamesRequest,
      rollwright.v1.ListGamesResponse> getListGamesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListGames",
      requestType = rollwright.v1.ListGamesRequest.class,
      responseType = rollwright.v1.ListGamesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.ListGamesRequest,
      rollwright.v1.ListGamesResponse> getListGamesMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ListGamesRequest, rollwright.v1.ListGamesResponse> getListGamesMethod;
    if ((getListGamesMethod = EngineServiceGrpc.getListGamesMethod) == null) {
      synchronized (EngineServiceGrpc.class) {
        if ((getListGamesMethod = EngineServiceGrpc.getListGamesMethod) == null) {
          EngineServiceGrpc.getListGamesMethod = getListGamesMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ListGamesRequest, rollwright.v1.ListGamesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListGames"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ListGamesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ListGamesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new EngineServiceMethodDescriptorSupplier("ListGames"))
              .build();
        }
      }
    }
    return getListGamesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.NewGameRequest,
      rollwright.v1.NewGameResponse> getNewGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "NewGame",
      requestType = rollwright.v1.NewGameRequest.class,
      responseType = rollwright.v1.NewGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.NewGameRequest,
      rollwright.v1.NewGameResponse> getNewGameMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.NewGameRequest, rollwright.v1.NewGameResponse> getNewGameMethod;
    if ((getNewGameMethod = EngineServiceGrpc.getNewGameMethod) == null) {
      synchronized (EngineServiceGrpc.class) {
        if ((getNewGameMethod = EngineServiceGrpc.getNewGameMethod) == null) {
          EngineServiceGrpc.getNewGameMethod = getNewGameMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.NewGameRequest, rollwright.v1.NewGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "NewGame"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.NewGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.NewGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new EngineServiceMethodDescriptorSupplier("NewGame"))
              .build();
        }
      }
    }
    return getNewGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.GetGameRequest,
      rollwright.v1.GetGameResponse> getGetGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetGame",
      requestType = rollwright.v1.GetGameRequest.class,
      responseType = rollwright.v1.GetGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.GetGameRequest,
      rollwright.v1.GetGameResponse> getGetGameMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.GetGameRequest, rollwright.v1.GetGameResponse> getGetGameMethod;
    if ((getGetGameMethod = EngineServiceGrpc.getGetGameMethod) == null) {
      synchronized (EngineServiceGrpc.class) {
        if ((getGetGameMethod = EngineServiceGrpc.getGetGameMethod) == null) {
          EngineServiceGrpc.getGetGameMethod = getGetGameMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.GetGameRequest, rollwright.v1.GetGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetGame"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.GetGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.GetGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new EngineServiceMethodDescriptorSupplier("GetGame"))
              .build();
        }
      }
    }
    return getGetGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.LegalMovesRequest,
      rollwright.v1.LegalMovesResponse> getLegalMovesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "LegalMoves",
      requestType = rollwright.v1.LegalMovesRequest.class,
      responseType = rollwright.v1.LegalMovesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.LegalMovesRequest,
      rollwright.v1.LegalMovesResponse> getLegalMovesMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.LegalMovesRequest, rollwright.v1.LegalMovesResponse> getLegalMovesMethod;
    if ((getLegalMovesMethod = EngineServiceGrpc.getLegalMovesMethod) == null) {
      synchronized (EngineServiceGrpc.class) {
        if ((getLegalMovesMethod = EngineServiceGrpc.getLegalMovesMethod) == null) {
          EngineServiceGrpc.getLegalMovesMethod = getLegalMovesMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.LegalMovesRequest, rollwright.v1.LegalMovesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "LegalMoves"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.LegalMovesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.LegalMovesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new EngineServiceMethodDescriptorSupplier("LegalMoves"))
              .build();
        }
      }
    }
    return getLegalMovesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ApplyMoveRequest,
      rollwright.v1.ApplyMoveResponse> getApplyMoveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ApplyMove",
      requestType = rollwright.v1.ApplyMoveRequest.class,
      responseType = rollwright.v1.ApplyMoveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.ApplyMoveRequest,
      rollwright.v1.ApplyMoveResponse> getApplyMoveMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ApplyMoveRequest, rollwright.v1.ApplyMoveResponse> getApplyMoveMethod;
    if ((getApplyMoveMethod = EngineServiceGrpc.getApplyMoveMethod) == null) {
      synchronized (EngineServiceGrpc.class) {
        if ((getApplyMoveMethod = EngineServiceGrpc.getApplyMoveMethod) == null) {
          EngineServiceGrpc.getApplyMoveMethod = getApplyMoveMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ApplyMoveRequest, rollwright.v1.ApplyMoveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ApplyMove"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ApplyMoveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ApplyMoveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new EngineServiceMethodDescriptorSupplier("ApplyMove"))
              .build();
        }
      }
    }
    return getApplyMoveMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static EngineServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<EngineServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<EngineServiceStub>() {
        @java.lang.Override
        public EngineServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new EngineServiceStub(channel, callOptions);
        }
      };
    return EngineServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static EngineServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<EngineServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<EngineServiceBlockingV2Stub>() {
        @java.lang.Override
        public EngineServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new EngineServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return EngineServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static EngineServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<EngineServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<EngineServiceBlockingStub>() {
        @java.lang.Override
        public EngineServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new EngineServiceBlockingStub(channel, callOptions);
        }
      };
    return EngineServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static EngineServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<EngineServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<EngineServiceFutureStub>() {
        @java.lang.Override
        public EngineServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new EngineServiceFutureStub(channel, callOptions);
        }
      };
    return EngineServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Describes the games, the AI levels and the limits.
     * </pre>
     */
    default void listGames(rollwright.v1.ListGamesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ListGamesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListGamesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Starts a game or a match.
     * </pre>
     */
    default void newGame(rollwright.v1.NewGameRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.NewGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getNewGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Describes the game that a token or position text stands for.
     * </pre>
     */
    default void getGame(rollwright.v1.GetGameRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.GetGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists what the player to act may do.
     * </pre>
     */
    default void legalMoves(rollwright.v1.LegalMovesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.LegalMovesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getLegalMovesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Makes a move, or says which rule it breaks.
     * </pre>
     */
    default void applyMove(rollwright.v1.ApplyMoveRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ApplyMoveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getApplyMoveMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service EngineService.
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public static abstract class EngineServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return EngineServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service EngineService.
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public static final class EngineServiceStub
      extends io.grpc.stub.AbstractAsyncStub<EngineServiceStub> {
    private EngineServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected EngineServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new EngineServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Describes the games, the AI levels and the limits.
     * </pre>
     */
    public void listGames(rollwright.v1.ListGamesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ListGamesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListGamesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Starts a game or a match.
     * </pre>
     */
    public void newGame(rollwright.v1.NewGameRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.NewGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getNewGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Describes the game that a token or position text stands for.
     * </pre>
     */
    public void getGame(rollwright.v1.GetGameRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.GetGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists what the player to act may do.
     * </pre>
     */
    public void legalMoves(rollwright.v1.LegalMovesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.LegalMovesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getLegalMovesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Makes a move, or says which rule it breaks.
     * </pre>
     */
    public void applyMove(rollwright.v1.ApplyMoveRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ApplyMoveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getApplyMoveMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service EngineService.
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public static final class EngineServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<EngineServiceBlockingV2Stub> {
    private EngineServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected EngineServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new EngineServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Describes the games, the AI levels and the limits.
     * </pre>
     */
    public rollwright.v1.ListGamesResponse listGames(rollwright.v1.ListGamesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListGamesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Starts a game or a match.
     * </pre>
     */
    public rollwright.v1.NewGameResponse newGame(rollwright.v1.NewGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getNewGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Describes the game that a token or position text stands for.
     * </pre>
     */
    public rollwright.v1.GetGameResponse getGame(rollwright.v1.GetGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists what the player to act may do.
     * </pre>
     */
    public rollwright.v1.LegalMovesResponse legalMoves(rollwright.v1.LegalMovesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getLegalMovesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Makes a move, or says which rule it breaks.
     * </pre>
     */
    public rollwright.v1.ApplyMoveResponse applyMove(rollwright.v1.ApplyMoveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getApplyMoveMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service EngineService.
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public static final class EngineServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<EngineServiceBlockingStub> {
    private EngineServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected EngineServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new EngineServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Describes the games, the AI levels and the limits.
     * </pre>
     */
    public rollwright.v1.ListGamesResponse listGames(rollwright.v1.ListGamesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListGamesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Starts a game or a match.
     * </pre>
     */
    public rollwright.v1.NewGameResponse newGame(rollwright.v1.NewGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getNewGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Describes the game that a token or position text stands for.
     * </pre>
     */
    public rollwright.v1.GetGameResponse getGame(rollwright.v1.GetGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists what the player to act may do.
     * </pre>
     */
    public rollwright.v1.LegalMovesResponse legalMoves(rollwright.v1.LegalMovesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getLegalMovesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Makes a move, or says which rule it breaks.
     * </pre>
     */
    public rollwright.v1.ApplyMoveResponse applyMove(rollwright.v1.ApplyMoveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getApplyMoveMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service EngineService.
   * <pre>
   * The rules. The service stores no games: keep `game.state` and send it back.
   * Wherever a request has `state`, position text will do too: an XGID, a GNU Position ID (with or
   * without `:MatchID`) or a `TANDEM=` line. That is a game with the caller's dice, past its opening.
   * Wherever it has `dice`, they are the roll of a game with the caller's dice, and the request goes
   * on from `PHASE_MOVE`. Every call is safe to retry.
   * </pre>
   */
  public static final class EngineServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<EngineServiceFutureStub> {
    private EngineServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected EngineServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new EngineServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Describes the games, the AI levels and the limits.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.ListGamesResponse> listGames(
        rollwright.v1.ListGamesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListGamesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Starts a game or a match.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.NewGameResponse> newGame(
        rollwright.v1.NewGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getNewGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Describes the game that a token or position text stands for.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.GetGameResponse> getGame(
        rollwright.v1.GetGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists what the player to act may do.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.LegalMovesResponse> legalMoves(
        rollwright.v1.LegalMovesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getLegalMovesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Makes a move, or says which rule it breaks.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.ApplyMoveResponse> applyMove(
        rollwright.v1.ApplyMoveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getApplyMoveMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_LIST_GAMES = 0;
  private static final int METHODID_NEW_GAME = 1;
  private static final int METHODID_GET_GAME = 2;
  private static final int METHODID_LEGAL_MOVES = 3;
  private static final int METHODID_APPLY_MOVE = 4;

  private static final class MethodHandlers<Req, Resp> implements
      io.grpc.stub.ServerCalls.UnaryMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ServerStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ClientStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.BidiStreamingMethod<Req, Resp> {
    private final AsyncService serviceImpl;
    private final int methodId;

    MethodHandlers(AsyncService serviceImpl, int methodId) {
      this.serviceImpl = serviceImpl;
      this.methodId = methodId;
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public void invoke(Req request, io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_LIST_GAMES:
          serviceImpl.listGames((rollwright.v1.ListGamesRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ListGamesResponse>) responseObserver);
          break;
        case METHODID_NEW_GAME:
          serviceImpl.newGame((rollwright.v1.NewGameRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.NewGameResponse>) responseObserver);
          break;
        case METHODID_GET_GAME:
          serviceImpl.getGame((rollwright.v1.GetGameRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.GetGameResponse>) responseObserver);
          break;
        case METHODID_LEGAL_MOVES:
          serviceImpl.legalMoves((rollwright.v1.LegalMovesRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.LegalMovesResponse>) responseObserver);
          break;
        case METHODID_APPLY_MOVE:
          serviceImpl.applyMove((rollwright.v1.ApplyMoveRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ApplyMoveResponse>) responseObserver);
          break;
        default:
          throw new AssertionError();
      }
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public io.grpc.stub.StreamObserver<Req> invoke(
        io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getListGamesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.ListGamesRequest,
              rollwright.v1.ListGamesResponse>(
                service, METHODID_LIST_GAMES)))
        .addMethod(
          getNewGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.NewGameRequest,
              rollwright.v1.NewGameResponse>(
                service, METHODID_NEW_GAME)))
        .addMethod(
          getGetGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.GetGameRequest,
              rollwright.v1.GetGameResponse>(
                service, METHODID_GET_GAME)))
        .addMethod(
          getLegalMovesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.LegalMovesRequest,
              rollwright.v1.LegalMovesResponse>(
                service, METHODID_LEGAL_MOVES)))
        .addMethod(
          getApplyMoveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.ApplyMoveRequest,
              rollwright.v1.ApplyMoveResponse>(
                service, METHODID_APPLY_MOVE)))
        .build();
  }

  private static abstract class EngineServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    EngineServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return rollwright.v1.EngineProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("EngineService");
    }
  }

  private static final class EngineServiceFileDescriptorSupplier
      extends EngineServiceBaseDescriptorSupplier {
    EngineServiceFileDescriptorSupplier() {}
  }

  private static final class EngineServiceMethodDescriptorSupplier
      extends EngineServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    EngineServiceMethodDescriptorSupplier(java.lang.String methodName) {
      this.methodName = methodName;
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.MethodDescriptor getMethodDescriptor() {
      return getServiceDescriptor().findMethodByName(methodName);
    }
  }

  private static volatile io.grpc.ServiceDescriptor serviceDescriptor;

  public static io.grpc.ServiceDescriptor getServiceDescriptor() {
    io.grpc.ServiceDescriptor result = serviceDescriptor;
    if (result == null) {
      synchronized (EngineServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new EngineServiceFileDescriptorSupplier())
              .addMethod(getListGamesMethod())
              .addMethod(getNewGameMethod())
              .addMethod(getGetGameMethod())
              .addMethod(getLegalMovesMethod())
              .addMethod(getApplyMoveMethod())
              .build();
        }
      }
    }
    return result;
  }
}

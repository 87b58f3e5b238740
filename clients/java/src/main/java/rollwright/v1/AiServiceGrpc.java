package rollwright.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * The AI. A call's deadline travels to the worker, which returns its best move in time.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class AiServiceGrpc {

  private AiServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "rollwright.v1.AiService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ChooseMoveRequest,
      rollwright.v1.ChooseMoveResponse> getChooseMoveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ChooseMove",
      requestType = rollwright.v1.ChooseMoveRequest.class,
      responseType = rollwright.v1.ChooseMoveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.ChooseMoveRequest,
      rollwright.v1.ChooseMoveResponse> getChooseMoveMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ChooseMoveRequest, rollwright.v1.ChooseMoveResponse> getChooseMoveMethod;
    if ((getChooseMoveMethod = AiServiceGrpc.getChooseMoveMethod) == null) {
      synchronized (AiServiceGrpc.class) {
        if ((getChooseMoveMethod = AiServiceGrpc.getChooseMoveMethod) == null) {
          AiServiceGrpc.getChooseMoveMethod = getChooseMoveMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ChooseMoveRequest, rollwright.v1.ChooseMoveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ChooseMove"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ChooseMoveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ChooseMoveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new AiServiceMethodDescriptorSupplier("ChooseMove"))
              .build();
        }
      }
    }
    return getChooseMoveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ChooseMovesRequest,
      rollwright.v1.ChooseMovesResponse> getChooseMovesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ChooseMoves",
      requestType = rollwright.v1.ChooseMovesRequest.class,
      responseType = rollwright.v1.ChooseMovesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.ChooseMovesRequest,
      rollwright.v1.ChooseMovesResponse> getChooseMovesMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ChooseMovesRequest, rollwright.v1.ChooseMovesResponse> getChooseMovesMethod;
    if ((getChooseMovesMethod = AiServiceGrpc.getChooseMovesMethod) == null) {
      synchronized (AiServiceGrpc.class) {
        if ((getChooseMovesMethod = AiServiceGrpc.getChooseMovesMethod) == null) {
          AiServiceGrpc.getChooseMovesMethod = getChooseMovesMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ChooseMovesRequest, rollwright.v1.ChooseMovesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ChooseMoves"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ChooseMovesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ChooseMovesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new AiServiceMethodDescriptorSupplier("ChooseMoves"))
              .build();
        }
      }
    }
    return getChooseMovesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ReviewRecordRequest,
      rollwright.v1.ReviewRecordResponse> getReviewRecordMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ReviewRecord",
      requestType = rollwright.v1.ReviewRecordRequest.class,
      responseType = rollwright.v1.ReviewRecordResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<rollwright.v1.ReviewRecordRequest,
      rollwright.v1.ReviewRecordResponse> getReviewRecordMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ReviewRecordRequest, rollwright.v1.ReviewRecordResponse> getReviewRecordMethod;
    if ((getReviewRecordMethod = AiServiceGrpc.getReviewRecordMethod) == null) {
      synchronized (AiServiceGrpc.class) {
        if ((getReviewRecordMethod = AiServiceGrpc.getReviewRecordMethod) == null) {
          AiServiceGrpc.getReviewRecordMethod = getReviewRecordMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ReviewRecordRequest, rollwright.v1.ReviewRecordResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ReviewRecord"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ReviewRecordRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ReviewRecordResponse.getDefaultInstance()))
              .setSchemaDescriptor(new AiServiceMethodDescriptorSupplier("ReviewRecord"))
              .build();
        }
      }
    }
    return getReviewRecordMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static AiServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<AiServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<AiServiceStub>() {
        @java.lang.Override
        public AiServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new AiServiceStub(channel, callOptions);
        }
      };
    return AiServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static AiServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<AiServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<AiServiceBlockingV2Stub>() {
        @java.lang.Override
        public AiServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new AiServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return AiServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static AiServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<AiServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<AiServiceBlockingStub>() {
        @java.lang.Override
        public AiServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new AiServiceBlockingStub(channel, callOptions);
        }
      };
    return AiServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static AiServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<AiServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<AiServiceFutureStub>() {
        @java.lang.Override
        public AiServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new AiServiceFutureStub(channel, callOptions);
        }
      };
    return AiServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Decides for the player to act, in any phase but `PHASE_OVER`.
     * </pre>
     */
    default void chooseMove(rollwright.v1.ChooseMoveRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ChooseMoveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getChooseMoveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Decides many positions at once. Each succeeds or fails alone.
     * </pre>
     */
    default void chooseMoves(rollwright.v1.ChooseMovesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ChooseMovesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getChooseMovesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Judges every decision of a record, in order, and then sums up each player.
     * </pre>
     */
    default void reviewRecord(rollwright.v1.ReviewRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ReviewRecordResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getReviewRecordMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service AiService.
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public static abstract class AiServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return AiServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service AiService.
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public static final class AiServiceStub
      extends io.grpc.stub.AbstractAsyncStub<AiServiceStub> {
    private AiServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected AiServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new AiServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Decides for the player to act, in any phase but `PHASE_OVER`.
     * </pre>
     */
    public void chooseMove(rollwright.v1.ChooseMoveRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ChooseMoveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getChooseMoveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Decides many positions at once. Each succeeds or fails alone.
     * </pre>
     */
    public void chooseMoves(rollwright.v1.ChooseMovesRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ChooseMovesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getChooseMovesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Judges every decision of a record, in order, and then sums up each player.
     * </pre>
     */
    public void reviewRecord(rollwright.v1.ReviewRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ReviewRecordResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getReviewRecordMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service AiService.
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public static final class AiServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<AiServiceBlockingV2Stub> {
    private AiServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected AiServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new AiServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Decides for the player to act, in any phase but `PHASE_OVER`.
     * </pre>
     */
    public rollwright.v1.ChooseMoveResponse chooseMove(rollwright.v1.ChooseMoveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getChooseMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Decides many positions at once. Each succeeds or fails alone.
     * </pre>
     */
    public rollwright.v1.ChooseMovesResponse chooseMoves(rollwright.v1.ChooseMovesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getChooseMovesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Judges every decision of a record, in order, and then sums up each player.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, rollwright.v1.ReviewRecordResponse>
        reviewRecord(rollwright.v1.ReviewRecordRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getReviewRecordMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service AiService.
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public static final class AiServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<AiServiceBlockingStub> {
    private AiServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected AiServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new AiServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Decides for the player to act, in any phase but `PHASE_OVER`.
     * </pre>
     */
    public rollwright.v1.ChooseMoveResponse chooseMove(rollwright.v1.ChooseMoveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getChooseMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Decides many positions at once. Each succeeds or fails alone.
     * </pre>
     */
    public rollwright.v1.ChooseMovesResponse chooseMoves(rollwright.v1.ChooseMovesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getChooseMovesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Judges every decision of a record, in order, and then sums up each player.
     * </pre>
     */
    public java.util.Iterator<rollwright.v1.ReviewRecordResponse> reviewRecord(
        rollwright.v1.ReviewRecordRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getReviewRecordMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service AiService.
   * <pre>
   * The AI. A call's deadline travels to the worker, which returns its best move in time.
   * </pre>
   */
  public static final class AiServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<AiServiceFutureStub> {
    private AiServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected AiServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new AiServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Decides for the player to act, in any phase but `PHASE_OVER`.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.ChooseMoveResponse> chooseMove(
        rollwright.v1.ChooseMoveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getChooseMoveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Decides many positions at once. Each succeeds or fails alone.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.ChooseMovesResponse> chooseMoves(
        rollwright.v1.ChooseMovesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getChooseMovesMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_CHOOSE_MOVE = 0;
  private static final int METHODID_CHOOSE_MOVES = 1;
  private static final int METHODID_REVIEW_RECORD = 2;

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
        case METHODID_CHOOSE_MOVE:
          serviceImpl.chooseMove((rollwright.v1.ChooseMoveRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ChooseMoveResponse>) responseObserver);
          break;
        case METHODID_CHOOSE_MOVES:
          serviceImpl.chooseMoves((rollwright.v1.ChooseMovesRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ChooseMovesResponse>) responseObserver);
          break;
        case METHODID_REVIEW_RECORD:
          serviceImpl.reviewRecord((rollwright.v1.ReviewRecordRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ReviewRecordResponse>) responseObserver);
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
          getChooseMoveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.ChooseMoveRequest,
              rollwright.v1.ChooseMoveResponse>(
                service, METHODID_CHOOSE_MOVE)))
        .addMethod(
          getChooseMovesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.ChooseMovesRequest,
              rollwright.v1.ChooseMovesResponse>(
                service, METHODID_CHOOSE_MOVES)))
        .addMethod(
          getReviewRecordMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              rollwright.v1.ReviewRecordRequest,
              rollwright.v1.ReviewRecordResponse>(
                service, METHODID_REVIEW_RECORD)))
        .build();
  }

  private static abstract class AiServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    AiServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return rollwright.v1.AiProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("AiService");
    }
  }

  private static final class AiServiceFileDescriptorSupplier
      extends AiServiceBaseDescriptorSupplier {
    AiServiceFileDescriptorSupplier() {}
  }

  private static final class AiServiceMethodDescriptorSupplier
      extends AiServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    AiServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (AiServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new AiServiceFileDescriptorSupplier())
              .addMethod(getChooseMoveMethod())
              .addMethod(getChooseMovesMethod())
              .addMethod(getReviewRecordMethod())
              .build();
        }
      }
    }
    return result;
  }
}

package rollwright.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class RecordServiceGrpc {

  private RecordServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "rollwright.v1.RecordService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<rollwright.v1.ReadRecordRequest,
      rollwright.v1.ReadRecordResponse> getReadRecordMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ReadRecord",
      requestType = rollwright.v1.ReadRecordRequest.class,
      responseType = rollwright.v1.ReadRecordResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.ReadRecordRequest,
      rollwright.v1.ReadRecordResponse> getReadRecordMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.ReadRecordRequest, rollwright.v1.ReadRecordResponse> getReadRecordMethod;
    if ((getReadRecordMethod = RecordServiceGrpc.getReadRecordMethod) == null) {
      synchronized (RecordServiceGrpc.class) {
        if ((getReadRecordMethod = RecordServiceGrpc.getReadRecordMethod) == null) {
          RecordServiceGrpc.getReadRecordMethod = getReadRecordMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.ReadRecordRequest, rollwright.v1.ReadRecordResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ReadRecord"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ReadRecordRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.ReadRecordResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RecordServiceMethodDescriptorSupplier("ReadRecord"))
              .build();
        }
      }
    }
    return getReadRecordMethod;
  }

  private static volatile io.grpc.MethodDescriptor<rollwright.v1.WriteRecordRequest,
      rollwright.v1.WriteRecordResponse> getWriteRecordMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "WriteRecord",
      requestType = rollwright.v1.WriteRecordRequest.class,
      responseType = rollwright.v1.WriteRecordResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<rollwright.v1.WriteRecordRequest,
      rollwright.v1.WriteRecordResponse> getWriteRecordMethod() {
    io.grpc.MethodDescriptor<rollwright.v1.WriteRecordRequest, rollwright.v1.WriteRecordResponse> getWriteRecordMethod;
    if ((getWriteRecordMethod = RecordServiceGrpc.getWriteRecordMethod) == null) {
      synchronized (RecordServiceGrpc.class) {
        if ((getWriteRecordMethod = RecordServiceGrpc.getWriteRecordMethod) == null) {
          RecordServiceGrpc.getWriteRecordMethod = getWriteRecordMethod =
              io.grpc.MethodDescriptor.<rollwright.v1.WriteRecordRequest, rollwright.v1.WriteRecordResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "WriteRecord"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.WriteRecordRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  rollwright.v1.WriteRecordResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RecordServiceMethodDescriptorSupplier("WriteRecord"))
              .build();
        }
      }
    }
    return getWriteRecordMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static RecordServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RecordServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RecordServiceStub>() {
        @java.lang.Override
        public RecordServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RecordServiceStub(channel, callOptions);
        }
      };
    return RecordServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static RecordServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RecordServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RecordServiceBlockingV2Stub>() {
        @java.lang.Override
        public RecordServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RecordServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return RecordServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static RecordServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RecordServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RecordServiceBlockingStub>() {
        @java.lang.Override
        public RecordServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RecordServiceBlockingStub(channel, callOptions);
        }
      };
    return RecordServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static RecordServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RecordServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RecordServiceFutureStub>() {
        @java.lang.Override
        public RecordServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RecordServiceFutureStub(channel, callOptions);
        }
      };
    return RecordServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Reads a file, and checks every move in it.
     * </pre>
     */
    default void readRecord(rollwright.v1.ReadRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ReadRecordResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getReadRecordMethod(), responseObserver);
    }

    /**
     * <pre>
     * Checks every move of a record, and writes it as a file.
     * </pre>
     */
    default void writeRecord(rollwright.v1.WriteRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.WriteRecordResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getWriteRecordMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service RecordService.
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public static abstract class RecordServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return RecordServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service RecordService.
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public static final class RecordServiceStub
      extends io.grpc.stub.AbstractAsyncStub<RecordServiceStub> {
    private RecordServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RecordServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RecordServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Reads a file, and checks every move in it.
     * </pre>
     */
    public void readRecord(rollwright.v1.ReadRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.ReadRecordResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getReadRecordMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Checks every move of a record, and writes it as a file.
     * </pre>
     */
    public void writeRecord(rollwright.v1.WriteRecordRequest request,
        io.grpc.stub.StreamObserver<rollwright.v1.WriteRecordResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getWriteRecordMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service RecordService.
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public static final class RecordServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<RecordServiceBlockingV2Stub> {
    private RecordServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RecordServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RecordServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Reads a file, and checks every move in it.
     * </pre>
     */
    public rollwright.v1.ReadRecordResponse readRecord(rollwright.v1.ReadRecordRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getReadRecordMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks every move of a record, and writes it as a file.
     * </pre>
     */
    public rollwright.v1.WriteRecordResponse writeRecord(rollwright.v1.WriteRecordRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getWriteRecordMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service RecordService.
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public static final class RecordServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<RecordServiceBlockingStub> {
    private RecordServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RecordServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RecordServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Reads a file, and checks every move in it.
     * </pre>
     */
    public rollwright.v1.ReadRecordResponse readRecord(rollwright.v1.ReadRecordRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getReadRecordMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks every move of a record, and writes it as a file.
     * </pre>
     */
    public rollwright.v1.WriteRecordResponse writeRecord(rollwright.v1.WriteRecordRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getWriteRecordMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service RecordService.
   * <pre>
   * Records of games as files: match text (.mat, .txt) for backgammon, and Tandem's own text.
   * </pre>
   */
  public static final class RecordServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<RecordServiceFutureStub> {
    private RecordServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RecordServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RecordServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Reads a file, and checks every move in it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.ReadRecordResponse> readRecord(
        rollwright.v1.ReadRecordRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getReadRecordMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Checks every move of a record, and writes it as a file.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<rollwright.v1.WriteRecordResponse> writeRecord(
        rollwright.v1.WriteRecordRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getWriteRecordMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_READ_RECORD = 0;
  private static final int METHODID_WRITE_RECORD = 1;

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
        case METHODID_READ_RECORD:
          serviceImpl.readRecord((rollwright.v1.ReadRecordRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.ReadRecordResponse>) responseObserver);
          break;
        case METHODID_WRITE_RECORD:
          serviceImpl.writeRecord((rollwright.v1.WriteRecordRequest) request,
              (io.grpc.stub.StreamObserver<rollwright.v1.WriteRecordResponse>) responseObserver);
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
          getReadRecordMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.ReadRecordRequest,
              rollwright.v1.ReadRecordResponse>(
                service, METHODID_READ_RECORD)))
        .addMethod(
          getWriteRecordMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              rollwright.v1.WriteRecordRequest,
              rollwright.v1.WriteRecordResponse>(
                service, METHODID_WRITE_RECORD)))
        .build();
  }

  private static abstract class RecordServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    RecordServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return rollwright.v1.RecordProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("RecordService");
    }
  }

  private static final class RecordServiceFileDescriptorSupplier
      extends RecordServiceBaseDescriptorSupplier {
    RecordServiceFileDescriptorSupplier() {}
  }

  private static final class RecordServiceMethodDescriptorSupplier
      extends RecordServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    RecordServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (RecordServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new RecordServiceFileDescriptorSupplier())
              .addMethod(getReadRecordMethod())
              .addMethod(getWriteRecordMethod())
              .build();
        }
      }
    }
    return result;
  }
}

package rollwright;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import com.google.rpc.Status;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import rollwright.v1.ErrorReason;

/** Connects to a Rollwright server. The stubs are in {@code rollwright.v1}. */
public final class Rollwright {
  private Rollwright() {}

  /**
   * Returns a default deadline and retries for every call, to pass to {@link
   * io.grpc.ManagedChannelBuilder#defaultServiceConfig}.
   */
  public static Map<String, ?> serviceConfig() {
    try (InputStream file = Rollwright.class.getResourceAsStream("service_config.json")) {
      String json = new String(file.readAllBytes(), StandardCharsets.UTF_8);
      return new Gson().fromJson(json, new TypeToken<Map<String, Object>>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends {@code key} with every call. Without TLS, anyone on the network can read it. */
  public static ClientInterceptor apiKey(String key) {
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + key);
    return MetadataUtils.newAttachHeadersInterceptor(headers);
  }

  /**
   * Says why a call failed. It is {@code ERROR_REASON_UNSPECIFIED} if the server gave no reason, as
   * when it was not reached, or gave one that is newer than these stubs.
   */
  public static ErrorReason reason(Throwable failure) {
    try {
      return ErrorReason.valueOf(errorInfo(failure).getReason());
    } catch (IllegalArgumentException e) {
      return ErrorReason.ERROR_REASON_UNSPECIFIED;
    }
  }

  /**
   * Returns what a refusal's sentence names, such as {@code from} and {@code to}, for wording it in
   * another language. It is empty if the server gave none.
   */
  public static Map<String, String> facts(Throwable failure) {
    return errorInfo(failure).getMetadataMap();
  }

  private static ErrorInfo errorInfo(Throwable failure) {
    try {
      Status status = StatusProto.fromThrowable(failure);
      if (status != null) {
        for (Any detail : status.getDetailsList()) {
          if (detail.is(ErrorInfo.class)) {
            ErrorInfo info = detail.unpack(ErrorInfo.class);
            if (info.getDomain().equals("rollwright")) {
              return info;
            }
          }
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      // Details that cannot be read are as good as none.
    }
    return ErrorInfo.getDefaultInstance();
  }
}

// Package rollwright connects to a Rollwright server. The stubs are in rollwright/v1.
package rollwright

import (
	"context"
	_ "embed"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "rollwright/v1"
)

// ServiceConfig gives every call a default deadline and retries. Pass it to
// [grpc.WithDefaultServiceConfig].
//
//go:embed service_config.json
var ServiceConfig string

// Reason says why a call failed. It is ERROR_REASON_UNSPECIFIED if the server gave no reason, as
// when it was not reached, or gave one that is newer than these stubs.
func Reason(err error) pb.ErrorReason {
	return pb.ErrorReason(pb.ErrorReason_value[errorInfo(err).GetReason()])
}

// Facts gives what a refusal's sentence names, such as "from" and "to", for wording it in another
// language. It is empty if the server gave none.
func Facts(err error) map[string]string {
	return errorInfo(err).GetMetadata()
}

func errorInfo(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == "rollwright" {
			return info
		}
	}
	return nil
}

// WithAPIKey sends key with every call. Without TLS, anyone on the network can read it.
func WithAPIKey(key string) grpc.DialOption {
	return grpc.WithPerRPCCredentials(apiKey(key))
}

type apiKey string

func (key apiKey) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(key)}, nil
}

func (apiKey) RequireTransportSecurity() bool { return false }

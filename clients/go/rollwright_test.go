package rollwright_test

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"rollwright"
	pb "rollwright/v1"
)

// serve starts a server that answers every call with handler, and connects to it.
func serve(t *testing.T, handler grpc.StreamHandler) *grpc.ClientConn {
	t.Helper()
	server := grpc.NewServer(grpc.UnknownServiceHandler(handler))
	listener, problem := net.Listen("tcp", "127.0.0.1:0")
	if problem != nil {
		t.Fatal(problem)
	}
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	conn, problem := grpc.NewClient(listener.Addr().String(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(rollwright.ServiceConfig),
		rollwright.WithAPIKey("sesame"))
	if problem != nil {
		t.Fatal(problem)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// failOnce starts a server that fails its first call with err and answers the rest with an empty
// message. The channel gets each attempt's context.
func failOnce(t *testing.T, err error, trailer ...string) (*grpc.ClientConn, chan context.Context) {
	t.Helper()
	attempts := make(chan context.Context, 5)
	return serve(t, func(_ any, call grpc.ServerStream) error {
		attempts <- call.Context()
		if len(attempts) > 1 {
			return call.SendMsg(&pb.GetGameResponse{})
		}
		call.SetTrailer(metadata.Pairs(trailer...))
		return err
	}), attempts
}

func TestARuleCallIsRetriedOnlyWhenTheServerIsUnavailable(t *testing.T) {
	for code, want := range map[codes.Code]codes.Code{
		codes.Unavailable:       codes.OK,
		codes.InvalidArgument:   codes.InvalidArgument,
		codes.ResourceExhausted: codes.ResourceExhausted,
	} {
		conn, _ := failOnce(t, status.Error(code, "no"))
		_, err := pb.NewEngineServiceClient(conn).GetGame(t.Context(), &pb.GetGameRequest{})
		if status.Code(err) != want {
			t.Errorf("after %v: got %v, want %v", code, err, want)
		}
	}
}

func TestAFullQueueIsRetriedAfterTheServersDelay(t *testing.T) {
	conn, _ := failOnce(t, status.Error(codes.ResourceExhausted, "full"), "grpc-retry-pushback-ms", "600")
	start := time.Now()
	_, err := pb.NewAiServiceClient(conn).ChooseMove(t.Context(), &pb.ChooseMoveRequest{})
	if waited := time.Since(start); err != nil || waited < 600*time.Millisecond {
		t.Errorf("got %v after %v, want an answer after 600ms or more", err, waited)
	}
}

func TestACallCarriesTheKeyAndADefaultDeadline(t *testing.T) {
	conn, attempts := failOnce(t, status.Error(codes.InvalidArgument, "no"))
	pb.NewAiServiceClient(conn).ChooseMove(context.Background(), &pb.ChooseMoveRequest{})
	call := <-attempts
	if deadline, ok := call.Deadline(); !ok || time.Until(deadline) > 30*time.Second {
		t.Errorf("the deadline is %v, want one within 30s", deadline)
	}
	if key := metadata.ValueFromIncomingContext(call, "authorization"); !slices.Equal(key, []string{"Bearer sesame"}) {
		t.Errorf("authorization is %q", key)
	}
}

func TestEachCallHasTheDeadlineOfItsKind(t *testing.T) {
	deadlines := make(chan time.Time, 1)
	conn := serve(t, func(_ any, call grpc.ServerStream) error {
		deadline, _ := call.Context().Deadline()
		deadlines <- deadline
		return call.SendMsg(&pb.GetGameResponse{})
	})
	for method, want := range map[string]time.Duration{
		pb.EngineService_RenderBoard_FullMethodName:  10 * time.Second,
		pb.AiService_AnalysePosition_FullMethodName:  30 * time.Second,
		pb.AiService_Rollout_FullMethodName:          10 * time.Minute,
		pb.EngineService_ApplyMoves_FullMethodName:   10 * time.Minute,
		pb.RecordService_ReplayRecord_FullMethodName: 10 * time.Minute,
	} {
		if err := conn.Invoke(context.Background(), method, &pb.GetGameRequest{}, &pb.GetGameResponse{}); err != nil {
			t.Fatal(err)
		}
		if left := time.Until(<-deadlines); left < want/2 || left > want {
			t.Errorf("%s has %v, want %v", method, left, want)
		}
	}
}

func TestARefusalsFactsAreRead(t *testing.T) {
	facts := map[string]string{"from": "24", "to": "19"}
	blocked, _ := status.New(codes.InvalidArgument, "no").WithDetails(
		&errdetails.ErrorInfo{Domain: "rollwright", Reason: "ERROR_REASON_BLOCKED", Metadata: facts})
	conn, _ := failOnce(t, blocked.Err())
	_, err := pb.NewEngineServiceClient(conn).ApplyMoves(t.Context(), &pb.ApplyMovesRequest{})
	if got := rollwright.Facts(err); !maps.Equal(got, facts) {
		t.Errorf("got %v", got)
	}
	if got := rollwright.Facts(errors.New("no")); len(got) != 0 {
		t.Errorf("got %v for an error of no call", got)
	}
}

func TestABatchsReplyMayPassFourMebibytes(t *testing.T) {
	large := &pb.ChooseMoveResult_Error{Error: &pb.RequestError{Message: strings.Repeat("x", 5<<20)}}
	conn := serve(t, func(_ any, call grpc.ServerStream) error {
		return call.SendMsg(&pb.ChooseMovesResponse{Results: []*pb.ChooseMoveResult{{Outcome: large}}})
	})
	if _, err := pb.NewAiServiceClient(conn).ChooseMoves(t.Context(), &pb.ChooseMovesRequest{}); err != nil {
		t.Error(err)
	}
}

func TestTheReasonOutlivesTheLastRetry(t *testing.T) {
	full, _ := status.New(codes.ResourceExhausted, "full").WithDetails(
		&errdetails.ErrorInfo{Domain: "rollwright", Reason: "ERROR_REASON_QUEUE_FULL"})
	conn := serve(t, func(_ any, call grpc.ServerStream) error {
		call.SetTrailer(metadata.Pairs("grpc-retry-pushback-ms", "1"))
		return full.Err()
	})
	_, err := pb.NewAiServiceClient(conn).ChooseMove(t.Context(), &pb.ChooseMoveRequest{})
	if rollwright.Reason(err) != pb.ErrorReason_ERROR_REASON_QUEUE_FULL {
		t.Errorf("no reason in %v", err)
	}
}

func TestOnlyAKnownReasonOfOursIsRead(t *testing.T) {
	failure := func(domain, reason string) error {
		detailed, _ := status.New(codes.InvalidArgument, "no").WithDetails(
			&errdetails.RetryInfo{}, &errdetails.ErrorInfo{Domain: domain, Reason: reason})
		return detailed.Err()
	}
	if got := rollwright.Reason(failure("rollwright", "ERROR_REASON_BLOCKED")); got != pb.ErrorReason_ERROR_REASON_BLOCKED {
		t.Errorf("got %v", got)
	}
	for _, err := range []error{
		nil,
		errors.New("no"),
		failure("proxy", "ERROR_REASON_BLOCKED"),
		failure("rollwright", "ERROR_REASON_NEWER"),
	} {
		if got := rollwright.Reason(err); got != pb.ErrorReason_ERROR_REASON_UNSPECIFIED {
			t.Errorf("got %v for %v", got, err)
		}
	}
}

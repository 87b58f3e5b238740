// Play plays a game of each kind against the AI, and then tries an illegal move.
//
//	go run ./examples/play [HOST:PORT]
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"rollwright"
	pb "rollwright/v1"
)

func main() {
	address := "127.0.0.1:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if err := run(context.Background(), address); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address string) error {
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(rollwright.ServiceConfig),
	}
	if key := os.Getenv("ROLLWRIGHT_API_KEY"); key != "" {
		options = append(options, rollwright.WithAPIKey(key))
	}
	conn, err := grpc.NewClient(address, options...)
	if err != nil {
		return err
	}
	defer conn.Close()
	engine, ai := pb.NewEngineServiceClient(conn), pb.NewAiServiceClient(conn)

	backgammon := &pb.NewGameRequest_Backgammon{Backgammon: &pb.BackgammonOptions{}}
	if err := play(ctx, engine, ai, "Backgammon", &pb.NewGameRequest{Options: backgammon}); err != nil {
		return err
	}
	tandem := &pb.NewGameRequest_Tandem{Tandem: &pb.TandemOptions{}}
	if err := play(ctx, engine, ai, "Tandem", &pb.NewGameRequest{Options: tandem}); err != nil {
		return err
	}

	_, err = engine.ApplyMove(ctx, &pb.ApplyMoveRequest{
		State:  "4HPwATDgc/ABMA", // The starting position.
		Dice:   []int32{5, 2},
		Choice: &pb.ApplyMoveRequest_Notation{Notation: "24/19 13/11"},
	})
	fmt.Printf("Illegal move: %s: %s\n", rollwright.Reason(err), status.Convert(err).Message())
	return nil
}

// play moves at random for player 0, and lets the AI move for player 1. It knows no rules.
func play(ctx context.Context, engine pb.EngineServiceClient, ai pb.AiServiceClient, name string, request *pb.NewGameRequest) error {
	request.IncludeMoves = true
	started, err := engine.NewGame(ctx, request)
	if err != nil {
		return err
	}
	game, moves := started.Game, started.Moves
	for game.Phase != pb.Phase_PHASE_OVER {
		if game.Player == 0 {
			reply, err := engine.ApplyMove(ctx, &pb.ApplyMoveRequest{
				State:        game.State,
				Choice:       &pb.ApplyMoveRequest_Move{Move: moves[rand.IntN(len(moves))]},
				IncludeMoves: true,
			})
			if err != nil {
				return err
			}
			game, moves = reply.Game, reply.Moves
		} else {
			reply, err := ai.ChooseMove(ctx, &pb.ChooseMoveRequest{
				State: game.State, Level: proto.Int32(5), Apply: true, IncludeMoves: true,
			})
			if err != nil {
				return err
			}
			game, moves = reply.Game, reply.Moves
		}
	}
	if game.Result.Winner == nil {
		fmt.Printf("%s: a draw after %d turns\n", name, game.Turn)
	} else {
		fmt.Printf("%s: player %d won after %d turns\n", name, game.Result.GetWinner(), game.Turn)
	}
	return nil
}

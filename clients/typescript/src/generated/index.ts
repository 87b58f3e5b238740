export * from "./rollwright/v1/ai_pb.js";
export * from "./rollwright/v1/backgammon_pb.js";
export * from "./rollwright/v1/engine_pb.js";
export * from "./rollwright/v1/errors_pb.js";
export * from "./rollwright/v1/game_pb.js";
export * from "./rollwright/v1/record_pb.js";
export * from "./rollwright/v1/tandem_pb.js";

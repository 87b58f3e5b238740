// Re-exported so that a program needs no other package, and bundles one copy of each.
export { create, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
export { type CallOptions, Code, type Interceptor } from "@connectrpc/connect";
export { type ConnectOptions, connect, type Rollwright } from "./connect.js";
export { RollwrightError } from "./errors.js";
export * from "./generated/rollwright/v1/ai_pb.js";
export * from "./generated/rollwright/v1/backgammon_pb.js";
export * from "./generated/rollwright/v1/engine_pb.js";
export * from "./generated/rollwright/v1/errors_pb.js";
export * from "./generated/rollwright/v1/game_pb.js";
export * from "./generated/rollwright/v1/record_pb.js";
export * from "./generated/rollwright/v1/tandem_pb.js";

// Re-exported so that a program needs no other package, and bundles one copy of each.
export { create, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
export { type CallOptions, Code, type Interceptor } from "@connectrpc/connect";
export { type ConnectOptions, connect, type Rollwright } from "./connect.js";
export { RollwrightError } from "./errors.js";
export * from "./generated/index.js";

"""Describes the Connect/JSON API: `openapi.py PLUGIN < descriptors > openapi.json`.

grpc-gateway's plugin makes the schemas and operations. It knows nothing of Connect, so this gives
it each call's path, and afterwards adds Connect's errors and streams.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

from google.api import annotations_pb2
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor_pb2 import FileDescriptorSet

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]

CODES = [
    "canceled", "unknown", "invalid_argument", "deadline_exceeded", "not_found", "already_exists",
    "permission_denied", "resource_exhausted", "failed_precondition", "aborted", "out_of_range",
    "unimplemented", "internal", "unavailable", "data_loss", "unauthenticated",
]  # fmt: skip

ERROR = {
    "type": "object",
    "description": "A failed call, in the Connect protocol's form.",
    "required": ["code"],
    "properties": {
        "code": {"type": "string", "enum": CODES},
        "message": {"type": "string", "description": "A sentence that a frontend can show."},
        "details": {
            "type": "array",
            "description": "A `google.rpc.ErrorInfo`, and perhaps a `google.rpc.RetryInfo`.",
            "items": {
                "type": "object",
                "properties": {
                    "type": {"type": "string", "description": "The message's full name."},
                    "value": {"type": "string", "description": "Its bytes, in base64."},
                    "debug": {
                        "type": "object",
                        "description": "The same message as JSON, such as `reason` and `metadata`.",
                    },
                },
            },
        },
    },
}

FAILURE = {
    "description": "The call failed.",
    "headers": {
        "rollwright-reason": {
            "description": "Why.",
            "schema": {"$ref": "#/components/schemas/rollwright.v1.ErrorReason"},
        }
    },
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/connect.Error"}}},
}

TIMEOUT = {
    "name": "Connect-Timeout-Ms",
    "in": "header",
    "description": "The call's deadline, in milliseconds from now.",
    "schema": {"type": "integer", "minimum": 1, "maximum": 9_999_999_999},
}

STREAM_NOTE = (
    "A Connect stream: each message, the request too, follows a flag byte and a 4-byte big-endian"
    " length. The last message has the flag 2, and holds the `error` if there was one."
    " As `application/json`, the request is plain, and there is one reply, at the end."
)


def run_plugin(plugin, descriptors):
    """Return one OpenAPI document for each file that has a service, and the streams' paths."""
    streams = []
    for file in descriptors.file:
        file.options.go_package = "rollwright/v1"
        for service in file.service:
            for method in service.method:
                rule = method.options.Extensions[annotations_pb2.http]
                rule.post = f"/{file.package}.{service.name}/{method.name}"
                # The plugin writes a whole request inline, without its name and its oneofs, but
                # refers to one that is a field of another message.
                rule.body = "request"
                wrapper = file.message_type.add(name=f"{method.name}Body")
                wrapper.field.add(
                    name=rule.body,
                    number=1,
                    label="LABEL_OPTIONAL",
                    type="TYPE_MESSAGE",
                    type_name=method.input_type,
                )
                method.input_type = f".{file.package}.{wrapper.name}"
                if method.server_streaming:
                    streams.append(rule.post)
    request = CodeGeneratorRequest(
        file_to_generate=[file.name for file in descriptors.file],
        proto_file=descriptors.file,
        parameter="disable_default_errors=true",
    )
    run = subprocess.run(
        [plugin], input=request.SerializeToString(), stdout=subprocess.PIPE, check=True
    )
    response = CodeGeneratorResponse.FromString(run.stdout)
    if response.error:
        sys.exit(response.error)
    return [json.loads(file.content) for file in response.file], streams


def describe(documents, streams):
    paths = {path: item for document in documents for path, item in document["paths"].items()}
    schemas = {"connect.Error": ERROR}
    for document in documents:
        schemas |= document["components"]["schemas"]
    for path, item in paths.items():
        operation = item["post"]
        operation["parameters"] = [{"$ref": "#/components/parameters/Timeout"}]
        operation["responses"]["default"] = {"$ref": "#/components/responses/Failure"}
        if path in streams:
            for body in operation["requestBody"], operation["responses"]["200"]:
                schema = body["content"]["application/json"]["schema"]
                # grpc-gateway's own streams wrap each message in a `result`.
                schema = schema.get("properties", {}).get("result", schema)
                body["content"] = {"application/connect+json": {"schema": schema}}
                body["description"] = STREAM_NOTE
                if body is not operation["requestBody"] and not path.endswith("/Rollout"):
                    messages = {"type": "array", "items": schema}
                    schema = {"type": "object", "properties": {"messages": messages}}
                body["content"]["application/json"] = {"schema": schema}
    return {
        "openapi": documents[0]["openapi"],
        "info": {
            "title": "Rollwright",
            "description": PROJECT["description"],
            "version": PROJECT["version"],
            "license": {"name": PROJECT["license"], "identifier": PROJECT["license"]},
        },
        "servers": [{"url": "/"}],
        # The empty entry makes the key optional.
        "security": [{}, {"apiKey": []}],
        "tags": [tag for document in documents for tag in document["tags"]],
        "paths": paths,
        "components": {
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
            "parameters": {"Timeout": TIMEOUT},
            "responses": {"Failure": FAILURE},
            "schemas": dict(sorted(schemas.items())),
        },
    }


if __name__ == "__main__":
    descriptor_set = FileDescriptorSet.FromString(sys.stdin.buffer.read())
    print(json.dumps(describe(*run_plugin(sys.argv[1], descriptor_set)), indent=2))

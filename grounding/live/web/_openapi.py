"""The OpenAPI description of the routes, made from the types that check them."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from grounding.live.web._endpoints import Endpoint
from grounding.live.web._replies import Refusal

_BINARY = {"type": "string", "format": "binary"}
_REFUSALS = {
    400: "Bad input, unknown keys included.",
    401: "The token is missing or wrong.",
    403: "The request names another host, or comes from another web page.",
    409: "It is not possible at the moment.",
}


class _Untitled(GenerateJsonSchema):
    """Generators name a class after each title, and those of keys are not unique."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def openapi(endpoints: Sequence[Endpoint], *, needs_token: bool) -> dict[str, Any]:
    named = [Refusal, *(kind for each in endpoints for kind in (each.query, each.body, each.gives))]
    models = dict.fromkeys(k for k in named if isinstance(k, type) and issubclass(k, BaseModel))
    references, definitions = models_json_schema(
        [(model, "validation") for model in models],
        ref_template="#/components/schemas/{model}",
        schema_generator=_Untitled,
    )
    schemas = definitions["$defs"]
    queries = {
        query: schemas.pop(query.__name__)
        for query in dict.fromkeys(each.query for each in endpoints if each.query)
    }

    def content(kind: Any) -> dict[str, Any]:
        if kind is bytes:
            return {"application/octet-stream": {"schema": _BINARY}}
        if isinstance(kind, str):
            return {kind: {"schema": {"type": "object"} if kind.endswith("json") else _BINARY}}
        return {"application/json": {"schema": references[kind, "validation"]}}

    paths: dict[str, dict[str, Any]] = {}
    for each in endpoints:
        responses = {"200": {"description": "Done.", "content": content(each.gives)}}
        for status, meaning in sorted(_statuses(each).items()):
            refusal = {"content": content(Refusal)} if status >= 400 else {}
            responses[str(status)] = {"description": meaning, **refusal}
        name = re.sub(r"\W", "_", each.path.removeprefix("/api"))
        operation = {
            "operationId": each.method.lower() + name,
            "summary": each.summary,
            "parameters": _parameters(queries[each.query]) if each.query else [],
            "responses": responses,
        }
        if each.body is not None:
            operation["requestBody"] = {"required": True, "content": content(each.body)}
        paths.setdefault(each.path, {})[each.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "grounding live", "version": version("lux-grounding")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"token": []}] if needs_token else [],
    }


def _statuses(endpoint: Endpoint) -> dict[int, str]:
    statuses = _REFUSALS | dict(endpoint.statuses or {})
    if endpoint.method == "POST" and not endpoint.at_once:
        statuses[413] = f"The body is over {endpoint.limit >> 10} KiB."
        statuses[507] = "It could not be recorded, and so was not done."
    return statuses


def _parameters(query: dict[str, Any]) -> list[dict[str, Any]]:
    required = query.get("required", ())
    return [
        {"name": name, "in": "query", "required": name in required, "schema": schema}
        for name, schema in query["properties"].items()
    ]

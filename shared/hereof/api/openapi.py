"""The API's description, generated from the route table. Run this module to print it."""

import json
from functools import cache
from typing import Any

from aws_lambda_powertools.event_handler.openapi.models import APIKey, APIKeyIn
from pydantic import TypeAdapter

from hereof.api.app import new_resolver
from hereof.ports.wire import Problem

API_VERSION = "1"


@cache
def openapi_json() -> str:
    resolver = new_resolver()
    signature = APIKey.model_validate(
        {
            "in": APIKeyIn.header,
            "name": "Authorization",
            "description": "AWS Signature Version 4 for the service execute-api."
            " `hereof serve` needs none.",
        }
    )
    schema = json.loads(
        resolver.get_openapi_json_schema(
            title="hereof",
            version=API_VERSION,
            description="Answers about a deal's documents, with the clauses as they read today.",
            security_schemes={"sigv4": signature},
            security=[{"sigv4": []}],
        )
    )
    _describe_problems(schema)
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _describe_problems(schema: dict[str, Any]) -> None:
    """Powertools describes its own error bodies, and `problems` replaces every one of them."""
    models = schema["components"]["schemas"]
    for name in [name for name in models if name.endswith("ValidationError")]:
        del models[name]
    models["Problem"] = TypeAdapter(Problem).json_schema()
    problem = {
        "description": "An error, with a message for the user.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for operation in (each for path in schema["paths"].values() for each in path.values()):
        successes = {code: r for code, r in operation["responses"].items() if code[0] == "2"}
        operation["responses"] = successes | {"default": problem}


if __name__ == "__main__":
    print(openapi_json(), end="")

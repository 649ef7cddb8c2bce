"""The route table. API Gateway and `hereof serve` both hand it REST proxy events."""

import logging
import queue
from collections.abc import Mapping
from typing import Any

import msgspec
from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent

from hereof.api import matter_routes, question_routes, reading_routes
from hereof.api.backend import Backend
from hereof.api.parts import within_limit
from hereof.api.problems import handle_errors
from hereof.domain.errors import InvalidInput
from hereof.ports.wire import PART_HEADER


class Api:
    """Safe to call from several threads."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # A resolver holds the request that it is serving, so each serves one at a time.
        self._idle: queue.SimpleQueue[APIGatewayRestResolver] = queue.SimpleQueue()

    def resolve(self, event: Mapping[str, Any], context: Any = None) -> dict[str, Any]:
        """For Lambda, with its limit on the size of a response."""
        wanted = APIGatewayProxyEvent(dict(event)).headers.get(PART_HEADER)
        return within_limit(self.resolve_whole(event, context), wanted)

    def resolve_whole(self, event: Mapping[str, Any], context: Any = None) -> dict[str, Any]:
        try:
            resolver = self._idle.get_nowait()
        except queue.Empty:
            resolver = new_resolver()
        # Powertools keeps the event on a class that all resolvers share. This shadows it.
        resolver.current_event = APIGatewayProxyEvent(dict(event), _parse_body)
        # A new resolver starts with a copy of what its routers' last resolver was serving.
        resolver.context = {"backend": self._backend}
        try:
            return resolver.resolve(event, context)
        finally:
            self._idle.put(resolver)


def new_resolver() -> APIGatewayRestResolver:
    # At DEBUG, Powertools logs each route's arguments, and so the question.
    logging.getLogger("aws_lambda_powertools.event_handler").setLevel(logging.INFO)
    resolver = APIGatewayRestResolver(
        enable_validation=True,
        response_validation_error_http_code=500,
        serializer=lambda value: msgspec.json.encode(value).decode(),
        # Otherwise an environment variable would have it print every event.
        debug=False,
    )
    resolver.use([_refuse_unknown_parameters])
    for routes in (matter_routes, reading_routes, question_routes):
        resolver.include_router(routes.router)
    handle_errors(resolver)
    return resolver


def _parse_body(body: str) -> Any:
    """Unlike `json`, msgspec refuses half a surrogate pair, which could never be stored."""
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError):
        raise InvalidInput("The body is not valid JSON in UTF-8.") from None


def _refuse_unknown_parameters(
    app: APIGatewayRestResolver, next_middleware: NextMiddleware
) -> Response[Any]:
    """A misspelt `as_of` would otherwise give today's wording without a word."""
    known = {field.alias for field in app.context["_route"].dependant.query_params}
    if unknown := sorted(set(app.current_event.query_string_parameters) - known):
        raise InvalidInput(f"This route has no query parameter {', '.join(unknown)}.")
    return next_middleware(app)

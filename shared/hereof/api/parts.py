"""Sends in parts what paging cannot cut: one huge provision, edit, answer or dry run."""

import hashlib
import json
from http import HTTPStatus
from typing import Any

import msgspec

from hereof.ports.wire import IN_PARTS, PART_HEADER, Problem, ResponsePart

# Lambda turns a larger response into a bare 502.
MAX_RESPONSE_BYTES = 6_000_000
# Once it is escaped for Lambda, a character takes at most 12 bytes.
PART_CHARS = 450_000


def within_limit(response: dict[str, Any], wanted: str | None) -> dict[str, Any]:
    """`wanted` is the request's part header, if it has one."""
    body: str = response["body"]
    if wanted is None or response["statusCode"] >= 300:
        if len(json.dumps(response)) <= MAX_RESPONSE_BYTES:
            return response
        message = f"The response passes 6 MB. Ask for its parts with the header {PART_HEADER}: 0."
        return _with(response, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, Problem(IN_PARTS, message))
    starts = {str(number): at for number, at in enumerate(range(0, len(body), PART_CHARS))}
    if wanted not in starts:
        message = f"{PART_HEADER} must be a number below {len(starts)}."
        return _with(response, HTTPStatus.BAD_REQUEST, Problem("InvalidInput", message))
    text = body[starts[wanted] : starts[wanted] + PART_CHARS]
    part = ResponsePart(text, len(starts), hashlib.sha256(body.encode()).hexdigest())
    return _with(response, HTTPStatus.OK, part)


def _with(response: dict[str, Any], status: HTTPStatus, body: object) -> dict[str, Any]:
    return response | {"statusCode": status.value, "body": msgspec.json.encode(body).decode()}

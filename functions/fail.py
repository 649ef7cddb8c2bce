"""Stores the error of a question: from a Catch, or from the event of an execution's end."""

import json

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.observed import Event, logger, observed
from hereof.answering.steps import fail
from hereof.cloud.services import cloud_services


@observed
def handler(event: Event, _: LambdaContext) -> None:
    if execution := event.get("detail"):
        state, error = json.loads(execution["input"]), execution["status"]
    else:
        state, error = event, event["error"]["Error"]
    ids = {key: state[key] for key in ("tenant", "matter", "query")}
    logger.warning("A question ended without an answer", error=error, **ids)
    fail(cloud_services(), ids, error)

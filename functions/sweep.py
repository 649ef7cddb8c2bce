"""Run on a schedule: queues a sweep of each matter."""

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.observed import Event, logger, observed
from hereof.cloud.ingest import start_sweep


@observed
def handler(_event: Event, _: LambdaContext) -> None:
    logger.info("Sweep started", matters=start_sweep())

"""One step of a question, as a task of the state machine."""

from aws_lambda_powertools.metrics import MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions.observed import Event, logger, metrics, observed
from hereof.answering.queries import load_query
from hereof.answering.steps import State, run_step
from hereof.cloud.services import cloud_services
from hereof.domain.matters import MatterId


@observed
def handler(event: Event, _: LambdaContext) -> State:
    state = {key: event[key] for key in ("tenant", "matter", "query", "step")}
    logger.append_keys(**state)
    following = run_step(cloud_services(), state)
    logger.info("Step finished", next=following["step"])
    if following["step"] == "done":
        _count_usage(state)
    return following


def _count_usage(state: State) -> None:
    matter = MatterId(state["tenant"], state["matter"])
    if answer := load_query(cloud_services().store, matter, state["query"]).answer:
        usage = answer.usage
        metrics.add_metadata("tenant", matter.tenant)
        metrics.add_metric("FootprintTokens", MetricUnit.Count, usage.footprint_tokens)
        metrics.add_metric("OutputTokens", MetricUnit.Count, usage.output_tokens)
        if usage.dollars is not None:
            metrics.add_metric("Dollars", MetricUnit.NoUnit, usage.dollars)

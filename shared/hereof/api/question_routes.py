"""Questions: submitted, then polled. Their text travels in bodies, which no access log holds."""

from typing import Annotated
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import Request
from aws_lambda_powertools.event_handler.openapi.params import Header, Path

from hereof.api.bodies import QuestionBody
from hereof.api.caller import (
    MATTER,
    Limit,
    Matter,
    NextPage,
    Tenant,
    backend_of,
    matter_id,
    new_router,
    workspace_of,
)
from hereof.api.paging import fill
from hereof.domain.answers import DryRun, Query
from hereof.ports.wire import Page

router = new_router()
TAGS = ["Questions"]

IdempotencyKey = Annotated[
    str | None,
    Header(
        max_length=200,
        description="Sending the same question with the same key again returns the first query.",
    ),
]


@router.post(
    f"{MATTER}/questions",
    tags=TAGS,
    operation_id="submitQuestion",
    status_code=202,
    summary="Submit a question. Poll the query until its status is no longer `running`.",
)
def submit_question(
    request: Request,
    tenant: Tenant,
    matter: Matter,
    question: QuestionBody,
    idempotency_key: IdempotencyKey = None,
) -> Query:
    target = matter_id(tenant, matter)
    workspace = workspace_of(request, target.tenant)
    query = workspace.submit(target.name, question.plain(), idempotency_key=idempotency_key or None)
    # Also when repeated: the first request may have died between storing and starting.
    if query.status == "running":
        backend_of(request).start_query(target, query.id)
    return query


@router.get(
    f"{MATTER}/questions/<query>",
    tags=TAGS,
    operation_id="getQuestion",
    summary="Get a query's current step, and its answer or error once it has one.",
)
def get_question(
    request: Request, tenant: Tenant, matter: Matter, query: Annotated[str, Path(max_length=200)]
) -> Query:
    target = matter_id(tenant, matter)
    return workspace_of(request, target.tenant).query(target.name, unquote(query))


@router.get(
    f"{MATTER}/questions",
    tags=TAGS,
    operation_id="listQuestions",
    summary="List earlier questions, newest first, without their answers.",
)
def list_questions(
    request: Request, tenant: Tenant, matter: Matter, cursor: NextPage = None, limit: Limit = 50
) -> Page[Query]:
    target = matter_id(tenant, matter)
    queries = workspace_of(request, target.tenant).queries(target.name, cursor, limit + 1)
    items, more = fill(queries, limit)
    return Page(items, items[-1].id if more else None)


@router.post(
    f"{MATTER}/dry-run",
    tags=TAGS,
    operation_id="dryRun",
    summary="Show what would be sent to the model, and its estimated cost. Nothing is sent.",
)
def dry_run(request: Request, tenant: Tenant, matter: Matter, question: QuestionBody) -> DryRun:
    target = matter_id(tenant, matter)
    return workspace_of(request, target.tenant).dry_run(target.name, question.plain())

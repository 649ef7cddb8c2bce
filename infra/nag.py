"""Exceptions to cdk-nag's rules. Each is made where it arises, and none without a reason."""

from collections.abc import Sequence
from typing import Any

from aws_cdk import Stack, Validations
from aws_cdk import aws_iam as iam
from constructs import IConstruct


def suppress(construct: IConstruct, rule: str, reason: str) -> None:
    # Not Validations.acknowledge, which refuses the "::" in the id of a finding about an ARN.
    construct.node.add_metadata(
        Validations.ACKNOWLEDGED_RULES_METADATA_KEY, {f"AwsSolutions-{rule}": reason}
    )


def suppress_wildcards(construct: IConstruct, resources: Sequence[str], reason: str) -> None:
    """Accept exactly these resource patterns in the construct's policies."""
    for resource in resources:
        finding = _flattened(Stack.of(construct).resolve(resource))
        suppress(construct, f"IAM5[Resource::{finding}]", reason)


def allow(
    role: iam.Role | iam.ManagedPolicy,
    actions: Sequence[str],
    resources: Sequence[str],
    wildcard_reason: str | None = None,
    conditions: dict[str, Any] | None = None,
) -> None:
    """Grant the named actions. CDK's own grants add wildcards and actions that go unused."""
    statement = iam.PolicyStatement(
        actions=[*actions], resources=[*resources], conditions=conditions
    )
    if isinstance(role, iam.Role):
        role.add_to_policy(statement)
    else:
        role.add_statements(statement)
    if wildcard_reason:
        suppress_wildcards(role, [each for each in resources if "*" in each], wildcard_reason)


def _flattened(reference: Any) -> str:
    """A template's expression, as cdk-nag writes it in the id of a finding."""
    match reference:
        case {"Fn::Join": [separator, parts]}:
            return str(separator.join(map(_flattened, parts)))
        case {"Fn::GetAtt": [resource, attribute]}:
            return f"<{resource}.{attribute}>"
        case {"Ref": name}:
            return f"<{name}>"
    return str(reference)

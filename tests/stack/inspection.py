"""Looks behind the API, with the administrator's rights."""

import json

from hereof.domain.matters import MatterId


def remains_of(stack, matter, tenant="acme"):
    """Every object version, delete marker, record and indexed revision of the matter."""
    s3, prefix = stack.aws.client("s3"), f"{tenant}/{matter}"
    remains = {"index": stack.index.revisions(MatterId(tenant, matter))}
    for name in ("Uploads", "Data"):
        bucket = stack.template.one("S3::Bucket", f"Storage{name}").name
        listed = s3.list_object_versions(Bucket=bucket, Prefix=f"{prefix}/")
        versions = listed.get("Versions", []) + listed.get("DeleteMarkers", [])
        remains[name.lower()] = [version["Key"] for version in versions]
    items = stack.aws.client("dynamodb").query(
        TableName=stack.template.one("DynamoDB::Table").name,
        KeyConditionExpression="pk = :matter",
        ExpressionAttributeValues={":matter": {"S": prefix}},
    )["Items"]
    return remains | {"table": [item["sk"]["S"] for item in items]}


def sweep(stack, matter, tenant="acme"):
    """Sweep one matter, where the schedule would sweep them all."""
    task = {"task": "sweep", "matter": {"tenant": tenant, "name": matter}}
    stack.queues.send(stack.queues.feeding("publish"), json.dumps(task))
    while stack.queues.pump():
        pass


def execution_of(stack, query_id):
    (execution,) = (each for each in stack.machines.executions() if each["name"] == query_id)
    return execution


def text_of(tenant, matter):
    """Each published document's text, by name."""
    outlines = tenant.call("GET", matter, "outline")
    assert outlines["next"] is None
    return {
        outline["name"]: " ".join(clause["text"] for clause in outline["clauses"])
        for outline in outlines["items"]
    }

"""The stack has two tenants, and the name of one begins with the name of the other."""

import json

import pytest
import urllib3
from botocore.exceptions import ClientError

from tests.stack.documents import lease
from tests.stack.inspection import remains_of, text_of
from tests.support.model_server import prompt_of

RENT = "What is the monthly rent?"


@pytest.mark.parametrize("method", ["GET", "POST", "DELETE"])
@pytest.mark.parametrize(
    "path",
    [
        "/tenants/acme-2/matters",
        "/tenants/acme-2/matters/deal/questions",
        "/tenants/acme-2/matters/tenants/acme/documents",
        "/tenants/acme-2/matters/GET/tenants/acme/documents",
        "/tenants/acme%2D2/matters",
    ],
)
def test_a_caller_policy_reaches_no_other_tenants_path(stack, acme, method, path):
    assert acme.request(method, path).status == 403


def test_an_unsigned_request_is_refused(stack):
    assert urllib3.request("GET", f"{stack.endpoint}/tenants/acme/matters").status == 403


@pytest.mark.parametrize("matter", ["..%2F..%2Facme-2%2Fdeal", "%2E%2E", "deal%2Fpart"])
def test_a_matters_name_cannot_lead_out_of_its_tenant(acme, matter):
    assert acme.request("GET", f"/tenants/acme/matters/{matter}/documents").status in (400, 404)


def test_an_uploader_policy_reaches_its_own_prefix_alone(stack, acme, deal):
    bucket, data = stack.uploads_bucket, stack.template.one("S3::Bucket", "StorageData").name
    refused = [
        lambda: acme.s3.put_object(Bucket=bucket, Key="acme-2/deal/a.txt", Body=b"text"),
        lambda: acme.s3.delete_object(Bucket=bucket, Key="acme-2/deal/a.txt"),
        lambda: acme.s3.list_objects_v2(Bucket=bucket),
        lambda: acme.s3.list_objects_v2(Bucket=bucket, Prefix="acme"),
        lambda: acme.s3.list_objects_v2(Bucket=data, Prefix="acme/"),
        lambda: acme.s3.get_object(Bucket=bucket, Key=f"acme/{deal}/side-letter.txt"),
    ]
    for attempt in refused:
        with pytest.raises(ClientError, match="AccessDenied"):
            attempt()
    stack.aws.denied.clear()

    assert acme.s3.list_objects_v2(Bucket=bucket, Prefix=f"acme/{deal}/")["KeyCount"] == 5


def test_nothing_crosses_tenants_or_matters(stack, acme, matter):
    """The same warm processes serve all three, which share their names as far as they can."""
    places = {
        "herrings": (acme, matter),
        "lobsters": (stack.tenant("acme-2"), matter),
        "mussels": (acme, f"{matter} II"),
    }
    for word, (tenant, name) in places.items():
        tenant.upload(name, {"lease.txt": lease(word), f"{word}.txt": lease(word, premises="Dock")})
    stack.settle()

    ids = {}
    for word, (tenant, name) in places.items():
        stack.model.requests.clear()
        body, headers = {"text": RENT, "mode": "navindex"}, {"Idempotency-Key": "same"}
        ids[word] = tenant.call("POST", name, "questions", body, headers=headers)["id"]
        stack.settle()
        seen = [tenant.query(name, ids[word]), tenant.search(name, RENT), text_of(tenant, name)]
        everything = json.dumps(seen) + "".join(map(prompt_of, stack.model.requests))
        assert {each for each in places if each in everything} == {word}

    for word, (tenant, name) in places.items():
        assert [query["id"] for query in tenant.call("GET", name, "questions")["items"]] == [
            ids[word]
        ]
        for other in places.keys() - {word}:
            assert tenant.request("GET", tenant.path(name, f"questions/{ids[other]}")).status == 404
    assert stack.tenant("acme-2").request("GET", "/tenants/acme-2/matters").json()["items"] == [
        matter
    ]

    acme.call("DELETE", matter)
    stack.settle()
    assert not any(remains_of(stack, matter).values())
    for word in ("lobsters", "mussels"):
        tenant, name = places[word]
        assert word in tenant.search(name, RENT)[0]["text"]

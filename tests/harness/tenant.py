"""A tenant's client: boto3 for the bucket, and signed HTTP for the API."""

import json
from urllib.parse import quote, urlencode

import urllib3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from tests.harness.template import REGION


class Tenant:
    def __init__(self, stack, name):
        self._stack = stack
        self.name = name
        self.s3 = stack.aws.client("s3", f"{name}-uploader")

    def upload(self, matter, files):
        for name, content in files.items():
            self.s3.put_object(**self._object(matter, name), Body=content)

    def delete(self, matter, name):
        self.s3.delete_object(**self._object(matter, name))

    def add(self, matter, files):
        """Upload, and wait until the stack is at rest."""
        self.upload(matter, files)
        self._stack.settle()

    def request(self, method, path, body=None, headers=(), **query):
        """The response to a signed request for any path."""
        url = f"{self._stack.endpoint}{path}?{urlencode(query)}".removesuffix("?")
        data = None if body is None else json.dumps(body)
        signed = AWSRequest(
            method, url, {"Content-Type": "application/json", **dict(headers)}, data
        )
        credentials = Credentials(f"{self.name}-caller", "local")
        SigV4Auth(credentials, "execute-api", REGION).add_auth(signed)
        return urllib3.request(
            method, url, body=data, headers=dict(signed.headers), retries=False, timeout=None
        )

    def path(self, matter, route=""):
        return f"/tenants/{self.name}/matters/{quote(matter)}/{route}".removesuffix("/")

    def call(self, method, matter, route="", body=None, **options):
        """The JSON of a successful request about one of this tenant's matters."""
        response = self.request(method, self.path(matter, route), body, **options)
        assert response.status < 300, (response.status, response.data)
        return response.json() if response.data else None

    def statuses(self, matter):
        return {file["name"]: file["status"] for file in self.documents(matter)}

    def documents(self, matter):
        page = self.call("GET", matter, "documents", limit=1000)
        assert page["next"] is None
        return page["items"]

    def search(self, matter, text, **options):
        return self.call("POST", matter, "search", {"text": text, **options})["items"]

    def submit(self, matter, text, **options):
        return self.call("POST", matter, "questions", {"text": text, **options})["id"]

    def query(self, matter, query_id):
        return self.call("GET", matter, f"questions/{query_id}")

    def ask(self, matter, text, **options):
        """The stored query, once the stack is at rest."""
        query_id = self.submit(matter, text, **options)
        self._stack.settle()
        return self.query(matter, query_id)

    def _object(self, matter, name):
        return {"Bucket": self._stack.uploads_bucket, "Key": f"{self.name}/{matter}/{name}"}

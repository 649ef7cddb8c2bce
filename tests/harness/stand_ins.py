"""The services that moto does not provide. Requests reach them once IAM has let them through."""

import json
from urllib.parse import urlsplit

import urllib3
from werkzeug import Response

_HTTP = urllib3.PoolManager(maxsize=16, retries=False)


def forwarding_to(url):
    """OpenSearch and Bedrock: pass each request on to a server that the tests run."""

    def forward(request):
        target = urlsplit(request.environ["RAW_URI"])
        reply = _HTTP.request(
            request.method,
            f"{url}{target.path}?{target.query}".removesuffix("?"),
            body=request.get_data() or None,
            headers={"Content-Type": request.content_type or "application/json"},
        )
        return Response(reply.data, reply.status, content_type="application/json")

    return forward


class Textract:
    """Reads `lines` off every page that it is shown."""

    def __init__(self):
        self.lines = []

    def __call__(self, request):
        blocks = [
            {
                "BlockType": "LINE",
                "Text": text,
                "Confidence": 99.0,
                "Geometry": {
                    "BoundingBox": {"Left": 0.1, "Top": 0.2 + n / 20, "Width": 0.8, "Height": 0.02}
                },
            }
            for n, text in enumerate(self.lines)
        ]
        return Response(json.dumps({"Blocks": blocks}), content_type="application/x-amz-json-1.1")

"""Stands in for OpenSearch's k-NN plugin, and passes everything else to a real server.

A vector is stored as longs, with the position in the high half and the float's bits in the low,
because doc values come back sorted. A script then gives the exact cosine, scored as Lucene does.
"""

import http.client
import json
import struct
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

_COSINE = """
def stored = doc[params.field];
List wanted = params.vector;
if (stored.size() != wanted.size()) { throw new IllegalArgumentException('wrong dimension'); }
double dot = 0, left = 0, right = 0;
for (int i = 0; i < stored.size(); i++) {
    long packed = stored.get(i);
    double a = Float.intBitsToFloat((int) packed);
    double b = wanted.get(i);
    dot += a * b; left += a * a; right += b * b;
}
return Math.max(0, (1 + dot / Math.sqrt(left * right)) / 2);
"""
_METHOD = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"}


@contextmanager
def knn_proxy(server_url):
    """Yields the proxy's URL."""
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    proxy.upstream = urlsplit(server_url).netloc
    threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{proxy.server_port}"
    finally:
        proxy.shutdown()
        proxy.server_close()


class _Refused(Exception):
    """The plugin would refuse this, or the proxy cannot stand in for it."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, reply = self.upstream(self.command, self.path, self.translated(body))
        except _Refused as refusal:
            error = {"type": "illegal_argument_exception", "reason": str(refusal)}
            status, reply = 400, json.dumps({"error": error, "status": 400}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def translated(self, body):
        path = urlsplit(self.path).path
        if not body:
            return body
        if path.endswith("/_bulk"):
            return b"".join(json.dumps(line).encode() + b"\n" for line in self.bulk_lines(body))
        if path.endswith("/_search"):
            return json.dumps(_search(json.loads(body))).encode()
        if self.command == "PUT" and path.count("/") == 1:
            return json.dumps(_definition(json.loads(body))).encode()
        return body

    def bulk_lines(self, body):
        lines = [json.loads(line) for line in body.splitlines()]
        widths = {}
        for action, document in zip(lines[::2], lines[1::2], strict=True):
            index = action["index"]["_index"]
            if index not in widths:
                widths[index] = self.vector_widths(index)
            for field, width in widths[index].items():
                document[field] = _packed(document[field], width)
        return lines

    def vector_widths(self, index):
        status, reply = self.upstream("GET", f"/{index}/_mapping", b"")
        if status != 200:
            raise _Refused("An index that a bulk request makes has no knn_vector field.")
        return json.loads(reply)[index]["mappings"]["_meta"]["vector_widths"]

    def upstream(self, method, path, body):
        connection = http.client.HTTPConnection(self.server.upstream, timeout=120)
        try:
            connection.request(method, path, body or None, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def log_message(self, *_):
        pass


def _definition(index):
    enabled = index["settings"]["index"].pop("knn", False)
    fields = index["mappings"]["properties"]
    widths = {}
    for name, field in fields.items():
        if field["type"] == "knn_vector":
            if not enabled or field["method"] != _METHOD:
                raise _Refused("Only Lucene's HNSW with cosine, under index.knn, is emulated.")
            widths[name] = field["dimension"]
            fields[name] = {"type": "long", "index": False}
    index["mappings"]["_meta"] = {"vector_widths": widths}
    return index


def _packed(vector, width):
    if len(vector) != width or not any(vector):
        raise _Refused("A vector must have the field's dimension, and cosine refuses a zero one.")
    bits = struct.unpack(f"<{width}I", struct.pack(f"<{width}f", *vector))
    return [position << 32 | value for position, value in enumerate(bits)]


def _search(body):
    """Only a top-level k-NN clause is translated, so the server refuses a filter outside it."""
    if "knn" not in body.get("query", {}):
        return body
    [(field, clause)] = body["query"]["knn"].items()
    if not 0 < clause["k"] <= 10_000:
        raise _Refused("k must be 1 to 10,000.")
    script = {"source": _COSINE, "params": {"field": field, "vector": clause["vector"]}}
    query = {"script_score": {"query": clause.get("filter", {"match_all": {}}), "script": script}}
    return body | {"query": query, "size": min(body.get("size", 10), clause["k"])}

"""The OpenSearch server that the tests were given, if any."""

import os
from contextlib import contextmanager

from tests.support.knn_proxy import knn_proxy

NO_SERVER = (
    "No OpenSearch server: set HEREOF_TEST_OPENSEARCH_URL=$(.ci/opensearch start), or"
    " HEREOF_TEST_OPENSEARCH_KNN_URL for one that has the k-NN plugin."
)


@contextmanager
def search_endpoint():
    """Yields the URL of a server that takes k-NN requests, or None."""
    if url := os.environ.get("HEREOF_TEST_OPENSEARCH_KNN_URL"):
        yield url
    elif url := os.environ.get("HEREOF_TEST_OPENSEARCH_URL"):
        with knn_proxy(url) as proxied:
            yield proxied
    else:
        yield None

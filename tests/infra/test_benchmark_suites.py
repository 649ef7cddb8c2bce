import pytest

from infra.benchmark_suites import check_suites
from infra.settings import read_settings
from tests.harness.synthesis import SUITE


@pytest.mark.parametrize(
    ("suites", "cause"),
    [
        ([SUITE, SUITE], "named twice"),
        ([SUITE | {"tenant": "other"}], "not in `tenants`"),
        ([SUITE | {"configurations": ["navembed-rerank"]}], "`reranker` is not set"),
        ([SUITE | {"configurations": ["navsearch"]}], "no configuration navsearch"),
        ([SUITE | {"matter": "a/b"}], "A matter name"),
        ([SUITE | {"questions": "deal.xlsx"}], "questions"),
        ([SUITE | {"schedule": "weekly"}], "schedule"),
        ([SUITE | {"resume": "a-run"}], "resume"),
        ([{key: value for key, value in SUITE.items() if key != "max_dollars"}], "max_dollars"),
    ],
)
def test_a_suite_that_could_not_run_stops_the_deployment(suites, cause):
    with pytest.raises(SystemExit, match=cause):
        check_suites(read_settings({"tenants": ["acme"], "benchmarks": suites}))

"""Keeps every test away from real credentials, real accounts and the user's own data."""

import os

import pytest
from hypothesis import HealthCheck, settings

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "AWS_", "HEREOF_")) and not name.startswith("HEREOF_TEST_"):
        del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    CDK_DISABLE_CLI_TELEMETRY="true",
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEREOF_HOME", str(tmp_path / "hereof-home"))

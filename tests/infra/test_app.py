import os
import subprocess
import sys

import pytest

from infra.settings import project_context, read_settings
from layers.contents import ROOT

CARELESS_APP = """
from aws_cdk import Stack, aws_sqs
from infra.app import new_app

app = new_app()
aws_sqs.Queue(Stack(app, "Careless"), "Queue")
app.synth()
"""


def test_a_finding_of_cdk_nags_fails_the_synthesis(tmp_path):
    app = subprocess.run(
        [sys.executable, "-c", CARELESS_APP],
        cwd=ROOT,
        env=os.environ | {"CDK_OUTDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert app.returncode == 1
    assert "AwsSolutions-SQS3" in (tmp_path / "validation-report.json").read_text()


def test_settings_come_from_cdk_json_or_as_text():
    assert read_settings(project_context()["hereof"]).tenants
    assert read_settings('{"tenants": ["a"], "provider": "bedrock"}').provider == "bedrock"


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"tenants": []}, "tenants"),
        ({"tenants": ["*"]}, "tenants"),
        ({"tenants": ["a/b"]}, "tenants"),
        ({"tenants": ["a\n"]}, "tenants"),
        ({"tenants": ["a", "a"]}, "twice"),
        ({"tenants": ["a"], "kms_key": "alias/mine"}, "kms_key"),
        ({"tenants": ["a"], "key_arn": "alias/mine"}, "key_arn"),
        ("{tenants", "wrong"),
    ],
)
def test_wrong_settings_are_refused_by_name(settings, complaint):
    with pytest.raises(SystemExit, match=complaint):
        read_settings(settings)

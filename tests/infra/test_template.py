"""What can be read off the template but not seen by running it, with default and other settings."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hereof.answering.pipeline import STEPS
from tests.harness.iam import Access, allows, listed, statements_of
from tests.harness.synthesis import OTHER_SETTINGS, synthesize, template_of
from tests.harness.template import Template

STORES = ("S3::Bucket", "DynamoDB::Table", "OpenSearchService::Domain")


@pytest.fixture(scope="module", params=[{}, OTHER_SETTINGS], ids=["default", "other"])
def assembly(request):
    return synthesize(**request.param)


@pytest.fixture(scope="module")
def template(assembly):
    return Template(template_of(assembly))


def properties(template, kind):
    found = [resource.properties for resource in template.of_type(kind)]
    assert found
    return found


def variables(function):
    return function["Environment"]["Variables"]


def statements_by_function(template):
    return {
        variables(each)["POWERTOOLS_SERVICE_NAME"]: statements_of(
            template, template.at(each["Role"])
        )
        for each in properties(template, "Lambda::Function")
    }


def holders_of(template, action):
    return {
        name
        for name, statements in statements_by_function(template).items()
        if any(action in listed(statement["Action"]) for statement in statements)
    }


def test_cfn_lint_passes(assembly):
    (path,) = assembly.glob("*.template.json")
    command = Path(sys.executable).with_name("cfn-lint")
    lint = subprocess.run([command, path], capture_output=True, text=True)
    assert lint.returncode == 0, lint.stdout


def test_every_suppression_has_a_reason(template):
    rules = [
        rule
        for resource in template.resources
        for rule in resource.metadata.get("cdk_nag", {}).get("rules_to_suppress", [])
    ]
    assert rules
    assert all(len(rule["reason"]) > 20 for rule in rules)


def test_data_outlives_the_stack_and_can_be_recovered(template):
    for store in (each for kind in STORES for each in template.of_type(kind)):
        policies = template.body["Resources"][store.logical_id]
        assert policies["DeletionPolicy"] == policies["UpdateReplacePolicy"] == "Retain"
    (table,) = properties(template, "DynamoDB::Table")
    assert table["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    for bucket in properties(template, "S3::Bucket"):
        assert bucket["VersioningConfiguration"]["Status"] == "Enabled"


def test_everything_is_encrypted_and_takes_tls_only(template):
    assert all(bucket["BucketEncryption"] for bucket in properties(template, "S3::Bucket"))
    assert all(queue["SqsManagedSseEnabled"] for queue in properties(template, "SQS::Queue"))
    (domain,) = properties(template, "OpenSearchService::Domain")
    assert domain["EncryptionAtRestOptions"]["Enabled"]
    assert domain["DomainEndpointOptions"]["EnforceHTTPS"]
    assert "AccessPolicies" not in domain
    refusing_plain_text = {
        arn
        for kind in ("S3::BucketPolicy", "SQS::QueuePolicy")
        for policy in properties(template, kind)
        for statement in policy["PolicyDocument"]["Statement"]
        if statement["Effect"] == "Deny"
        and statement["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}
        for arn in listed(statement["Resource"])
    }
    for resource in template.of_type("S3::Bucket") + template.of_type("SQS::Queue"):
        assert resource.arn in refusing_plain_text


def test_a_customers_key_covers_every_store_and_all_who_use_them():
    template, key = Template(template_of(synthesize(**OTHER_SETTINGS))), OTHER_SETTINGS["key_arn"]
    for store in (each for kind in STORES for each in properties(template, kind)):
        assert key.rpartition("/")[2] in json.dumps(store)
    uploaders = [p for p in template.of_type("IAM::ManagedPolicy") if "Uploader" in p.logical_id]
    principals = [*statements_by_function(template).values()]
    principals += [statements_of(template, policy) for policy in uploaders]
    for statements in principals:
        actions = {action for each in statements for action in listed(each["Action"])}
        for service in {"s3", "dynamodb"} & {action.partition(":")[0] for action in actions}:
            through = {"kms:ViaService": f"{service}.us-east-1.amazonaws.com"}
            assert allows(statements, Access("kms:Decrypt", key, through))
        assert not allows(statements, Access("kms:Decrypt", key))


def test_each_function_has_a_role_of_its_own_with_named_actions(template):
    roles = [function["Role"] for function in properties(template, "Lambda::Function")]
    assert len(set(roles)) == len(roles)
    assert not any("ManagedPolicyArns" in template.at(role).properties for role in roles)
    for statement in (each for held in statements_by_function(template).values() for each in held):
        assert not any("*" in action for action in listed(statement["Action"]))


def test_only_those_who_need_them_reach_the_model_and_the_originals():
    template = Template(template_of(synthesize()))
    original = template.one("S3::Bucket", "StorageUploads").arn + "/acme/deal/a.pdf"
    erasers = {
        name
        for name, statements in statements_by_function(template).items()
        if allows(statements, Access("s3:DeleteObjectVersion", original))
    }
    assert erasers == {"api"}
    assert holders_of(template, "secretsmanager:GetSecretValue") == {"consult", "bench-judge"}
    assert holders_of(template, "textract:DetectDocumentText") == {"chunk"}


def test_the_api_is_signed_and_throttled_and_logs_no_bodies(template):
    methods = properties(template, "ApiGateway::Method")
    assert {method["AuthorizationType"] for method in methods} == {"AWS_IAM"}
    (settings,) = properties(template, "ApiGateway::Stage")[0]["MethodSettings"]
    assert settings["ThrottlingRateLimit"] > 0
    assert settings["DataTraceEnabled"] is False


def test_a_message_stays_hidden_for_as_long_as_its_function_may_run(template):
    for mapping in properties(template, "Lambda::EventSourceMapping"):
        queue, function = (template.at(mapping[key]) for key in ("EventSourceArn", "FunctionName"))
        assert queue.properties["VisibilityTimeout"] > function.properties["Timeout"]
        assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]


def test_unused_data_is_kept_for_longer_than_a_question_may_run(template):
    machine = template.one("StepFunctions::StateMachine", "Query").properties
    for function in properties(template, "Lambda::Function"):
        grace = int(variables(function)["HEREOF_GRACE_SECONDS"])
        assert grace > json.loads(machine["DefinitionString"])["TimeoutSeconds"]


def test_every_step_retries_with_jitter_and_catches_everything(template):
    machine = template.one("StepFunctions::StateMachine", "Query").properties
    states = json.loads(machine["DefinitionString"])["States"]
    for state in (states[step.title()] for step in STEPS):
        assert state["Retry"][0]["ErrorEquals"] == ["ModelBusy"]
        assert {retry["JitterStrategy"] for retry in state["Retry"]} == {"FULL"}
        assert [(each["ErrorEquals"], each["Next"]) for each in state["Catch"]] == [
            (["States.ALL"], "Store error")
        ]
    assert machine["LoggingConfiguration"]["IncludeExecutionData"] is False


def test_dead_letters_and_failed_executions_raise_alarms(template):
    alarms = properties(template, "CloudWatch::Alarm")
    watched = {(a.get("MetricName"), d["Value"]) for a in alarms for d in a.get("Dimensions", [])}
    for queue in template.of_type("SQS::Queue"):
        assert "RedrivePolicy" in queue.properties or queue.name in {name for _, name in watched}
    for machine in template.of_type("StepFunctions::StateMachine"):
        assert {("ExecutionsFailed", machine.arn), ("ExecutionsTimedOut", machine.arn)} <= watched
    assert all(alarm["AlarmActions"] == [template.outputs["AlarmTopic"]] for alarm in alarms)


def test_the_reranker_goes_to_the_functions_that_search():
    template = Template(template_of(synthesize(**OTHER_SETTINGS)))
    layer = template.one("Lambda::LayerVersion", "LayersReranker")
    reranking = [f for f in properties(template, "Lambda::Function") if layer.arn in f["Layers"]]
    names = {variables(function)["POWERTOOLS_SERVICE_NAME"] for function in reranking}
    assert names == {"api", "consult", "retrieve"}
    assert all("HEREOF_RERANKER_DIR" in variables(function) for function in reranking)

"""The harness's own checks must bite, and each patch to moto has a canary here."""

import json
import time

import pytest

from tests.harness import moto_patches
from tests.harness.iam import Access, allows
from tests.harness.lambdas import FunctionError
from tests.harness.template import Template, UnsupportedTemplate


def run(stack, states, statements=()):
    """Run a definition under a role with these statements, and describe the execution."""
    name = f"canary-{time.monotonic_ns()}"
    role = f"arn:aws:iam::123456789012:role/{name}"
    stack.aws.principals[name] = list(statements)
    moto_patches.clients_by_role[role] = lambda service: stack.aws.client(service, name)
    machines = stack.aws.client("stepfunctions")
    definition = json.dumps({"StartAt": next(iter(states)), "States": states})
    machine = machines.create_state_machine(name=name, definition=definition, roleArn=role)
    started = machines.start_execution(stateMachineArn=machine["stateMachineArn"], name="run")
    while (execution := stack.machines.describe(started))["status"] == "RUNNING":
        time.sleep(0.05)
    return execution


def test_an_unknown_resource_type_is_refused():
    with pytest.raises(UnsupportedTemplate, match="AWS::Kinesis::Stream"):
        Template({"Resources": {"Stream": {"Type": "AWS::Kinesis::Stream"}}})


def test_a_star_in_a_policy_matches_slashes():
    careless = [{"Effect": "Allow", "Action": "execute-api:*", "Resource": "api/*/tenants/a/*"}]

    assert allows(careless, Access("execute-api:Invoke", "api/GET/tenants/b/m/tenants/a/x"))
    assert not allows(careless, Access("execute-api:Invoke", "api/GET/tenants/b/m"))


def test_a_function_is_held_to_its_role(stack, monkeypatch):
    monkeypatch.setitem(stack.aws.principals, "sweep", [])

    with pytest.raises(FunctionError):
        stack.lambdas.invoke("sweep", {})

    assert [(who, access.action) for who, access in stack.aws.denied] == [
        ("sweep", "s3:ListBucket")
    ]
    stack.aws.denied.clear()


def test_a_function_cannot_import_from_a_layer_that_it_lacks(stack, acme, deal, monkeypatch):
    api = stack.lambdas.functions["api"]
    monkeypatch.setattr(api, "layers", [each for each in api.layers if each.name != "embedder"])

    with stack.overriding("api"):
        response = acme.request("POST", acme.path(deal, "search"), {"text": "Who pays?"})

    assert response.status >= 500
    assert "ModuleNotFoundError" in stack.lambdas.logs()


def test_a_task_signs_as_its_machines_role_and_retries_without_waiting(stack):
    task = {
        "Type": "Task",
        "Resource": "arn:aws:states:::lambda:invoke",
        "Parameters": {"FunctionName": stack.lambdas.functions["sweep"].resource.arn},
        "Retry": [{"ErrorEquals": ["States.ALL"], "IntervalSeconds": 3600, "MaxAttempts": 1}],
        "End": True,
    }

    execution = run(stack, {"Call": task})

    assert execution["status"] == "FAILED"
    assert moto_patches.retry_waits[-1] == 3600
    assert [access.action for _, access in stack.aws.denied] == ["lambda:InvokeFunction"] * 2
    stack.aws.denied.clear()


def test_a_map_waits_for_unnamed_executions_and_gets_their_outputs(stack):
    child = run(stack, {"Echo": {"Type": "Pass", "End": True}})["stateMachineArn"]
    start = {
        "Type": "Task",
        "Resource": "arn:aws:states:::states:startExecution.sync:2",
        "Parameters": {"StateMachineArn": child, "Input": {"number.$": "$"}},
        "OutputPath": "$.Output.number",
        "End": True,
    }
    states = {
        "Items": {"Type": "Pass", "Result": [1, 2, 3], "Next": "Each"},
        "Each": {
            "Type": "Map",
            "ItemProcessor": {"StartAt": "Start", "States": {"Start": start}},
            "End": True,
        },
    }

    execution = run(stack, states, [{"Effect": "Allow", "Action": "states:*", "Resource": "*"}])

    assert json.loads(execution["output"]) == [1, 2, 3]

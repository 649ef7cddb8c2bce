"""EventBridge rules and schedules, read from the template. moto fires neither."""

import contextlib
import json
import uuid

from tests.harness.iam import Access, service_may_invoke
from tests.harness.lambdas import FunctionError

# Lambda tries an asynchronous invocation this many times.
ATTEMPTS = 3


class Triggers:
    def __init__(self, template, aws, lambdas):
        self._template = template
        self._aws = aws
        self._lambdas = lambdas

    def publish(self, event):
        """Hand an event to the function of every rule that it matches."""
        for rule in self._template.of_type("Events::Rule"):
            if _matches(rule.properties["EventPattern"], event):
                for target in rule.properties["Targets"]:
                    self._invoke_for(rule, self._lambdas.at(target["Arn"]), event)

    def fire(self, schedule):
        """Call the schedule's target as its role, and return the result or the execution."""
        target = schedule.properties["Target"]
        text = target.get("Input", "{}")
        if self._template.at(target["Arn"]).type == "AWS::StepFunctions::StateMachine":
            return self._aws.client("stepfunctions", schedule.logical_id).start_execution(
                stateMachineArn=target["Arn"], name=str(uuid.uuid4()), input=text
            )
        reply = self._aws.client("lambda", schedule.logical_id).invoke(
            FunctionName=target["Arn"], Payload=text
        )
        payload = json.load(reply["Payload"])
        if "FunctionError" in reply:
            raise FunctionError(payload)
        return payload

    def _invoke_for(self, rule, function, event):
        service = "events.amazonaws.com"
        if not service_may_invoke(self._template, function.resource, service, rule.arn):
            access = Access("lambda:InvokeFunction", function.resource.arn)
            self._aws.denied.append((service, access))
            return
        for _ in range(ATTEMPTS):
            with contextlib.suppress(FunctionError):
                self._lambdas.invoke(function.name, event)
                return


def _matches(pattern, value):
    if isinstance(pattern, dict):
        return all(key in value and _matches(pattern[key], value[key]) for key in pattern)
    return value in pattern

"""The executions of the template's state machines, and the events that their ends cause."""

from functools import partial

from tests.harness import moto_patches
from tests.harness.template import ACCOUNT, REGION


class Machines:
    def __init__(self, template, aws):
        self._machines = template.of_type("StepFunctions::StateMachine")
        self._client = aws.client("stepfunctions")
        self._announced = set()
        for machine in self._machines:
            client = partial(aws.client, principal=machine.logical_id)
            moto_patches.clients_by_role[machine.properties["RoleArn"]] = client

    def executions(self, machine=None):
        """Summaries, oldest first."""
        pages = self._client.get_paginator("list_executions")
        found = [
            execution
            for each in ([machine] if machine else self._machines)
            for page in pages.paginate(stateMachineArn=each.arn)
            for execution in page["executions"]
        ]
        return sorted(found, key=lambda execution: execution["startDate"])

    def describe(self, execution):
        return self._client.describe_execution(executionArn=execution["executionArn"])

    def history(self, execution):
        return self._client.get_execution_history(executionArn=execution["executionArn"])["events"]

    def tasks_entered(self, execution):
        return [
            event["stateEnteredEventDetails"]["name"]
            for event in self.history(execution)
            if event["type"] == "TaskStateEntered"
        ]

    def stop(self):
        """An execution left running would go on calling a server that has gone."""
        for execution in self.executions():
            if execution["status"] == "RUNNING":
                self._client.stop_execution(executionArn=execution["executionArn"])

    def poll(self):
        """Whether any execution is running, and an event for each that has ended since."""
        running, events = False, []
        for execution in self.executions():
            if execution["status"] == "RUNNING":
                running = True
            elif execution["executionArn"] not in self._announced:
                self._announced.add(execution["executionArn"])
                events.append(_status_change(self.describe(execution)))
        return running, events


def _status_change(execution):
    names = ("executionArn", "stateMachineArn", "name", "status", "input", "output", "error")
    return {
        "version": "0",
        "id": execution["name"],
        "detail-type": "Step Functions Execution Status Change",
        "source": "aws.states",
        "account": ACCOUNT,
        "time": execution["startDate"].isoformat(),
        "region": REGION,
        "resources": [execution["executionArn"]],
        "detail": {name: execution.get(name) for name in names},
    }

"""Events arrive twice and out of order, and a function is killed at each of its writes."""

import json
import re
from collections import Counter
from random import Random

import pytest
from werkzeug import Response

from tests.stack.documents import lease
from tests.stack.inspection import text_of

# None deletes the file. One file comes back with the bytes that it had at first.
CHANGES = [
    ("a.txt", "acorns"),
    ("b.txt", "barley"),
    ("a.txt", "apples"),
    ("b.txt", None),
    ("c.txt", "cloves"),
    ("a.txt", "acorns"),
]
FINAL = {"a.txt": "acorns", "c.txt": "cloves"}


class Killer:
    """Kills the process at each distinct write of each function, the first time that it occurs."""

    def __init__(self, stack, write_lands):
        self._stack, self._write_lands = stack, write_lands
        self.killed_at = set()
        self.in_this_invocation = Counter()

    def __call__(self, call, proceed):
        if call.container is None or not call.is_write:
            return proceed()
        kind = (call.principal, call.action, _target(call))
        self.in_this_invocation[kind] += 1
        write = (*kind, self.in_this_invocation[kind])
        if write in self.killed_at:
            return proceed()
        self.killed_at.add(write)
        response = proceed() if self._write_lands else Response(status=500)
        self._stack.lambdas.kill(call.container)
        return response


def _target(call):
    """What is written, without the ids that differ from one document to the next."""
    if call.action == "dynamodb:PutItem":
        return json.loads(call.body)["Item"]["sk"]["S"].partition("/")[0]
    if call.action == "s3:PutObject":
        _bucket, _tenant, _matter, folder, *_ = call.accesses[0].resource.split("/")
        return folder
    return call.accesses[0].resource


@pytest.mark.parametrize(("seed", "write_lands"), [(1, True), (2, False)])
def test_the_matter_converges_to_the_buckets_contents(stack, acme, matter, seed, write_lands):
    random, killer = Random(seed), Killer(stack, write_lands)
    changes, waiting = list(CHANGES), []

    with stack.aws.intercepting(killer):
        while changes or waiting:
            if changes and (not waiting or random.random() < 0.1):
                name, word = changes.pop(0)
                acme.upload(matter, {name: lease(word)}) if word else acme.delete(matter, name)
                # S3 sends every one of these twice.
                waiting += stack.queues.take_all() * 2
                continue
            mapping, body = waiting.pop(random.randrange(len(waiting)))
            killer.in_this_invocation.clear()
            if not stack.queues.hand_over(mapping, body) or random.random() < 0.1:
                waiting.append((mapping, body))
            waiting += stack.queues.take_all()

    assert acme.statuses(matter) == dict.fromkeys(FINAL, "ready")
    texts = text_of(acme, matter)
    assert {name: re.search(r"rent of (\w+)", text)[1] for name, text in texts.items()} == FINAL
    found = json.dumps(acme.search(matter, "What is the monthly rent?"))
    assert set(re.findall(r"rent of (\w+)", found)) == set(FINAL.values())
    assert {write[0] for write in killer.killed_at} == {"chunk", "index", "publish"}
    assert ("publish", "dynamodb:PutItem", "head", 1) in killer.killed_at

import threading

from tests.harness.stack import SETTLE_SECONDS
from tests.stack.documents import lease
from tests.stack.inspection import remains_of
from tests.support.model_server import word_matcher

NOTHING = {"uploads": [], "data": [], "table": [], "index": []}


def test_a_purged_matter_leaves_nothing(stack, acme, matter):
    acme.add(matter, {"lease.txt": lease("$1"), "gone.txt": lease("$2"), "bad.pdf": b"%PDF"})
    acme.delete(matter, "gone.txt")
    acme.add(matter, {"lease.txt": lease("$3")})
    acme.call("POST", matter, "questions", {"text": "What rent?"}, headers={"Idempotency-Key": "k"})
    stack.settle()
    before = remains_of(stack, matter)
    assert all(before.values())
    assert before["uploads"].count(f"acme/{matter}/lease.txt") == 2

    acme.call("DELETE", matter)
    stack.settle()

    assert remains_of(stack, matter) == NOTHING
    assert acme.request("GET", acme.path(matter, "documents")).status == 404


def test_work_that_was_under_way_does_not_bring_a_purged_matter_back(stack, acme, matter):
    called, purged = threading.Event(), threading.Event()

    def held(request):
        called.set()
        purged.wait()
        return word_matcher(request)

    def purge_before_the_first_blob(call, proceed):
        if (call.principal, call.action) == ("chunk", "s3:PutObject") and not purged.is_set():
            acme.call("DELETE", matter)
            purged.set()
        return proceed()

    acme.add(matter, {"lease.txt": lease("$1")})
    stack.model.script = held
    acme.submit(matter, "What is the monthly rent?")
    assert called.wait(SETTLE_SECONDS)

    with stack.aws.intercepting(purge_before_the_first_blob):
        acme.add(matter, {"late.txt": lease("$2")})

    assert purged.is_set()
    assert remains_of(stack, matter) == NOTHING

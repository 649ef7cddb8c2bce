from tests.stack.documents import lease

QUESTION = "What is the monthly rent, and who repairs the roof?"


def berths(numbers):
    repairs = "Repairs. The landlord repairs the roof."
    return {f"{n}.txt": lease(f"${n}00", repairs, premises=f"Berth {n}") for n in numbers}


def reads_for_a_cold_question(stack, acme, matter):
    stack.lambdas.recycle("api", "consult", "retrieve")
    stack.aws.calls.clear()
    assert acme.ask(matter, QUESTION, mode="navindex", budget=300)["status"] == "done"
    return len([call for call in stack.aws.calls if call.container and not call.is_write])


def test_a_drop_publishes_seldom_and_a_question_reads_no_more_of_a_larger_matter(
    stack, acme, matter
):
    acme.add(matter, berths(range(20)))
    reads_of_twenty = reads_for_a_cold_question(stack, acme, matter)

    acme.upload(matter, berths(range(20, 40)))
    stack.aws.calls.clear()
    # The worst case: each request to publish is served at once, with no delay to gather them.
    while any([stack.queues.deliver(mapping) for mapping in stack.queues.mappings]):  # noqa: C419
        pass
    puts = [c for c in stack.aws.calls if (c.principal, c.action) == ("publish", "s3:PutObject")]
    snapshots = [call for call in puts if "/snapshots/" in call.accesses[0].resource]

    assert set(acme.statuses(matter).values()) == {"ready"}
    assert 0 < len(snapshots) < 10
    assert reads_for_a_cold_question(stack, acme, matter) <= reads_of_twenty

from datetime import timedelta

from django.utils import timezone

from tickets import jobs
from tickets.models import Job


def run(handler, lane="quick"):
    jobs.run("chore", 1, lane, handler)


def test_a_task_delivered_twice_is_worked_on_once(db):
    jobs.enqueue("chore", 1)
    runs = []
    run(lambda job: (runs.append("first"), run(lambda job: runs.append("meanwhile"))))
    run(lambda job: runs.append("afterwards"))
    assert (runs, Job.objects.count()) == (["first"], 0)


def test_work_asked_for_while_it_runs_is_done_again(db):
    jobs.enqueue("chore", 1)
    run(lambda job: jobs.enqueue("chore", 1))
    assert Job.objects.get().lease is None


def test_a_worker_that_outlives_its_lease_cannot_end_its_successors_job(db):
    def stall(job):
        Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
        run(lambda successor: 1 / 0)
        assert not jobs.renew(job)

    jobs.enqueue("chore", 1)
    run(stall)
    job = Job.objects.get()
    assert (job.attempts, job.lease, job.due_at > timezone.now()) == (2, None, True)


def test_work_that_has_to_wait_moves_to_the_slow_lane(db):
    def wait(job):
        raise jobs.NeedsSlowLane

    jobs.enqueue("chore", 1)
    run(wait)
    lanes = []
    for lane in ("quick", "slow"):
        run(lambda job: lanes.append(job.lane), lane)
    assert lanes == ["slow"]

import weakref
from threading import Event

from cedl_core.dashboard.runtime.jobs import Job, Pool
from cedl_core.runtime.errors import CedlError, EncoderUnavailableError
from cedl_core.runtime.progress import Step


def held_until(event, result=None):
    def work(progress):
        while not event.wait(0.005):
            progress(Step("Waiting"))
        return result

    return work


def failing(error):
    def work(progress):
        raise error

    return work


def test_jobs_wait_in_line_and_know_their_place():
    pool, go = Pool(1), Event()
    jobs = [Job(held_until(go, number), pool) for number in range(4)]
    assert [job.place for job in jobs] == [0, 1, 2, 3]
    go.set()
    assert all(job.wait(60) for job in jobs)
    assert [job.result for job in jobs] == [0, 1, 2, 3]


def test_a_cancelled_job_makes_way_and_one_cancelled_in_line_never_starts():
    pool, started = Pool(1), []
    first = Job(held_until(Event()), pool)
    second = Job(lambda progress: started.append("second"), pool)
    third = Job(lambda progress: "third", pool)
    second.cancel()
    first.cancel()
    assert third.wait(60)
    assert (first.result, first.error, started, third.result) == (None, None, [], "third")


def test_a_shared_job_goes_on_until_everyone_has_cancelled():
    job = Job(held_until(Event()), Pool(1))
    assert job.share()
    job.cancel()
    assert job.running
    job.cancel()
    assert job.cancelled and not job.running and not job.share()


def test_the_last_detail_outlasts_reports_without_one():
    def work(progress):
        progress(Step("Evolving", detail=[1, 2]))
        progress(Step("Labelling"))

    job = Job(work, Pool(1))
    job.wait(60)
    assert (job.step.stage, job.detail) == ("Labelling", [1, 2])


def test_a_message_for_users_is_kept_and_a_surprise_goes_to_the_log(caplog):
    known = Job(failing(EncoderUnavailableError("No network.")), Pool(1))
    surprise = Job(failing(KeyError("private words")), Pool(1))
    assert known.wait(60) and surprise.wait(60)
    assert (type(known.error), str(known.error)) == (EncoderUnavailableError, "No network.")
    assert type(surprise.error) is CedlError and "private" not in str(surprise.error)
    assert "private words" in caplog.text


def test_a_job_that_waits_for_another_shares_its_result_its_error_and_its_end():
    pool = Pool(2)
    done = Job(Job(lambda progress: 7, pool).outcome, pool)
    failed = Job(Job(failing(CedlError("Too few.")), pool).outcome, pool)
    assert done.wait(30) and done.result == 7
    assert failed.wait(30) and str(failed.error) == "Too few."

    early, waiting = Job(held_until(Event()), pool), Event()
    late = Job(lambda progress: waiting.set() or early.outcome(progress), pool)
    assert waiting.wait(30)
    late.cancel()
    assert early.wait(30) and early.cancelled


def test_a_job_cancelled_in_line_gives_up_its_place_and_its_data():
    pool, go, data = Pool(1), Event(), Event()
    first, second, third = (Job(held_until(go, each), pool) for each in (1, data, 3))
    data = weakref.ref(data)
    second.cancel()
    assert (first.place, third.place, data()) == (0, 1, None)
    go.set()

import pytest
from joblib import Parallel, delayed

from grounding import InputError
from grounding._parallel import workers
from grounding.simulation import Look, lessons, requests, write_recording

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def distributed():
    return pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def cluster(distributed):
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Learn and evaluate from the pixels with an empty cache. Gives all that comes out."""
    look = Look().at_width(240)
    episodes = lessons(16, look=look) + requests(8, look=look)
    recording = write_recording(tmp_path_factory.mktemp("blocks"), episodes).path

    def run(cli, monkeypatch, *options):
        folder = tmp_path_factory.mktemp("run")
        monkeypatch.setenv("GROUNDING_CACHE", str(folder))
        words, rows = folder / "words.json", folder / "rows.csv"
        assert cli("learn", recording, "-o", words, "--from-scratch", *options).code == 0
        scored = cli("evaluate", recording, "--folds", 2, "--csv", rows, "--json", *options)
        assert scored.lines[0]["n"] == 8
        return words.read_text(), rows.read_text(encoding="utf-8"), scored.lines

    return run


def test_processes_and_a_dask_cluster_give_what_one_job_gives(cli, monkeypatch, results, cluster):
    alone = results(cli, monkeypatch)
    # The workers are other processes, so this breaks only perception that stays here.
    monkeypatch.setattr("sensors.perceive", None)
    assert results(cli, monkeypatch, "--jobs", 2) == alone
    assert results(cli, monkeypatch, "--scheduler", cluster.scheduler_address) == alone


def test_parallel_loops_run_on_the_clusters_workers(distributed, cluster):
    from distributed import get_worker

    with workers(1, cluster.scheduler_address) as jobs:
        places = Parallel(jobs)(delayed(lambda: get_worker().address)() for _ in range(4))
    assert set(places) <= set(cluster.scheduler.workers)


def test_a_scheduler_that_has_stopped_is_named(distributed, monkeypatch):
    with distributed.LocalCluster(n_workers=0, **LOCAL) as empty:
        address = empty.scheduler_address
        with pytest.raises(InputError, match="no workers"), workers(1, address):
            pass
    monkeypatch.setattr("grounding._parallel.CONNECT_TIMEOUT_S", 0.5)
    with pytest.raises(InputError, match="no Dask scheduler answers"), workers(1, address):
        pass

"""Where joblib's parallel loops run: in local processes or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from grounding._errors import InputError, import_extra

CONNECT_TIMEOUT_S = 10  # a scheduler that is up answers at once


@contextmanager
def workers(jobs: int = 1, scheduler: str | None = None) -> Iterator[int]:
    """Send the block's `joblib.Parallel` calls to `jobs` processes, or to the Dask `scheduler`.

    Yields the number of jobs to ask for, which on a cluster is its number of threads.
    """
    if scheduler is None:
        with parallel_config(n_jobs=jobs):
            yield jobs
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_TIMEOUT_S)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {scheduler}: no Dask scheduler answers: {error}") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise InputError(f"--scheduler {scheduler}: the cluster has no workers")
        jobs = max(threads, 2)  # callers may take one job to mean this process
        with parallel_config(backend="dask", client=client, n_jobs=jobs):
            yield jobs

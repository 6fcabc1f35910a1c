"""A collection as shards on a `dask.distributed` cluster, with the results of one index.

Inputs
    Paths are read by the workers, each of which must see them, and are grouped into shards of
    `shard_bytes`. A bag of paths or of `(id, text)` tuples produces one shard per partition. It is
    computed one partition at a time, so `persist` a shuffled bag. Any other iterable of tuples is
    sent through the scheduler, which suits only small collections. An archive, a mailbox or a
    record file is never split. A `metadata` file is a path on the workers, and `decisions` are read
    on the client.

Files
    Each `shard-00000-FINGERPRINT.plx` is an ordinary index. The manifest, `shards.json`, is written
    last, to every worker's disk. A shard can be copied to a second machine for redundancy.

Resources
    Each batch of `batch_bytes` goes to every worker that has shards. The workers count its n-grams,
    and then align it using the summed counts. A search has four batches in flight, and prefetches
    one batch of files, partition or archive per worker. A build has two inputs in flight per worker
    thread, and each thread uses up to `memory`. Tasks use all cores, so run one worker with a few
    threads per machine. In `cross`, all text passes through the client, which forms the groups and
    builds the reports, and `batch_bytes` does not apply.
"""

from importlib.util import find_spec

if find_spec("distributed") is None:
    raise ModuleNotFoundError(
        "plagindex.dask needs Dask: install plagindex[dask]", name="distributed"
    )

from plagindex.dask._build import build
from plagindex.dask._search import Shards

__all__ = ["Shards", "build"]

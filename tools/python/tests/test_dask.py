import json
import os
import signal
from pathlib import Path

import dask.bag
import pytest
from distributed import WorkerPlugin

import plagindex
import plagindex.dask
from plagindex import BadIndexError, Changes, Index, _native
from plagindex.dask import Shards

from support import ESSAY, Fuse, hard_collection, local_cluster, pdf, prose

SOURCES, ESSAYS, PROMPT = hard_collection()
WORKERS, SHARDS = 3, 5


def bag(documents, partitions=SHARDS):
    return dask.bag.from_sequence(documents, npartitions=partitions)


def shard_files(folder):
    return sorted(folder.glob("*.plx"))


def identities(folder):
    return [
        (path.name, path.stat().st_ino, path.stat().st_mtime_ns) for path in shard_files(folder)
    ]


def fails_at(id):
    def check(document):
        if document[0] == id:
            raise ZeroDivisionError
        return document

    return check


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(WORKERS) as client:
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(WORKERS, timeout=300)
    return cluster


@pytest.fixture(scope="module")
def one_index(tmp_path_factory):
    path = tmp_path_factory.mktemp("one") / "all.plx"
    plagindex.build(SOURCES, path)
    return Index(path)


@pytest.fixture
def folder(client, tmp_path):
    assert plagindex.dask.build(client, bag(SOURCES), tmp_path / "shards").added == len(SOURCES)
    return tmp_path / "shards"


def test_each_shard_is_an_ordinary_index(client, folder, one_index):
    assert len(shard_files(folder)) == SHARDS
    assert Index(*shard_files(folder)).info()["fingerprint"] == one_index.info()["fingerprint"]
    shards = Shards(client, folder)
    shards.verify()
    assert len(shards) == len(one_index)
    assert shards.text("copies/3.txt") == one_index.text("copies/3.txt")


def test_the_collection_tells_shards_that_rank_alone(folder, one_index):
    """Without this, the other tests could pass with no exchange of frequencies."""
    (batch,) = _native.read_batches(ESSAYS[:1], 1 << 20)
    shards = [Index(path) for path in shard_files(folder)]
    alone = [_native.find_matches(it, batch, _native.frequencies(it, batch)) for it in shards]
    expected = one_index.query(ESSAYS[0])
    assert _native.conclude(batch, alone) != [expected]
    assert len(expected.sources) < sum(len(shard.query(ESSAYS[0]).sources) for shard in shards)


def test_queries_equal_those_of_one_index(client, folder, one_index):
    shards = Shards(client, folder, batch_bytes=4000)
    for options in [
        {},
        {"min_words": 6},
        {"exclude_common": 12, "exclude_quotes": True, "templates": PROMPT},
        {"exclude_sources": ["copies/1*", "copies/0.txt"], "exclude_same": "author"},
        {"skip_same_id": True},
        {"own_ids": ["theses/008.txt", "copies/0.txt"], "exclude_same": "author"},
    ]:
        expected = list(one_index.query_many(ESSAYS, **options))
        assert list(shards.query_many(ESSAYS, **options)) == expected
    assert list(shards.query_many(bag(ESSAYS, 2))) == list(one_index.query_many(ESSAYS))
    assert shards.query(ESSAYS[1][1]) == one_index.query(ESSAYS[1][1])
    assert list(shards.query_many([])) == []


@pytest.mark.parametrize(
    "options", [{}, {"pairs_once": False, "exclude_common": 26, "exclude_same": "author"}]
)
def test_a_cross_equals_that_of_one_index(client, folder, one_index, options):
    expected = list(one_index.cross(**options))
    assert len({report.cluster for report in expected}) > 2
    assert list(Shards(client, folder, batch_bytes=40_000).cross(**options)) == expected


def test_groups_equal_those_of_one_index(client, folder, one_index):
    expected = list(one_index.cross_groups(group_threshold=3))
    assert max(len(group.occurrences) for group in expected) > 3
    assert list(Shards(client, folder).cross_groups(group_threshold=3)) == expected


@pytest.mark.parametrize("grams", ["words", "bytes"])
def test_files_keep_their_ids_and_their_troubles(client, tmp_path, path, grams):
    files = tmp_path / "files"
    (files / "below").mkdir(parents=True)
    for number in range(8):
        (files / "below" / f"{number}.txt").write_text(prose(number) + prose(number + 1))
    (files / "cut.docx").write_bytes(b"PK\x03\x04" * 2000)
    (files / "paper.pdf").write_bytes(pdf(prose(3)))
    (files / "ignored.md").write_text(prose(3))
    records = (json.dumps({"id": f"line {n}", "text": prose(n), "year": "2020"}) for n in range(9))
    (files / "records.jsonl").write_text("\n".join(records))
    documents = [files, str(ESSAY)]
    reading = {"globs": ["*.txt", "*.docx", "*.pdf", "*.jsonl"]}

    with pytest.warns(plagindex.UnreadableWarning):
        expected = plagindex.build(documents, path, grams=grams, **reading)
    with pytest.warns(plagindex.UnreadableWarning) as caught:
        changes = plagindex.dask.build(
            client, documents, tmp_path / "shards", shard_bytes=6000, grams=grams, **reading
        )
    assert caught[0].filename == __file__
    assert changes == expected
    assert len(shard_files(tmp_path / "shards")) > 3
    shards, index = Shards(client, tmp_path / "shards", batch_bytes=5000), Index(path)
    assert list(shards.query_many(documents)) == list(index.query_many(documents))
    assert list(shards.cross()) == list(index.cross())
    assert shards.query(files / "paper.pdf") == index.query(files / "paper.pdf")
    with pytest.raises(ValueError, match="exactly one"):
        shards.query(files)


def test_a_restarted_build_keeps_complete_shards(client, tmp_path, one_index):
    with pytest.raises(ZeroDivisionError):
        plagindex.dask.build(client, bag(SOURCES).map(fails_at(SOURCES[-1][0])), tmp_path)
    with pytest.raises(FileNotFoundError, match="no build was completed"):
        Shards(client, tmp_path)
    complete = identities(tmp_path)
    assert len(complete) == SHARDS - 1

    changes = plagindex.dask.build(client, bag(SOURCES), tmp_path)
    assert changes == Changes(added=29, unchanged=116)
    assert identities(tmp_path)[:-1] == complete
    assert list(Shards(client, tmp_path).query_many(ESSAYS)) == list(one_index.query_many(ESSAYS))


def test_other_documents_need_force_and_replace_only_their_shard(client, folder):
    id, text, metadata = SOURCES[0]
    changed = [(id, text[::-1], metadata), *SOURCES[1:]]
    before = identities(folder)
    for documents in (bag(changed), bag(SOURCES[:116], 4)):
        with pytest.raises(FileExistsError, match="force=True"):
            plagindex.dask.build(client, documents, folder)
    assert identities(folder) == before
    with pytest.raises(ZeroDivisionError):
        plagindex.dask.build(client, bag(changed).map(fails_at(changed[-1][0])), folder, force=True)
    assert Shards(client, folder).text(id) == text

    assert plagindex.dask.build(client, bag(changed), folder, force=True).unchanged >= 116
    assert Shards(client, folder).text(id) == text[::-1]
    assert identities(folder)[1:] == before[1:]


def damage(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:200] + bytes(len(whole) // 2) + whole[200 + len(whole) // 2 :])


@pytest.mark.parametrize(
    ("harm", "error"),
    [
        (Path.unlink, FileNotFoundError),
        (lambda path: os.truncate(path, 1000), BadIndexError),
        (damage, BadIndexError),
        (lambda path: Index(path).add({"more": prose(1)}), BadIndexError),
    ],
)
def test_a_bad_shard_is_an_error_until_it_is_built_again(client, folder, one_index, harm, error):
    shards, shard = Shards(client, folder), shard_files(folder)[2]
    harm(shard)
    for search in (
        lambda: list(shards.query_many(ESSAYS)),
        lambda: list(shards.cross()),
        lambda: Shards(client, folder).verify(quick=True),
    ):
        with pytest.raises(error, match=shard.name):
            search()
    assert plagindex.dask.build(client, bag(SOURCES), folder) == Changes(added=29, unchanged=116)
    assert list(shards.query_many(ESSAYS)) == list(one_index.query_many(ESSAYS))


def test_a_damaged_manifest_is_an_error(client, folder):
    os.truncate(folder / "shards.json", 100)
    with pytest.raises(BadIndexError, match=r"shards\.json"):
        Shards(client, folder)
    assert plagindex.dask.build(client, bag(SOURCES), folder, force=True).added == 0


def test_a_bag_can_be_persisted_or_read_by_dask(client, tmp_path, one_index):
    for number in range(2):
        lines = (json.dumps(source) for source in SOURCES[number::2])
        (tmp_path / f"{number}.json").write_text("\n".join(lines))
    read = dask.bag.read_text(str(tmp_path / "*.json")).map(json.loads)
    assert plagindex.dask.build(client, read, tmp_path / "shards").added == len(SOURCES)
    assert plagindex.dask.build(client, client.persist(read), tmp_path / "shards").added == 0
    assert Shards(client, tmp_path / "shards").query(ESSAYS[0]) == one_index.query(ESSAYS[0])


def test_an_id_in_two_shards_is_an_error(client, tmp_path, monkeypatch):
    monkeypatch.setattr("plagindex.dask._build.IDS_AT_ONCE", 50)
    with pytest.raises(plagindex.DuplicateIdError, match=SOURCES[0][0]):
        plagindex.dask.build(client, bag([*SOURCES, SOURCES[0]]), tmp_path)
    assert not (tmp_path / "shards.json").exists()


def test_empty_partitions_give_no_shard(client, tmp_path):
    with pytest.raises(plagindex.NoDocumentsError):
        plagindex.dask.build(client, bag(SOURCES).filter(lambda _: False), tmp_path)
    wanted = SOURCES[70][0]
    plagindex.dask.build(client, bag(SOURCES).filter(lambda each: each[0] == wanted), tmp_path)
    assert len(shard_files(tmp_path)) == len(Shards(client, tmp_path)) == 1


def test_bad_options_raise_as_for_one_index(client, folder):
    shards = Shards(client, folder)
    with pytest.raises(plagindex.UnknownIdError, match="nobody"):
        shards.query(prose(1), own_ids=iter(["copies/0.txt", "nobody"]))
    with pytest.raises(ValueError, match="only with the adaptive method"):
        shards.query(prose(1), method="fastdocode", settings={"m": 20})
    with pytest.raises(TypeError, match="min_word"):
        shards.query(prose(1), min_word=3)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        shards.query(Path("nowhere.txt"))


def test_a_worker_is_killed_during_a_build(client, tmp_path, path):
    fuse = Fuse(tmp_path / "fuse.txt", within="build_shard")
    fuse.path.write_text(prose("fuse"))
    documents = [*SOURCES[:50], fuse, *SOURCES[51:]]
    plagindex.dask.build(client, bag(documents), tmp_path / "shards")
    assert fuse.blown.exists()
    plagindex.build(documents, path)
    found = Shards(client, tmp_path / "shards").query_many([*ESSAYS, fuse.path])
    assert list(found) == list(Index(path).query_many([*ESSAYS, fuse.path]))
    assert len(list((tmp_path / "shards").iterdir())) == SHARDS + 1


@pytest.mark.parametrize("step", ["read", "match", "conclude"])
def test_a_worker_is_killed_during_a_query(client, folder, one_index, step):
    fuse = Fuse(folder.parent / "prompt.txt", within=step)
    fuse.path.write_text(PROMPT)
    found = list(Shards(client, folder, batch_bytes=4000).query_many(ESSAYS, templates=[fuse]))
    assert fuse.blown.exists()
    assert found == list(one_index.query_many(ESSAYS, templates=PROMPT))


class OwnDisk(WorkerPlugin):
    """Gives a relative path another meaning on each worker, and the same after a restart."""

    def __init__(self, disks):
        self.disks = disks

    def setup(self, worker):
        (self.disks / str(worker.name)).mkdir(exist_ok=True)
        os.chdir(self.disks / str(worker.name))


def test_shards_and_files_on_the_workers_own_disks(tmp_path, one_index):
    with local_cluster(2) as client:
        client.register_plugin(OwnDisk(tmp_path))
        client.run(lambda: Path("essay.txt").write_text(ESSAYS[1][1]))
        fuse = Fuse(tmp_path / "prompt.txt", within="match")
        fuse.path.write_text(PROMPT)
        plagindex.dask.build(client, bag(SOURCES), "shards")
        counts = [len(shard_files(disk)) for disk in tmp_path.glob("*/shards")]
        assert (len(counts), sum(counts)) == (2, SHARDS)
        assert min(counts) > 0
        assert plagindex.dask.build(client, bag(SOURCES), "shards").added == 0

        shards = Shards(client, "shards", timeout=120)
        assert shards.query(Path("essay.txt")).sources == one_index.query(ESSAYS[1]).sources
        found = list(shards.query_many(ESSAYS, templates=fuse))
        assert fuse.blown.exists()
        assert found == list(one_index.query_many(ESSAYS, templates=PROMPT))

        crossing = shards.cross()
        first = next(crossing)
        os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
        assert [first, *crossing] == list(one_index.cross())

        assert shards.query(prose(1)).sources == []
        impatient = Shards(client, "shards", timeout=0.5)
        client.retire_workers(list(client.nthreads())[:1], close_workers=True)
        with pytest.raises(FileNotFoundError, match="no worker has"):
            impatient.query(prose(1))


def test_ineffective_exclusion_warns_and_private_inputs_give_private_shards(client, tmp_path):
    for number in range(2):
        (tmp_path / f"{number}.txt").write_text(prose(number))
        (tmp_path / f"{number}.txt").chmod(0o600)
    directory = tmp_path / "shards"
    plagindex.dask.build(client, sorted(tmp_path.glob("*.txt")), directory, shard_bytes=1)
    assert [path.stat().st_mode & 0o777 for path in shard_files(directory)] == [0o600] * 2
    with pytest.warns(plagindex.SearchWarning, match="missing"):
        report = Shards(client, directory).query(prose(0), exclude_sources=["1.txt", "missing"])
    assert len(report.notices) == 1

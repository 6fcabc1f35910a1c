"""Texts and clusters for the tests."""

import contextlib
import inspect
import os
import random
import signal
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "samples"
ESSAY = SAMPLES / "essay.txt"


def words(seed, count):
    """Words that no other seed gives."""
    rng = random.Random(seed)
    return ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(4, 8))) for _ in range(count)]


def prose(seed, count=120):
    return " ".join(words(seed, count)) + "."


def pdf(text):
    """A PDF of one page, with ten words to the line."""
    split = text.split()
    lines = (f"({' '.join(split[start : start + 10])}) '" for start in range(0, len(split), 10))
    content = f"BT /F 10 Tf 12 TL 40 780 Td {' '.join(lines)} ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R"
        " /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    file, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n"
    return (file + table + trailer).encode()


def hard_collection():
    """Sources and essays whose results change if shards rank alone, or break ties by position."""
    rng = random.Random(1)
    common, tied, prompt = prose("common", 60), prose("tied", 80), prose("prompt", 30)

    def loosely(seed):
        """A copy that keeps only one run of words long enough for an n-gram or two."""
        kept, changed = words(seed, 60), words(f"{seed} changed", 60)
        run = range(30, 33 + rng.randrange(2))
        edges = (run.start - 1, run.stop)
        is_changed = [at not in run and (at % 2 or at in edges) for at in range(60)]
        return " ".join(changed[at] if is_changed[at] else kept[at] for at in range(60))

    sources = []
    for number in range(120):
        pieces = [prose(f"own {number}"), prose(f"weak {number}", 60)]
        pieces += [common] * (number % 4 == 0) + [prompt] * (number % 30 == 1)
        # A weak source's n-grams are rare or not, which only all shards together can tell.
        pieces += [
            " ".join(words(f"weak {other}", 60)[30:34]) for other in rng.sample(range(40), 6)
        ]
        metadata = {"author": f"author {number % 7}"}
        sources.append((f"theses/{number:03}.txt", "\n".join(pieces), metadata))
    sources += [(f"copies/{number}.txt", tied, {}) for number in range(25)]
    rng.shuffle(sources)

    essays = [
        ("weak", "\n".join(loosely(f"weak {n}") + ". " + prose(n, 150) for n in range(40))),
        ("tied", f"{prose(1)} {tied} {prose(2)}"),
        ("common", f"{prompt} {prose(3)} {common} {prose('own 8')}"),
        ("quoted", f"{prose(4)} “{prose('own 5')}” {prose('own 6')}", {"author": "author 6"}),
        ("original", prose(5)),
        ("short", "Too short."),
        next(source for source in sources if source[0] == "theses/012.txt"),
    ]
    return sources, essays, prompt


@contextlib.contextmanager
def local_cluster(workers):
    """Worker processes that their nannies restart, all on 127.0.0.1 and without a dashboard."""
    import dask.config
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    # By default the cluster closes a worker that takes 15 s to restart, as on a busy machine.
    restart_timeout = dask.config.set({"distributed.deploy.lost-worker-timeout": "10m"})
    with restart_timeout, cluster, Client(cluster) as client:
        yield client


@dataclass
class Fuse:
    """A path that kills the first process that uses it inside the function `within`."""

    path: Path
    within: str

    @property
    def blown(self):
        return self.path.with_suffix(".blown")

    def __fspath__(self):
        if any(frame.function == self.within for frame in inspect.stack(0)):
            with contextlib.suppress(FileExistsError):
                self.blown.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
        return str(self.path)

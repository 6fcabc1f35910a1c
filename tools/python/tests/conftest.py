import os
import runpy
from pathlib import Path

import pytest

import plagindex

from support import SAMPLES

TESTS = Path(__file__).parent

runpy.run_path(str(TESTS / "loopback" / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join([str(TESTS / "loopback"), str(TESTS)])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.plx"


@pytest.fixture
def index(path):
    plagindex.build(SAMPLES / "sources", path)
    return plagindex.Index(path)

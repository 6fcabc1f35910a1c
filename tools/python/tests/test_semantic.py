"""Semantic search, with a generated model that has two words for each concept."""

import json
import pickle
import random
import struct
import subprocess
import sys
from array import array
from pathlib import Path

import dask.bag
import pytest

import plagindex
import plagindex.dask
from plagindex import Index, ModelError

from support import local_cluster

CONCEPT_COUNT, HIDDEN_SIZE, RESERVED_COUNT = 200, 256, 60
ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "αβγδεζηθικλμνξοπρ"]
WORDS = [
    "".join(random.Random(seed).choices(ALPHABETS[seed % 2], k=7))
    for seed in range(2 * CONCEPT_COUNT)
]


def generate_text(seed, language=0):
    rng = random.Random(seed)
    sentences = [rng.choices(WORDS[language::2], k=16) for _ in range(6)]
    return " ".join(" ".join(sentence) + "." for sentence in sentences)


SOURCES = [(f"source-{seed}", generate_text(seed)) for seed in range(6)]
TRANSLATION = generate_text(2, language=1)


def write_model(directory):
    """A BERT model without layers."""
    tokens = ["[UNK]", "[CLS]", "[SEP]", *map(str, range(3, RESERVED_COUNT)), *WORDS]
    rng, words = random.Random(1), [0.0] * (RESERVED_COUNT * HIDDEN_SIZE)
    for _ in range(CONCEPT_COUNT):
        words += 2 * [rng.random() - 0.5 for _ in range(HIDDEN_SIZE)]
    tensors = {
        "word_embeddings.weight": ([len(tokens), HIDDEN_SIZE], words),
        "position_embeddings.weight": ([64, HIDDEN_SIZE], [0.0] * (64 * HIDDEN_SIZE)),
        "token_type_embeddings.weight": ([1, HIDDEN_SIZE], [0.0] * HIDDEN_SIZE),
        "LayerNorm.weight": ([HIDDEN_SIZE], [1.0] * HIDDEN_SIZE),
        "LayerNorm.bias": ([HIDDEN_SIZE], [0.0] * HIDDEN_SIZE),
    }
    header, data = {}, b""
    for name, (shape, values) in tensors.items():
        offsets = [len(data), len(data) + 4 * len(values)]
        header[f"embeddings.{name}"] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += array("f", values).tobytes()
    encoded = json.dumps(header).encode()
    (directory / "model.safetensors").write_bytes(struct.pack("<Q", len(encoded)) + encoded + data)
    config = {
        "vocab_size": len(tokens),
        "hidden_size": HIDDEN_SIZE,
        "intermediate_size": 1,
        "num_hidden_layers": 0,
        "num_attention_heads": 1,
        "max_position_embeddings": 64,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-12,
    }
    (directory / "config.json").write_text(json.dumps(config))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: number for number, token in enumerate(tokens)},
        },
    }
    (directory / "tokenizer.json").write_text(json.dumps(tokenizer))


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAGINDEX_CACHE", str(tmp_path / "cache"))
    directory = tmp_path / "model"
    directory.mkdir()
    write_model(directory)
    return directory


def test_finds_a_translation(model, path):
    plagindex.build(SOURCES[:2], path, semantic=True, model=model)
    index = Index(path)
    index.add(SOURCES[2:])
    report = index.query(TRANSLATION)
    (source,) = report.sources
    (passage,) = source.passages
    assert (source.id, passage.kind, len(passage.sentences)) == ("source-2", "translation", 6)
    assert (report.similarity, report.lexical_similarity) == (1, 0)
    assert pickle.loads(pickle.dumps(report)) == report
    assert plagindex.compare(TRANSLATION, SOURCES[2], semantic=True, model=model).similarity == 1
    assert plagindex.compare(TRANSLATION, SOURCES[2]).lexical_similarity is None

    reader = Path(__file__).parents[2] / "read_index.py"
    output = subprocess.check_output([sys.executable, reader, path], text=True)
    assert index.info()["fingerprint"] in output


def test_a_moved_model_is_an_error_until_it_is_named(model, path):
    plagindex.build(SOURCES, path, semantic=True, model=model)
    moved = model.rename(model.with_name("moved"))
    with pytest.raises(ModelError, match=Index(path).info()["model_hash"]):
        Index(path).query(TRANSLATION)
    assert Index(path).query(TRANSLATION, model=moved).similarity == 1
    with pytest.raises(ValueError, match="model needs semantic=True"):
        plagindex.compare(TRANSLATION, TRANSLATION, model=moved)


def test_shards_give_the_result_of_one_index(model, path, tmp_path):
    documents = [*SOURCES, ("translation", TRANSLATION)]
    plagindex.build(documents, path, semantic=True, model=model)
    with local_cluster(2) as client:
        bag = dask.bag.from_sequence(documents, npartitions=3)
        plagindex.dask.build(client, bag, tmp_path / "shards", semantic=True, model=model)
        shards = plagindex.dask.Shards(client, tmp_path / "shards")
        moved, query = model.rename(model.with_name("moved")), generate_text(4, language=1)
        report = shards.query(query, model=moved)
        assert report.similarity == 1
        assert report == Index(path).query(query, model=moved)
        reports = list(shards.cross(model=moved))
        assert [report.similarity for report in reports] == [0, 0, 1, 0, 0, 0, 1]
        assert reports == list(Index(path).cross(model=moved))

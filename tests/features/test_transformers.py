"""Real small models, fetched by name as a user's would be."""

import json

import numpy as np
import pytest
import torch

from stancegraph.errors import BadInputError, DownloadError
from stancegraph.features import encoding
from stancegraph.features.transformers import TextModel
from tests.support import edges, posts

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SEEDS = {"pro": ["yes"], "anti": ["no"]}


@pytest.fixture
def encoded(monkeypatch):
    """The texts that go through a model, the trial for the forecast aside."""
    seen, over = [], TextModel.over

    def recording(self, chunks):
        for chunk, outputs in over(self, chunks):
            seen.extend(chunk["text"])
            yield chunk, outputs

    monkeypatch.setattr(TextModel, "over", recording)
    return seen


def test_embeddings_match_a_plain_float32_loop_and_long_texts_are_cut():
    from transformers import AutoModel, AutoTokenizer

    texts = ["Trees", "The ban just pushes traffic into our estates", "word " * 2000, "Fix the potholes first"]
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER, dtype=torch.float32)
    with torch.no_grad():
        plain = [model(**tokenizer(text, truncation=True, return_tensors="pt"))[0][0].mean(0) for text in texts]
    ours = torch.from_numpy(TextModel(ENCODER, "embedding")(texts))
    assert torch.cosine_similarity(ours, torch.stack(plain)).min() > 0.995


def test_the_paper_preset_signs_the_edges_and_encodes_each_text_once(study, encoded, capsys):
    study.load(
        posts(
            *(f"pro{n}: #yes I love the wonderful trees, @mayor" for n in range(4)),
            *(f"anti{n}: #no This awful plan is a disaster, @mayor" for n in range(4)),
            "late: RT @pro0: #yes I love the wonderful trees, @mayor",
            "quiet: A terrible, disastrous plan, @mayor",
        )
    )
    study.propagate(SEEDS, preset="paper")

    study.train(preset="paper", encoder=ENCODER, sentiment=SENTIMENT)

    signs = {
        (a, np.sign(sentiment)) for a, b, sentiment in edges(study, "INTERACTS", "sentiment") if b == "handle:mayor"
    }
    assert signs >= {("handle:pro0", 1), ("handle:anti0", -1), ("handle:quiet", -1)}
    assert study.stances().set_index("screen_name").loc["quiet", "leaning"] == "anti"
    assert "has 3 texts to read, which takes" in capsys.readouterr().err
    assert len(encoded) == 2 * 3
    assert study.to_pyg().edge_attr[:, -1].min() < -0.9

    study.train(preset="paper", model="gat", encoder=ENCODER, sentiment=SENTIMENT)
    assert len(encoded) == 2 * 3


def test_an_interrupted_encoding_goes_on_where_it_stopped(study, encoded, monkeypatch, capsys):
    study.load(
        posts(*(f"u{n}: #{'yes' if n % 2 else 'no'} Het kabinet wil {n} nieuwe woningen bouwen" for n in range(6)))
    )
    study.propagate(SEEDS)
    monkeypatch.setattr(encoding, "TEXTS_A_SAVE", 2)
    put = encoding.TextCache.put

    def put_then_interrupt(self, outputs):
        put(self, outputs)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(encoding.TextCache, "put", put_then_interrupt)
        with pytest.raises(KeyboardInterrupt):
            study.train(encoder=ENCODER)
    study.train(encoder=ENCODER)

    assert sorted(encoded) == [f"Het kabinet wil {n} nieuwe woningen bouwen" for n in range(6)]
    assert 'most posts are in "nl"' in capsys.readouterr().err


def test_a_model_that_cannot_serve_is_named(tmp_path):
    with pytest.raises(BadInputError, match="needs a positive and a negative"):
        TextModel(ENCODER, "sentiment")(["hello"])
    with pytest.raises(DownloadError, match="could not load the model"):
        TextModel(str(tmp_path), "embedding")(["hello"])


def test_neither_pickles_nor_a_models_own_code_are_run(tmp_path):
    tokenizer, model = TextModel(ENCODER, "embedding")._loaded
    for folder in (tmp_path / "pickled", tmp_path / "custom"):
        tokenizer.save_pretrained(folder)
        model.config.save_pretrained(folder)
    torch.save(model.state_dict(), tmp_path / "pickled/pytorch_model.bin")
    own_classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "custom/config.json").write_text(json.dumps({"model_type": "own", "auto_map": own_classes}))
    (tmp_path / "custom/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")

    for name in ("pickled", "custom"):
        with pytest.raises(DownloadError, match="could not load the model"):
            TextModel(str(tmp_path / name), "embedding")(["hello"])
    assert not (tmp_path / "ran").exists()

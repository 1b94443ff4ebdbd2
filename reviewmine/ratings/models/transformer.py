"""A pretrained encoder, fine-tuned with a linear head on the mean of its tokens."""

import json
from functools import cached_property
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from reviewmine.encoders.hub import load_model
from reviewmine.encoders.transformer import usable_device
from reviewmine.errors import ModelError
from reviewmine.ratings.meaning import naming_the_option, prefix
from reviewmine.ratings.models.descent import Plan, Sequences, Weights, descend, restored, run
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Rows

_MOST_TOKENS = 256


class _Network(nn.Module):
    def __init__(self, body: Any, classes: int) -> None:
        super().__init__()
        self.body = body.float()
        self.head = nn.Linear(body.config.hidden_size, classes)
        # Over two epochs neither dropout nor new word vectors earn the time that they take.
        body.get_input_embeddings().requires_grad_(False)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.body.eval()(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return self.head((states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True))


@part
class FineTuned:
    """Holds the whole model, so that it needs no download once trained."""

    config: str
    tokenizer: str
    prefix: str
    classes: int
    weights: Weights
    history: np.ndarray

    @classmethod
    def fit(cls, lesson: Lesson) -> FineTuned:
        meaning = lesson.rows.corpus.meaning
        name = str(meaning.name)
        with naming_the_option():
            model = load_model(name, meaning.progress.announce)
        body = model.transformers_model
        if body is None or body.config.is_encoder_decoder:
            raise ModelError(f"{name} is no encoder like BERT. Give --encoder one that is.")
        tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(_MOST_TOKENS, model.max_seq_length or _MOST_TOKENS))
        rate = 3e-2 / body.config.hidden_size  # 4e-5 for BERT, and twice that at half its width.
        plan = Plan(2, 16, lambda name: 2e-3 if name[:4] == "head" else rate, 4, 200, 30)
        weights, history = descend(
            lambda: _Network(body, lesson.classes),
            *(_sequences(lesson.rows, tokenizer, prefix(name)), lesson, plan),
        )
        config = body.config.to_json_string(use_diff=False)
        return cls(config, tokenizer.to_str(), prefix(name), lesson.classes, weights, history)

    @cached_property
    def _network(self) -> nn.Module:
        from transformers import AutoConfig, AutoModel

        config = AutoConfig.for_model(**json.loads(self.config))
        body = AutoModel.from_config(config, trust_remote_code=False)
        return restored(_Network(body, self.classes), self.weights)

    def scores(self, rows: Rows) -> np.ndarray:
        sequences = _sequences(rows, Tokenizer.from_str(self.tokenizer), self.prefix)
        return run(self._network.to(usable_device(rows.corpus.meaning.device)), sequences)


def _sequences(rows: Rows, tokenizer: Tokenizer, before: str) -> Sequences:
    return [found.ids for found in tokenizer.encode_batch([before + p for p in rows.passages])]

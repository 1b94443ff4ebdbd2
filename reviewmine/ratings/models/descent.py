"""Training and running a torch network that reads sequences of token numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from reviewmine.encoders.transformer import usable_device
from reviewmine.errors import ModelError
from reviewmine.ratings.balance import class_weights, oversampled
from reviewmine.ratings.budget import Budget
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.splits import held_out

type Sequences = Sequence[Sequence[int]]
type Weights = dict[str, np.ndarray]

_WARM_UP = 0.08


@dataclass(frozen=True)
class Plan:
    """How to train. `rates` gives each parameter's learning rate, by its name."""

    epochs: int
    batch: int
    rates: Callable[[str], float]
    checks: int
    """How often to look at the rows kept aside. The best state is the one that is kept."""
    aside: int
    fewest_steps: int


def descend(
    build: Callable[[], nn.Module], sequences: Sequences, lesson: Lesson, plan: Plan
) -> tuple[Weights, np.ndarray]:
    """Return the best weights, and the epoch, training error and validation error of each check.

    If `lesson.seconds` would run out first, the learning rate follows the clock, not the steps.
    """
    budget, meaning = Budget(lesson.seconds / 60), lesson.rows.corpus.meaning
    is_aside = held_out(lesson.rows.groups, lesson.labels, 10, plan.aside, lesson.seed)
    aside, rows = np.flatnonzero(is_aside), np.flatnonzero(~is_aside)
    weights = np.ones(len(lesson), np.float32)
    if lesson.imbalance == "weights":
        weights[rows], weights[aside] = (class_weights(lesson.labels[r]) for r in (rows, aside))
    elif lesson.imbalance == "oversample":
        rows = rows[oversampled(lesson.labels[rows], lesson.seed)]
        weights[aside] = class_weights(lesson.labels[aside])
    in_epoch = math.ceil((~is_aside).sum() / plan.batch)
    steps = max(plan.epochs * in_epoch, min(plan.fewest_steps, 30 * in_epoch))
    device = usable_device(meaning.device)
    labels, weighing = (torch.tensor(part, device=device) for part in (lesson.labels, weights))
    history: list[tuple[float, float, float]] = []
    best: tuple[float, Weights] = math.inf, {}
    wrong: list[torch.Tensor] = []
    with torch.random.fork_rng(), _having_room():
        torch.manual_seed(lesson.seed)
        network = build().to(device)
        learnt = {name: part for name, part in network.named_parameters() if part.requires_grad}
        groups = [{"params": [part], "peak": plan.rates(name)} for name, part in learnt.items()]
        optimiser = torch.optim.AdamW(groups, fused=True)
        done = 0.0
        for step, batch in enumerate(_batches(rows, sequences, plan.batch, lesson.seed), 1):
            pace = min((done + 1 / steps) / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * pace
            scores = network.train()(*_padded([sequences[row] for row in batch], device))
            losses = cross_entropy(scores, labels[batch], reduction="none")
            (losses * weighing[batch]).mean().backward()
            nn.utils.clip_grad_norm_(learnt.values(), 1)
            optimiser.step()
            optimiser.zero_grad()
            wrong.append(scores.argmax(dim=1) != labels[batch])
            done = min(1, max(step / steps, budget.spent / budget.seconds))
            meaning.progress.advance(round(1000 * done), 1000)
            if done >= (len(history) + 1) / plan.checks:
                scores = torch.tensor(
                    run(network, [sequences[row] for row in aside.tolist()]), device=device
                )
                losses = cross_entropy(scores, labels[aside], reduction="none")
                missed = torch.cat(wrong), scores.argmax(dim=1) != labels[aside]
                training, validation = (part.float().mean().item() for part in missed)
                history.append((step / in_epoch, training, validation))
                wrong.clear()
                if (loss := (losses * weighing[aside]).mean().item()) < best[0]:
                    best = (
                        loss,
                        {k: v.cpu().numpy().copy() for k, v in network.state_dict().items()},
                    )
            if done == 1:
                break
    if not best[1]:
        raise ModelError("The network's loss was never finite. Take another --model or --encoder.")
    return best[1], np.array(history)


@contextmanager
def _having_room() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise ModelError(
            "The GPU has too little free memory to train this network. Close other programs that "
            "use it, or pass --device cpu."
        ) from error


def speed(device: str | None) -> float:
    """Guess how many times as fast as on one core a network trains. It keeps to its time anyway."""
    return torch.get_num_threads() ** 0.7 if usable_device(device) == "cpu" else 40


def restored(network: nn.Module, weights: Weights) -> nn.Module:
    """Give a network its saved weights."""
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


@torch.no_grad()
def run(network: nn.Module, sequences: Sequences) -> np.ndarray:
    """Return each sequence's scores."""
    device = str(next(network.eval().parameters()).device)
    order = np.argsort([len(sequence) for sequence in sequences], kind="stable")
    batches = batched(order, 16 if device == "cpu" else 128, strict=False)
    scores = [network(*_padded([sequences[row] for row in batch], device)) for batch in batches]
    return torch.cat(scores).cpu().numpy()[np.argsort(order)]


def _batches(rows: np.ndarray, sequences: Sequences, size: int, seed: int) -> Iterator[list[int]]:
    """Shuffle for ever, but put reviews of like length together to spare the padding."""
    rng = np.random.default_rng(seed)
    while True:
        for pool in batched(rng.permutation(rows).tolist(), 20 * size, strict=False):
            by_length = sorted(pool, key=lambda row: len(sequences[row]))
            for start in rng.permutation(range(0, len(pool), size)):
                yield by_length[start : start + size]


def _padded(sequences: Sequences, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    lengths = np.array([max(1, len(sequence)) for sequence in sequences])
    ids = np.zeros((len(sequences), lengths.max()), np.int64)
    for row, sequence in zip(ids, sequences, strict=True):
        row[: len(sequence)] = sequence
    mask = np.arange(lengths.max()) < lengths[:, None]
    return torch.tensor(ids, device=device), torch.tensor(mask, device=device)

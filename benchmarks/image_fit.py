"""Fits the network that tells a thing drawn anew from another thing, and writes its weights.

    pip install torch freetype-py
    python -m benchmarks.image_fit

It takes about 20 minutes on one core. It learns from generated scenes, and from the harmless pairs of the
repositories that are tuned on. A scene is labelled as a whole and a check fails at its worst cell, so the
network is trained on the cell of each scene that it finds worst.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from pytest_redfirst.images.perception import network
from pytest_redfirst.images.perception.field import displacement
from pytest_redfirst.images.perception.grid import CELL, around
from pytest_redfirst.images.perception.matching import Reach
from pytest_redfirst.images.perception.measures import HUE, INK, SHAPE, TONE, Measures
from pytest_redfirst.images.perception.noise import Noise
from pytest_redfirst.images.perception.planes import Planes
from pytest_redfirst.images.reading import opened
from pytest_redfirst.images.reading.colour import on_backdrop

from .image_pairs import gathered
from .image_scenes import SIDE, scene

_SHEETS, _SCENES_A_SIDE = 1300, 16
_CELLS_A_SCENE, _CELLS_A_PAIR = 6, 400
_PLAIN = 5
"""A larger difference of shape fails without the network."""
_ROUNDS, _STEPS, _LOOKED_AT = 260, 500, 12_000
_BATCH = 64, 48, 16
"""Of scenes with a defect, of sound scenes, and of cells from real pairs."""

Examples = list[NDArray[np.uint8]]
"""For each, some of its cells: what the network sees of both pictures there."""


def main() -> None:
    faulty, sound = generated()
    fit(faulty, sound, list(real()))


def generated() -> tuple[Examples, Examples]:
    """Scenes are measured a sheet at a time, which is quicker."""
    faulty: Examples = []
    sound: Examples = []
    for seed in range(_SHEETS):
        random, reach = Random(seed), (0, 2, 4, 7)[seed % 4]
        ground = random.choice([255, 255, 255, 235, random.uniform(150, 255), random.uniform(0, 90)])
        scenes = [
            [scene(random, ground, reach) for _ in range(_SCENES_A_SIDE)] for _ in range(_SCENES_A_SIDE)
        ]
        old, *new = (Image.fromarray(sheet).convert("RGB") for sheet in np.block(scenes))
        for examples, sheet in zip((sound, faulty), new, strict=True):
            measures = _aligned(old, sheet, reach)
            for corner in np.ndindex(_SCENES_A_SIDE, _SCENES_A_SIDE):
                top, left = np.multiply(corner, SIDE // CELL) + 3
                shapes = measures.values[SHAPE, top : top + 6, left : left + 6]
                places = np.argwhere(shapes > 1)[np.argsort(-shapes[shapes > 1])[:_CELLS_A_SCENE]]
                # Some plain defects are kept, so that the network is never less sure of a plainer one.
                if len(places) and (shapes.max() < _PLAIN or (examples is faulty and random.random() < 0.5)):
                    examples.append(np.stack(measures.surroundings(np.add(places, (top, left))), axis=1))
    return faulty, sound


def real() -> Iterator[NDArray[np.uint8]]:
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as scratch:
        for pair in gathered(Path(scratch), "tuned on"):
            with opened(pair.after) as after, opened(pair.before) as before:
                pages = on_backdrop(after.page(1)), on_backdrop(before.page(1))
            if pair.label != "harmless" or pages[0].size != pages[1].size:
                continue
            measures = _aligned(*pages, 6)
            values = measures.values
            # What plainly differs was either not aligned or is not harmless.
            plain = (values[[INK, SHAPE]] > _PLAIN).any(axis=0) | (values[[TONE, HUE]] > 2).any(axis=0)
            places = np.argwhere((values[SHAPE] > 1) & ~around(plain, 16, 16, np.logical_or))
            yield from np.stack(measures.surroundings(rng.permutation(places)[:_CELLS_A_PAIR]), axis=1)[
                :, None
            ]


def _aligned(one: Image.Image, other: Image.Image, reach: int) -> Measures:
    measures = Measures.in_place(Planes.of(one), Planes.of(other))
    if not reach or not measures.differing.any():
        return measures
    cells = around(measures.differing, 6, 6, np.logical_or)
    planes = measures.first.lightness, measures.second.lightness
    return measures.along(displacement(*planes, cells, Noise(Reach(reach, reach))), cells)


def fit(*kinds: Examples) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    layers = [
        torch.nn.Conv2d(*each, network.STRIDE) for each in ((2, 32, 4), (32, 64, 3), (64, 96, 3), (96, 1, 1))
    ]
    model = torch.nn.Sequential(*[each for layer in layers for each in (layer, torch.nn.ReLU())][:-1])
    model.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, _ROUNDS * _STEPS, pct_start=0.05)
    is_faulty = (torch.arange(sum(_BATCH)) < _BATCH[0]).float()

    def log_odds(cells: NDArray[np.uint8]) -> torch.Tensor:
        # A picture may be mirrored or turned, and either one may come first.
        cells = np.flip(cells, tuple(axis for axis in (1, 2, 3) if rng.random() < 0.5))
        cells = cells.swapaxes(2, rng.integers(2, 4))
        values = torch.from_numpy(network.prepared(cells[:, 0], cells[:, 1]))
        return torch.flatten(model(values.permute(0, 3, 1, 2)))

    def hardest(examples: Examples, count: int) -> NDArray[np.uint8]:
        """The worst cell of each example, drawn more often where the network is wrong."""
        some = [examples[each] for each in rng.choice(len(examples), _LOOKED_AT)]
        cells, lengths = np.concatenate(some), np.array([len(each) for each in some])
        with torch.no_grad():
            odds = torch.cat([log_odds(part) for part in np.array_split(cells, 64)]).numpy()
        # Chance lets the second worst cell have its turn.
        order = np.lexsort((odds + rng.normal(0, 0.5, len(odds)), np.arange(len(some)).repeat(lengths)))
        worst = order[lengths.cumsum() - 1]
        error = 1 / (1 + np.exp(odds[worst].clip(-30, 30) * (1 if examples is kinds[0] else -1), dtype=float))
        weights = np.sqrt(error) + 0.03
        return np.asarray(cells[rng.choice(worst, (_STEPS, count), p=weights / weights.sum())])

    for _ in range(_ROUNDS):
        for batch in np.concatenate(list(map(hardest, kinds, _BATCH)), axis=1):
            # A false alarm anywhere fails a picture, so it weighs more than a miss.
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                log_odds(batch), is_faulty, 1.5 - is_faulty / 2
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    stored = [each.permute(2, 3, 1, 0) if each.dim() > 1 else each for each in model.parameters()]
    np.savez(network.WEIGHTS, *(each.detach().contiguous().half().numpy() for each in stored))


if __name__ == "__main__":
    main()

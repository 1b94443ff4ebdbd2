"""Keep markers off each other, and give each a label that covers nothing."""

from collections.abc import Iterable, Sequence

import numpy as np

from reviewmine.charts.drawing import CENTRE, Box, Drawing
from reviewmine.charts.text import block_size, wrapped
from reviewmine.charts.theme import MUTED

_ANGLES = np.radians([270, 90, 0, 180, *(turn for turn in range(0, 360, 15) if turn % 90)])
_WAYS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
_NEAR = np.array([1, 9, 18, 30, 46, 66, 90])  # Gaps from the marker; past the first, a line leads.
_FAR = np.arange(104, 900, 12)
_CROWDING = 160  # Markers bunch up, so the room they need grows with the square of their number.
_FULLEST = 0.22  # The share of a frame that labels may fill and still lie near their markers.


class Labels:
    """The labels of some markers, the weightiest first."""

    def __init__(self, labels: Iterable[str], bold: bool = False) -> None:
        labels = list(labels)
        self._size, self._bold = 11 if len(labels) <= 12 else 10 if len(labels) <= 32 else 9, bold
        self._lines = [wrapped(label, 17 * self._size, self._size, 3, bold) for label in labels]
        sizes = [block_size(lines, self._size, bold) for lines in self._lines]
        self._halves = np.array(sizes) / 2 + (2, 1)

    def frame(self) -> tuple[float, float]:
        """Return the width of a sheet, and the height of its body, that hold them with ease."""
        filled = 4 * self._halves.prod(axis=1).sum()
        area = max(filled / _FULLEST, _CROWDING * len(self._lines) ** 2)
        width = round(np.clip(np.sqrt(area), 800, 1000))
        return width, 50 + area / width

    def draw(
        self, drawing: Drawing, frame: Box, centres: np.ndarray, radii: np.ndarray,
        taken: Sequence[Box] = (),
    ) -> None:  # fmt: skip
        """Write each label by its marker, inside the frame and off the `taken` boxes."""
        layout = _Layout(frame, centres, radii, self._halves, taken)
        for own in [*range(len(centres))] * 3:  # Later rounds know where all the others lie.
            layout.place(own)
        leaders = layout.leaders[layout.is_led]
        drawing.veil(layout.boxes)
        drawing.rules((*leaders[:, :2].T,), (*leaders[:, 2:].T,), MUTED, 0.6)
        for box, lines in zip(layout.boxes, self._lines, strict=True):
            x, y = (box[:2] + box[2:]) / 2
            drawing.write(x, y, lines, self._size, anchor=CENTRE, bold=self._bold)


def spread_out(frame: Box, centres: np.ndarray, radii: np.ndarray, gap: float = 8) -> np.ndarray:
    """Return the centres, moved just so far that their markers lie apart inside the frame."""
    turns = np.arange(len(centres))
    centres = centres + 0.01 * np.c_[np.cos(turns), np.sin(turns)]  # Parts those that coincide.
    for _ in range(100):
        offsets = centres[:, None] - centres[None]
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        overlaps = np.maximum(radii[:, None] + radii + gap - distances, 0)
        centres += (offsets * (overlaps / distances / 3)[:, :, None]).sum(axis=1)
        centres = centres.clip(frame[:2] + radii[:, None], frame[2:] - radii[:, None])
    return centres


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the area that each of the boxes shares with all the others."""
    a, b = boxes.T[:, :, None], others.T
    across = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0])
    down = np.minimum(a[3], b[3]) - np.maximum(a[1], b[1])
    return (np.maximum(across, 0) * np.maximum(down, 0)).sum(axis=1)


class _Layout:
    def __init__(
        self, frame: Box, centres: np.ndarray, radii: np.ndarray, halves: np.ndarray,
        taken: Sequence[Box],
    ) -> None:  # fmt: skip
        self._frame, self._centres, self._radii, self._halves = frame, centres, radii, halves
        self._markers = np.c_[centres - 0.9 * radii[:, None], centres + 0.9 * radii[:, None]]
        self._taken = np.reshape(taken, (-1, 4))
        self.boxes, self.leaders = np.full((2, len(centres), 4), -1.0)
        self.is_led = np.zeros(len(centres), bool)

    def place(self, own: int) -> None:
        """Move a label to its best place near its marker or, if none is free, farther off."""
        self.is_led[own] = False
        for gaps in (_NEAR, np.r_[_NEAR, _FAR]):
            boxes, leaders, lengths = self._candidates(own, gaps)
            covered, cost = self._costs(own, boxes, leaders, lengths)
            best = np.argmin(cost + 1e4 * (covered > 0) + covered)
            if not covered[best]:
                break
        self.boxes[own], self.leaders[own] = boxes[best], leaders[best]
        self.is_led[own] = lengths[best] > _NEAR[0]

    def _candidates(self, own: int, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ways, lengths = np.tile(_WAYS, (len(gaps), 1)), np.repeat(gaps, len(_WAYS))
        starts = self._centres[own] + ways * self._radii[own]
        ends = starts + ways * lengths[:, None]
        middles = ends + self._halves[own] * np.clip(2.7 * ways, -1, 1)
        boxes = np.c_[middles - self._halves[own], middles + self._halves[own]]
        return boxes, np.c_[starts, ends], lengths

    def _costs(
        self, own: int, boxes: np.ndarray, leaders: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate: the area that it must not cover, and how hard it is to read."""
        markers, labels = np.delete(self._markers, own, 0), np.delete(self.boxes, own, 0)
        others = np.vstack([markers, labels, self._taken])
        outside = np.maximum(
            np.c_[self._frame[:2] - boxes[:, :2], boxes[:, 2:] - self._frame[2:]], 0
        )
        covered = overlaps(boxes, others) + 100 * outside.sum(axis=1)
        harms = np.where(np.arange(len(others)) < len(markers), 25, 120)  # Worse over words.
        crossings = _crossed(leaders, others) @ harms * (lengths > _NEAR[0])
        crossings += 120 * _crossed(self.leaders[self.is_led], boxes).sum(axis=0)
        # A label right beside another marker would be read as that one's.
        beside = overlaps(boxes, markers + np.array([-7, -6, 7, 6]))
        return covered, lengths + crossings + np.minimum(beside / 2, 25)


def _crossed(lines: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Whether each line passes through each box."""
    enter, leave = np.zeros(1), np.ones(1)
    for axis in (0, 1):
        start = lines[:, axis, None]
        run = lines[:, axis + 2, None] - start + 1e-9
        near, far = (boxes[:, axis] - start) / run, (boxes[:, axis + 2] - start) / run
        enter = np.maximum(enter, np.minimum(near, far))
        leave = np.minimum(leave, np.maximum(near, far))
    return enter < leave

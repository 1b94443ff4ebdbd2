"""What surrounds every chart: its heading, its key and its footnotes."""

from collections.abc import Mapping, Sequence

from reviewmine.charts.drawing import BODY, SMALL, Box, Drawing
from reviewmine.charts.text import LEADING, block_size, wrapped
from reviewmine.charts.theme import MUTED

MARGIN = 22
_TITLE = 17


class Sheet(Drawing):
    """A drawing with a heading. Its chart lies in `body`, between that and the footnotes."""

    def __init__(self, title: str, guide: str, notes: Sequence[str], width: float = 800) -> None:
        super().__init__(title, width)
        room = width - 2 * MARGIN
        self.write(MARGIN, 28, wrapped(title, room, _TITLE, 1, bold=True), _TITLE, bold=True)
        lines = wrapped(guide, room, BODY, 3)
        depth = block_size(lines, BODY)[1]
        self.write(MARGIN, 43 + depth / 2, lines, BODY, MUTED)
        self._top = 43 + depth + 12
        self._notes = wrapped(" ".join(filter(None, notes)), room, SMALL, 8)

    def key(self, colours: Mapping[str, str]) -> None:
        """Name some colours in a row under the heading. Call it before `body`."""
        x: float = MARGIN
        for name, colour in colours.items():
            self.boxes((x, self._top, x + 10, self._top + 10), colour)
            x += 30 + self.write(x + 14, self._top + 5, name, 10)
        self._top += 22 if colours else 0

    @property
    def room(self) -> float:
        """The height that a slide leaves for the body."""
        return 450 - self._top - self._foot

    def body(self, height: float | None = None) -> Box:
        """Settle the sheet's height, a slide's unless the body's is given, and return the body."""
        bottom = self._top + (self.room if height is None else height)
        self.height = round(bottom + self._foot)
        self.write(MARGIN, bottom + self._foot / 2 - 1, self._notes, SMALL, MUTED)
        return Box(MARGIN, self._top, self.width - MARGIN, bottom)

    @property
    def _foot(self) -> float:
        return len(self._notes) * SMALL * LEADING + 22


def panels(box: Box, columns: int, rows: int, gaps: tuple[float, float] = (20, 10)) -> list[Box]:
    """Divide a box into equal parts, in reading order."""
    across, down = (box.width + gaps[0]) / columns, (box.height + gaps[1]) / rows
    corners = [
        (box.left + x * across, box.top + y * down) for y in range(rows) for x in range(columns)
    ]
    return [Box(x, y, x + across - gaps[0], y + down - gaps[1]) for x, y in corners]

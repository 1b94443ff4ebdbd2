"""The fitted models with the blend over them."""

from dataclasses import dataclass

from reviewmine.recommend.arrays import Array
from reviewmine.recommend.blend import predicting, ranking
from reviewmine.recommend.blend.network import Network
from reviewmine.recommend.parts import Block, Parts


@dataclass(frozen=True, eq=False)
class Model:
    parts: Parts
    ranker: Network | None = None
    corrector: Network | None = None

    @property
    def names(self) -> list[str]:
        return [*self.parts.names, "blend"] if self.ranker else self.parts.names

    def rank(self, name: str, block: Block, count: int) -> ranking.Ranked:
        """Return the best items for each user of a block."""
        if name == "blend" and self.ranker:
            return ranking.ranked(self.ranker, block, count)
        return ranking.Ranked(*block.ranked(name, count))

    def predict(self, name: str, users: Array, items: Array) -> Array:
        return predicting.predict(self.parts, self.corrector, name, users, items)

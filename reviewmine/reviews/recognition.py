"""Recognising columns by their names and their contents together."""

import re
from collections.abc import Callable, Iterable

import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.contents import Column
from reviewmine.reviews.fields import MISSING, linked_asin, read_helpful, read_verified
from reviewmine.reviews.identity import names_one_review
from reviewmine.reviews.names import BARE_TITLE, ROLES, hints_at, is_named, rank, rules_out, squash
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.stars import read_rating
from reviewmine.reviews.titles import restates_stars
from reviewmine.reviews.wording import listed, quoted

_LONGEST_TITLES = 8  # In words, on average.
_PRODUCT_CODE = re.compile(r"B0[0-9A-Z]{8}|(?=0|\d{9}X)\d{9}[\dX]|97[89]\d{10}")
PERSON_CODE = re.compile(r"A(?=.*[G-Z])[0-9A-Z]{11,27}|[^@\s]+@[^@\s]+|7656119\d{10}")
_OF_A_CATALOGUE = re.compile(r".*price|stock|brand|sku|categor(y|ies)")
_FRACTION = re.compile(r"0\.0*[1-9]")
_OF_A_WORK = re.compile(r"isbn\d*|publisher|director|genres?")


class Recogniser:
    """Hands out the roles in turn, the surest first. A column plays at most one."""

    def __init__(self, raw: RawTable, given: dict[str, list[str]]) -> None:
        self._raw = raw
        self._all = {str(name): Column(str(name), cells) for name, cells in raw.cells.items()}
        self._found = dict(given)
        self._given = set(given)
        self.notes: list[str] = []

    def columns(self) -> dict[str, list[str]]:
        """Return the columns of each role that is found, and add any doubts to `notes`."""
        self._assign("user", lambda: self._named("user")[:1])
        self._assign("product", lambda: self._named("product")[:1])
        self._assign("stars", self._stars)
        self._assign("date", self._date)
        self._assign("text", self._text)
        self._assign("title", self._title)
        self._assign("id", self._id)
        self._assign("product", self._implied_product)
        self._assign("variant", self._variant)
        self._assign("verified", self._verified)
        self._assign("helpful", self._helpful)
        self._swap_summary()
        return {role: self._found[role] for role in ROLES if self._found.get(role)}

    def _assign(self, role: str, find: Callable[[], list[Column]]) -> None:
        if role not in self._found and (columns := find()):
            self._found[role] = [column.name for column in columns]

    def _taken(self, role: str) -> Column | None:
        return self._all[self._found[role][0]] if self._found.get(role) else None

    def _free(self) -> list[Column]:
        taken = {name for names in self._found.values() for name in names}
        return [column for column in self._all.values() if column.name not in taken]

    def _named(self, role: str) -> list[Column]:
        """The filled columns with one of the role's names: the best first, sparse ones last."""
        named = [c for c in self._free() if c.filled and is_named(role, c.name)]
        fullest = max((column.filled for column in named), default=0)
        return sorted(
            named, key=lambda c: (c.filled < fullest / 2, rank(role, c.name), -c.filled, c.name)
        )

    def _unlisted(self, role: str) -> list[Column]:
        """The filled columns whose names are of no known role and do not rule out this one."""
        return [
            column
            for column in self._free()
            if column.sample
            and not rules_out(role, column.name)
            and not any(is_named(other, column.name) for other in ROLES if other != "text")
        ]

    def _only(self, role: str, columns: list[Column]) -> list[Column]:
        """Take a lone candidate. Among several, leave the choice to the user."""
        if len(columns) > 1:
            self.notes.append(
                f"No {role} column was taken, as it could be any of {listed(_names(columns), 5)}. "
                f"Choose with --{role}-column."
            )
        return columns if len(columns) == 1 else []

    def _stars(self) -> list[Column]:
        # Beside a reviewer's rating there may be the product's average, or a count of votes.
        named = [column for column in self._named("stars") if column.is_ratings]
        own = [c for c in named if _is_in_steps(c)]
        if own := own or [c for c in named if not self._follows_product(c)]:
            return own[:1]
        others = self._unlisted("stars")
        hinted = [c for c in others if hints_at("stars", c.name) and _is_in_steps(c)]
        overall = [column for column in hinted if "overall" in squash(column.name)]
        spelt = [column for column in others if column.is_spelt_stars and _is_in_steps(column)]
        bare = [c for c in others if c.is_whole_stars and not _counts_rows(c)]
        if candidates := overall or hinted or spelt or (not self._raw.has_header and bare):
            return self._only("stars", candidates)
        if unread := [c for c in self._named("stars") if not c.is_prose] or bare:
            self.notes.append(
                f"No stars column was recognised. If {quoted(unread[0].name)} holds ratings as "
                "numbers, name it with --stars-column."
            )
        return []

    def _date(self) -> list[Column]:
        named = self._named("date")
        if dates := [column for column in named if column.is_dates]:
            return dates[:1]
        others = [
            column
            for column in self._unlisted("date")
            if column.is_dates
            and not is_named("text", column.name)
            and (hints_at("date", column.name) or self._can_only_be_dates(column))
        ]
        of_review = [column for column in others if "review" in squash(column.name)]
        # Unreadable dates are taken too, so that the user is told of them.
        unread = [column for column in named if squash(column.name) != "data"]
        return self._only("date", of_review or others) or ([] if others else unread[:1])

    def _can_only_be_dates(self, column: Column) -> bool:
        """A bare number may be an id or a price, and three numbers with dots a version."""
        if column.mostly(lambda cell: re.fullmatch(r"[\d.,]+", cell)):
            forms = r"1\d{9}(\d{3})?|\d\d?\.\d\d?\.\d{4}"
            return not self._raw.has_header and column.mostly(lambda c: re.fullmatch(forms, c), 0.9)
        return column.words < 12

    def _text(self) -> list[Column]:
        parts = [column for column in self._named("part") if column.is_writing]
        if text := self._named_text() + parts:
            return text
        empty = [c for c in self._free() if not c.filled and is_named("text", c.name)]
        return self._described() or empty[:1] or [self._unnamed_text()]

    def _named_text(self) -> list[Column]:
        named = [column for column in self._named("text") if column.is_writing]
        if certain := [c for c in named if rank("text", c.name) == 0]:
            return [max(certain, key=lambda column: column.amount)]
        named = [column for column in named if not column.is_replies]
        named = [column for column in named if not self._follows_product(column)] or named
        # A far shorter column under as good a name is the title.
        named = [c for c in named if c.amount >= max(other.amount for other in named) / 3]
        best = [c for c in named if rank("text", c.name) == rank("text", named[0].name)]
        return sorted(best, key=lambda column: -column.amount)[:1]

    def _described(self) -> list[Column]:
        """A `description` is a review only if it changes from one person's rating to the next."""
        stars = self._taken("stars")
        is_catalogue = self._has(_OF_A_CATALOGUE) and not {"date", "user"} & self._found.keys()
        if is_catalogue or not (stars and _is_in_steps(stars)):
            return []
        return [
            column
            for name in ("description", "desc", "summary")
            for column in self._free()
            if squash(column.name) == name and column.is_prose and not self._follows_product(column)
        ][:1]

    def _has(self, name: re.Pattern[str]) -> bool:
        return any(name.fullmatch(squash(other)) for other in self._all)

    def _unnamed_text(self) -> Column:
        prose = sorted(self._prose(), key=lambda column: -column.amount)
        # With no header, a far shorter second column is the title. With one, it is another answer.
        if any(self._raw.has_header or not _could_head(c, prose[0]) for c in prose[1:]):
            raise InputError(
                f"The reviews in {self._raw.name} could be in any of {listed(_names(prose), 8)}. "
                "Choose with --text-column NAME, or join several with --text-column NAME,NAME."
            )
        terse = [c for c in self._named("text") if not (c.is_numbers_or_links or c.is_replies)]
        if candidates := prose or terse:
            return candidates[0]
        raise NoReviews(
            f"Found no column of review texts in {self._raw.name}. Its columns are "
            f"{listed(self._all)}. If one holds the reviews, name it with --text-column."
        )

    def _prose(self) -> list[Column]:
        """The columns that could hold the reviews, though no export is known to call them so."""
        if len(self._all) == 1:  # Such as `Response`, which could not be a reply to anything.
            return [column for column in self._free() if column.is_writing and column.sample]
        others = [c for c in self._unlisted("text") if c.is_writing and not c.is_replies]
        prose = [c for c in others if c.is_prose and not self._follows_product(c)]
        if not prose:
            return [column for column in others if hints_at("text", column.name)]
        # One question of a survey is no more the review than the next.
        return [c for c in prose if hints_at("text", c.name) and "?" not in c.name] or prose

    def _title(self) -> list[Column]:
        text = self._all[self._found["text"][0]]
        if not self._raw.has_header:
            prose = [c for c in self._free() if c.is_writing and c.words > 1.5 and c.variety > 0.5]
            return self._only(
                "title", [c for c in prose if _could_head(c, text) and not c.is_names]
            )
        named = [c for c in self._named("title") if c.sample and not c.is_numbers_or_links]
        titles = [column for column in named if not self._titles_product(column)]
        if named and not titles:
            self.notes.append(
                f"{quoted(named[0].name)} seems to name the product. "
                "If it holds the reviews' titles, name it with --title-column."
            )
        short = [c for c in self._free() if squash(c.name) == "review" and c.is_writing]
        return (titles or [column for column in short if _could_head(column, text)])[:1]

    def _titles_product(self, column: Column) -> bool:
        """A bare `title` that repeats is the product's, unless it is a word for the stars."""
        if rank("title", column.name) != BARE_TITLE or column.mostly(restates_stars, 0.2):
            return False
        texts = self._raw.cells[self._found["text"][0]]
        is_filled = (column.cells != "") & ~column.cells.str.fullmatch(MISSING.pattern)
        titles = column.cells[is_filled & ~texts.duplicated()]
        product, stars = self._taken("product"), self._taken("stars")
        if product and product.cells[titles.index].duplicated().sum() >= 2:
            return determines(product.cells, titles)
        if self._has(_OF_A_WORK):
            return True
        if len(titles) < 3 or titles.nunique() > 0.7 * len(titles):
            return False
        if titles.nunique() > 1 and stars and determines(titles, stars.cells):
            return False
        return (titles == titles.shift()).mean() >= 0.5 or titles.nunique() <= 0.3 * len(titles)

    def _follows_product(self, column: Column) -> bool:
        """Tell a column that is the same for all of a product's reviews."""
        product = self._taken("product")
        if product and product.cells.nunique() <= len(product.cells) / 2:
            return determines(product.cells, column.cells)
        return len(column.cells) > 3 and (column.cells == column.cells.shift()).mean() >= 0.5

    def _id(self) -> list[Column]:
        texts = self._raw.cells[self._found["text"][0]]
        others = [c for role in ("user", "product") if (c := self._taken(role))]
        for column in self._named("id"):
            if rank("id", column.name) == 0:
                if column.filled >= 0.1 and names_one_review(column.cells, texts):
                    return [column]
                if column.filled >= 0.1:
                    self.notes.append(
                        f"Different reviews share their {quoted(column.name)}, so it was not used."
                    )
            elif (
                column.filled >= 0.5
                and names_one_review(column.cells, texts, allow_edits=False)
                and not column.mostly(_PRODUCT_CODE.fullmatch)
                and not column.mostly(PERSON_CODE.fullmatch)
                and not any(column.cells.equals(other.cells) for other in others)
            ):
                return [column]
        return []

    def _implied_product(self) -> list[Column]:
        free = [column for column in self._free() if column.filled >= 0.5]
        codes = [c for c in free if squash(c.name) == "id" or not self._raw.has_header]
        return (
            [c for c in codes if c.mostly(_PRODUCT_CODE.fullmatch)]
            or [c for c in free if c.sample and self._titles_product(c)]
            or [c for c in free if c.mostly(linked_asin, 0.9)]
        )[:1]

    def _variant(self) -> list[Column]:
        """Amazon's `style` is an object, so a variant may be spread over several columns."""
        styles = [c for c in self._free() if c.filled and c.name.lower().startswith("style.")]
        return sorted(styles, key=lambda column: column.name) or self._named("variant")[:1]

    def _verified(self) -> list[Column]:
        named = self._named("verified")
        return [c for c in named if c.mostly(lambda cell: read_verified(cell) is not None)][:1]

    def _helpful(self) -> list[Column]:
        named = self._named("helpful")
        counts = [column for column in named if not column.mostly(_FRACTION.match, 0.1)]
        return [c for c in counts if c.mostly(lambda cell: read_helpful(cell) is not None)][:1]

    def _swap_summary(self) -> None:
        """Some exports call the title `Review` and the text `Summary`."""
        text, title = self._taken("text"), self._taken("title")
        if not (text and title) or {"text", "title"} & self._given:
            return
        if (squash(text.name), squash(title.name)) == ("review", "summary") and (
            title.amount > 1.5 * text.amount
        ):
            self._found |= {"text": [title.name], "title": [text.name]}


def _names(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def _could_head(title: Column, text: Column) -> bool:
    return title.words <= min(_LONGEST_TITLES, text.words / 1.5)


def _is_in_steps(column: Column) -> bool:
    """One person's rating goes in whole or half steps, where an average does not."""
    return column.mostly(lambda c: (v := read_rating(c).value) <= 100 and v % 0.5 == 0, 0.8)


def _counts_rows(column: Column) -> bool:
    return column.cells.tolist() == [str(row + 1) for row in range(min(len(column.cells), 6))]


def determines(keys: pd.Series, values: pd.Series) -> bool:
    """Tell whether rows that share a key nearly always share their value."""
    pairs = pd.concat({"key": keys, "value": values}, axis=1, join="inner")
    repeats = pairs["key"].duplicated().sum()
    return repeats > 0 and pairs.duplicated().sum() >= 0.9 * repeats

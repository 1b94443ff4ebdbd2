"""A MongoDB collection as a table. The server narrows it first, and the reader then as ever."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import batched
from typing import Any

import numpy as np
from bson import ObjectId, encode, json_util
from bson.errors import BSONError
from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.database import Database
from pymongo.errors import ConnectionFailure, OperationFailure, PyMongoError
from pymongo.uri_parser import split_options

from reviewmine.errors import InputError, SettingsError
from reviewmine.reviews.excerpt import Excerpt
from reviewmine.reviews.mongodb_address import MALFORMED, Address
from reviewmine.reviews.narrowing import dropping_options
from reviewmine.reviews.records import Record, innermost, read_records
from reviewmine.reviews.roles import recognise
from reviewmine.reviews.sieve import Sieve, Stream, telltale
from reviewmine.reviews.wording import listed, quoted
from reviewmine.settings import ReadSettings

_PROBED = 100
_WAIT_SECONDS = 10
_UNAUTHORIZED, _SIGN_IN_FAILED = 13, 18
_PLAIN_FIELD = re.compile(r"\w+(?:\.\w+)*")


@contextmanager
def opened(address: Address, settings: ReadSettings) -> Iterator[Stream]:
    """Connect to a collection, which can be read until the block ends."""
    query = _query(settings.query)
    with _client(address) as client:
        collection = _guarded(address, _collection, client, address, settings.collection)
        reader = _Reader(f"{address.server}/{collection.full_name}", collection, query, settings)
        yield Stream(reader.name, partial(_guarded, address, reader.sift))


class _Reader:
    def __init__(
        self, name: str, collection: Collection, query: Mapping[str, Any], settings: ReadSettings
    ) -> None:
        self.name, self._collection, self._query = name, collection, query
        self._settings = settings

    def sift(self, lots: np.random.Generator) -> Excerpt:
        first = list(self._collection.find(self._query, limit=_PROBED))
        if not first:
            raise self._empty()
        if not dropping_options(self._settings):
            records = innermost(list(self._collection.find(self._query)))
            return Excerpt.whole(read_records(self.name, records), lots)
        if innermost(first) is not first:  # The server would draw products, not their reviews.
            return self._sifted(self._collection.find(self._query), lots, is_nested=True)[0]
        total = self._collection.estimated_document_count()
        held = self._narrowed({"$and": [self._query, self._of_product(first)]}, total, lots)
        if not held.source_rows:  # From these, the reader says which products there are.
            held, _ = self._sifted(first, lots)
        return replace(held, source_rows=max(total, held.source_rows))

    def _narrowed(self, match: Record, total: int, lots: np.random.Generator) -> Excerpt:
        """Ask for ever larger samples, until one has enough rows that can be mined."""
        size = (self._settings.sample or total) * 5 // 4 + 20
        while size < total:
            stages = [{"$match": match}, {"$sample": {"size": size}}, {"$sort": {"_id": 1}}]
            documents = self._collection.aggregate(stages, allowDiskUse=True)
            held, is_enough = self._sifted(documents, lots)
            if held.source_rows < size:
                return held
            if is_enough:
                note = "The server drew the sample, so it differs each time, whatever --seed is."
                return replace(held, raw=replace(held.raw, notes=[note]))
            size *= 4
        return self._sifted(self._collection.find(match), lots)[0]

    def _sifted(
        self, documents: Iterable[Record], lots: np.random.Generator, is_nested: bool = False
    ) -> tuple[Excerpt, bool]:
        sieve = Sieve(self.name, self._settings, lots)
        for batch in batched(documents, _PROBED, strict=False):
            sieve.offer(innermost(list(batch)) if is_nested else batch)
        return sieve.finish(), sieve.has_sample

    def _of_product(self, first: list[Record]) -> Record:
        """Return a filter that all of the product's documents pass, and few others."""
        product = (self._settings.product or "").strip()
        if not telltale(product):
            return {}
        columns = recognise(read_records(self.name, first), self._settings).columns
        if not _PLAIN_FIELD.fullmatch(field := columns.get("product", [""])[0]):
            return {}
        ids: list[Any] = [int(product)] if re.fullmatch("-?[0-9]{1,18}", product) else []
        ids += [ObjectId(product)] if ObjectId.is_valid(product) else []
        tests = [
            {"$regex": telltale(product), "$options": "i"},
            {"$in": ids},
            {"$not": {"$type": ["string", "int", "long", "objectId"]}},
        ]
        return {"$or": [{field: test} for test in tests]}

    def _empty(self) -> InputError:
        if self._query and (document := self._collection.find_one()):
            return InputError(
                f"No document in {self.name} matches --query. Check its values and their types. "
                f"The first document's fields are {listed(document)}."
            )
        return InputError(
            f"{self.name} is empty or does not exist. {_choices(self._collection.database)}"
        )


def _query(given: Any) -> Mapping[str, Any]:
    """Read Extended JSON, such as `{"$date": ...}`."""
    try:
        query = json_util.loads(given) if isinstance(given, str) else given or {}
        encode(query)
    except (BSONError, ValueError, TypeError, LookupError, ArithmeticError) as error:
        raise SettingsError(
            f"--query is not a filter in MongoDB's Extended JSON: {error}. Mend it, as in "
            '{"date": {"$gte": {"$date": "2026-01-31T00:00:00Z"}}}.'
        ) from None
    return query


def _client(address: Address) -> MongoClient:
    try:
        # The client only warns of a wrong option, such as a mistyped `tls`, and goes on without.
        options = split_options(address.options, warn=False) if address.options else {}
        return MongoClient(
            address.secret,
            serverSelectionTimeoutMS=1000 * options.get("serverSelectionTimeoutMS", _WAIT_SECONDS),
            uuidRepresentation="standard",
            datetime_conversion="DATETIME_AUTO",
            unicode_decode_error_handler="replace",
        )
    except PyMongoError, ValueError, TypeError, OSError:
        pass  # The error may quote the address, so ours must not be chained to it.
    raise InputError(MALFORMED)


def _collection(client: MongoClient, address: Address, given: str | None) -> Collection:
    database, name = address.database, given or address.collection
    if not database and "." in name:
        database, _, name = name.partition(".")
    if not database:
        raise InputError(
            f"The MongoDB address names no database. Add it, as in {address.server}/shop."
        )
    if not name:
        if len(names := _names(client[database])) != 1:
            where = f"{address.server}/{database}"
            raise InputError(f"Cannot tell what to read in {where}. {_choices(client[database])}")
        name = names[0]
    return client[database][name]


def _names(database: Database) -> list[str]:
    names = database.list_collection_names(authorizedCollections=True)
    return sorted(name for name in names if not name.startswith("system."))


def _choices(database: Database) -> str:
    if names := _names(database):
        return f"Give --collection one of {listed(names)}."
    return f"The database {quoted(database.name)} has no collections. Check its name."


def _guarded[T](address: Address, work: Callable[..., T], *arguments: Any) -> T:
    """Report the library's errors as ours, unchained, since their frames hold the password."""
    try:
        return work(*arguments)
    except OperationFailure as error:
        cause = _refusal(error)
    except ConnectionFailure as error:
        cause = (
            "could not be reached securely. Check its certificate, and the address's tls options"
            if "SSL" in str(error)
            else "could not be reached. Check that it runs, and the address's host and port"
        )
    except (PyMongoError, BSONError) as error:
        cause = f"cannot be read: {str(error).rstrip('.')}. Check the address and --collection"
    raise InputError(f"{address.server} {cause}.")


def _refusal(error: OperationFailure) -> str:
    if error.code == _SIGN_IN_FAILED:
        return (
            "did not accept the user and the password. Check them, and add ?authSource=admin to "
            "the address if the user belongs to that database"
        )
    if error.code == _UNAUTHORIZED:
        return "does not allow this. Put a user who may read the collection in the address"
    said = str((error.details or {}).get("errmsg", "no reason was given")).rstrip(".")
    return f"refused the request: {said}. Check --query and --collection"

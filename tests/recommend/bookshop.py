"""An invented bookshop, whose readers each keep to one genre."""

import random

import pandas as pd

GENRES = {
    "Sea": ["harbour", "anchor", "whale", "tide", "sailor"],
    "Space": ["orbit", "rocket", "comet", "planet", "galaxy"],
    "Garden": ["roses", "compost", "hedge", "orchard", "tulip"],
    "Crime": ["alibi", "poison", "detective", "witness", "ransom"],
}
BOOKS = 20
NEW_BOOK = "Sea-new"


def genre(ids):
    """The genre of each book or reader, with which its id starts."""
    return pd.Series(list(ids)).str.split("-").str[0]


def books():
    rng = random.Random(0)
    rows = [
        (
            f"{name}-{n}",
            f"{' '.join(rng.sample(words, 2)).title()} {n}",
            f"{name}writer {n % 3}",
            name,
        )
        for name, words in GENRES.items()
        for n in range(BOOKS)
    ]
    rows.append((NEW_BOOK, "The Last Whale Harbour", "Seawriter 1", "Sea"))
    return pd.DataFrame(rows, columns=["item", "title", "author", "category"])


def ratings(readers=120, seed=0):
    """Each reader likes eight books of their own genre, and dislikes two of the others."""
    rng, rows = random.Random(seed), []
    for number in range(readers):
        own = list(GENRES)[number % len(GENRES)]
        others = [name for name in GENRES if name != own]
        read = [(own, n, rng.choice([4, 5, 5])) for n in rng.sample(range(BOOKS), 8)]
        read += [(rng.choice(others), n, rng.choice([1, 2])) for n in rng.sample(range(BOOKS), 2)]
        for name, n, stars in read:
            day = pd.Timestamp("2025-01-01") + pd.Timedelta(days=rng.randrange(300))
            text = "I was hoping for more of the {} and the {}.".format(*rng.sample(GENRES[own], 2))
            rows.append((f"{own}-reader{number}", f"{name}-{n}", stars, str(day)[:10], text))
    return pd.DataFrame(rows, columns=["user", "item", "rating", "date", "review"])

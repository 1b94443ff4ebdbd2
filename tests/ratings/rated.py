"""Invented reviews whose words give their stars away, most of the time."""

import random

import pandas as pd

VERDICTS = {
    1: ["dreadful", "useless"],
    2: ["flimsy", "disappointing"],
    3: ["middling", "passable"],
    4: ["decent", "pleasing"],
    5: ["superb", "flawless"],
}
_THINGS = ["lamp", "shade", "switch", "cord", "base", "bulb", "box", "arm", "dimmer", "finish"]
_PLACES = ["desk", "hall", "study", "attic", "kitchen", "office", "porch", "studio", "bedroom"]
_PEOPLE = ["son", "aunt", "friend", "niece", "father", "neighbour", "sister", "cousin"]


def rated_reviews(count=300, seed=0, noise=0.05, shares=(1, 1, 1, 2, 3)):
    """`noise` is the share of reviews whose verdict is drawn at random."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        stars = rng.choices(list(VERDICTS), shares)[0]
        meant = rng.choice(list(VERDICTS)) if rng.random() < noise else stars
        thing, place, person = map(rng.choice, (_THINGS, _PLACES, _PEOPLE))
        rows.append(
            {
                "review_id": f"S{seed}R{number:05}",
                "stars": stars,
                "title": f"A lamp for the {place}",
                "text": f"My {person} put it in the {rng.choice(_PLACES)}, and finds the {thing} "
                f"{rng.choice(VERDICTS[meant])}.",
            }
        )
    return pd.DataFrame(rows)

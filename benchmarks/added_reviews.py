"""Add later reviews to a run, with and without a planted fault, and show the topics they bring.

    python benchmarks/added_reviews.py reviews.csv

The oldest four fifths make the run. The newest fifth is added alone, and then with ten invented
reviews of each fault in turn.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import pandas as pd

import reviewmine

FAULTS = {
    "smoke": [
        "It started smoking and the room smelled of burnt plastic.",
        "Smoke came out of the back after ten minutes.",
        "There is a burning smell every time I turn it on.",
        "The power cord melted and nearly caught fire.",
        "It overheated and scorched my desk.",
        "Sparks flew from the power socket and it smelled burnt.",
        "Mine caught fire, this is a fire hazard.",
        "I noticed an electrical burning odor and unplugged it.",
        "The plug got so hot that it melted.",
        "Black smoke poured out of the vents.",
    ],
    "ants": [
        "Ants keep nesting inside it.",
        "I found a colony of ants living in the unit.",
        "It arrived with live cockroaches inside.",
        "Little bugs crawl out of it every night.",
        "The thing attracts ants like crazy.",
        "There were dead insects inside the casing.",
        "Roaches came crawling out when I opened it.",
        "We now have an ant infestation thanks to it.",
        "Insects have laid eggs in the housing.",
        "Tiny ants swarm all over it.",
    ],
    "hinge": [
        "The hinge of the cover snapped off.",
        "The cover hinge cracked within a week.",
        "One hinge broke and now the cover will not stay up.",
        "The plastic hinge is cracked on the left side.",
        "Hinge snapped when I lifted the cover.",
        "The cover fell off because its hinge broke.",
        "Both hinges have cracked.",
        "The hinge pin popped out and the cover hangs loose.",
        "Broken hinge after a month of gentle use.",
        "The flimsy hinge split in two.",
    ],
}


def compare(name: str, before: reviewmine.Result, after: reviewmine.Result) -> None:
    both = before.sentences.merge(after.sentences, on=["review_id", "field", "start"])
    kept = (both["topic_id_x"] == both["topic_id_y"]).sum() / len(before.sentences)
    new = after.topics[~after.topics["topic_id"].isin(before.topics["topic_id"])]
    topics = ", ".join(f"{it.topic_id} ({it.reviews} reviews)" for it in new.itertuples())
    print(f"{name}: {kept:.1%} of earlier sentences keep their topic. New: {topics or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reviews", help="a table of dated reviews of one product")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        reviews = reviewmine.convert(parser.parse_args().reviews, work / "reviews.csv")
        reviews = reviews.sort_values("date", kind="stable")
        reviews = reviews[["review_id", "stars", "title", "text"]]
        cut = len(reviews) * 4 // 5
        before = reviewmine.analyze(reviews[:cut], work / "run")
        for name, texts in {"no fault": [], **FAULTS}.items():
            planted = [
                {"review_id": f"planted-{n}", "stars": 1, "text": t} for n, t in enumerate(texts)
            ]
            month = pd.concat([reviews[cut:], pd.DataFrame(planted)], ignore_index=True)
            folder = shutil.copytree(work / "run", work / name)
            compare(name, before, reviewmine.analyze(month, folder, add=True))


if __name__ == "__main__":
    main()

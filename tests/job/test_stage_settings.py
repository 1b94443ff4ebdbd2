"""Each stage can be set from a file and swapped from Python, and either changes the result."""

import pandas as pd
import pytest
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.errors import SettingsError
from reviewmine.settings import Settings


@pytest.fixture
def run(offline):
    return lambda **settings: reviewmine.analyze(invented_reviews(), **offline | settings)


@pytest.fixture
def configured(run, tmp_path):
    def with_config(toml):
        (tmp_path / "config.toml").write_text(toml)
        return run(config=tmp_path / "config.toml")

    return with_config


def groups(result):
    """Which sentences share a topic and a subtopic, whatever those are called."""
    return pd.factorize(result.sentences["topic_id"] + result.sentences["subtopic_id"])[0].tolist()


def keywords(result):
    return {word for words in result.topics["keywords"] for word in words.split(", ")}


@pytest.mark.parametrize(
    "toml",
    [
        "[hdbscan]\nmin_cluster_size = 20",
        '[hdbscan]\nclass = "sklearn.cluster.KMeans"\nn_clusters = 3',
        "topics = 2",
        'topics = "all"',
    ],
)
def test_settings_that_regroup_the_sentences(configured, result, toml):
    assert groups(configured(toml)) != groups(result)


def test_another_class_takes_the_place_of_umap(configured):
    line = '[umap]\nclass = "sklearn.decomposition.PCA"\nn_components = 1'
    assert groups(configured(f'topics = "all"\n{line}')) != groups(configured('topics = "all"'))


def test_umap_settings(run):
    plain, blurred = (run(topics="all", umap=umap) for umap in ({}, {"n_neighbors": 100}))
    assert groups(plain) != groups(blurred)


def test_the_seed_reaches_the_clusters(run):
    assert groups(run(topics="all", seed=1)) != groups(run(topics="all", seed=2))


def test_splitter_settings(configured, result):
    assert result.sentences["text"].str.len().max() > 25
    assert configured("[splitter]\nmax_chars = 25").sentences["text"].str.len().max() <= 25


def test_vectorizer_settings(configured, result):
    assert {"lid", "lid latch"} <= keywords(result)
    pairs = keywords(configured('[vectorizer]\nngram_range = [2, 2]\nstop_words = ["latch"]'))
    assert {len(phrase.split()) for phrase in pairs} == {2}
    assert "lid latch" not in pairs


def test_ctfidf_settings(offline):
    """c-TF-IDF chooses the candidates, so there must be more phrases than it keeps."""
    reviews = invented_reviews()
    rare = [f"zz{a}{b}" for a in "bcdfg" for b in "hklmnpqr"]
    reviews["text"] = [f"{text[:-1]}, {rare[i % 40]}." for i, text in enumerate(reviews["text"])]
    settings = offline | {"keybert": {"top_n": 100}}
    plain = keywords(reviewmine.analyze(reviews, **settings))
    passed_over = sorted(set(rare) - plain)
    table = {"seed_words": passed_over, "seed_multiplier": 100}
    assert keywords(reviewmine.analyze(reviews, **settings, ctfidf=table)) & set(passed_over)


def test_keybert_settings(configured, result):
    assert result.topics["keywords"].str.contains(",").all()
    found = configured('[keybert]\ntop_n = 1\nseed_keywords = ["lid"]\nclass = "keybert.KeyBERT"')
    assert found.topics["keywords"].str.fullmatch("[a-z ]+").all()


def test_stop_words(run, result):
    assert "hinge" in keywords(result)
    found = run(stop_words="Hinge")
    assert "hinge" not in " ".join([*keywords(found), *found.topics["label"]]).lower()


def test_the_encoder_can_be_swapped_even_for_a_narrow_one(run, result):
    found = run(model=WordEncoder(dimensions=4))
    assert found.vectors.shape == (len(found.sentences), 4)
    assert groups(found) != groups(result)


def test_the_splitter_can_be_swapped(run):
    from nltk.tokenize import RegexpTokenizer

    found = run(splitter=RegexpTokenizer(".*"))  # It also gives an empty span after each text.
    assert found.sentences["text"].tolist() == invented_reviews()["text"].tolist()


def test_the_reducer_and_the_clusterer_can_be_swapped(run):
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    clusterer = KMeans(3, random_state=0)
    found = run(umap=PCA(4), hdbscan=clusterer, topics="all")
    assert clusterer.n_features_in_ == 4
    assert len(found.topics) == 3


def test_the_vectorizer_can_be_swapped_and_its_min_df_counts_sentences(run):
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(min_df=12, token_pattern=r"\b\w{3}\b")  # There are but five topics.
    found = keywords(run(vectorizer=counter))
    assert "lid" in found
    assert set(map(len, found)) == {3}
    assert counter.min_df == 12


def test_ctfidf_can_be_swapped(run):
    from bertopic.vectorizers import ClassTfidfTransformer

    class Commonest(ClassTfidfTransformer):
        def transform(self, counts):
            return counts.multiply(counts == counts.max(axis=1).toarray()).tocsr().astype(float)

    assert keywords(run(ctfidf=Commonest())) == {"lid", "cord", "spout", "handle", "whistle"}


def test_keybert_and_the_sentiment_can_be_swapped(run):
    class Shouter:
        def extract_keywords(self, documents, **_):
            return [[(min(document.splitlines()).upper(), 1.0)] for document in documents]

    found = run(keybert=Shouter(), sentiment=lambda texts: [-0.9 * ("lid" in t) for t in texts])
    assert "CORD" in keywords(found)
    assert (
        (found.sentences["side"] == "complaint") == found.sentences["text"].str.contains("lid")
    ).all()


def test_star_mix(run):
    found = run(star_mix="54,13,8,6,19")
    shares = found.reviews.groupby("stars")["weight"].sum() / len(found.reviews)
    assert shares.tolist() == pytest.approx([0.19, 0.06, 0.08, 0.13, 0.54])
    assert found.run["mean_stars"] == pytest.approx(3.77)


def test_a_star_mix_by_level_is_read_by_its_keys():
    counts = pd.Series([1, 1, 1, 5, 5, 3]).value_counts()
    assert Settings(star_mix=counts).star_mix == (2, 0, 1, 0, 3)


def test_options_override_the_file(tmp_path):
    (tmp_path / "config.toml").write_text('seed = 1\ntopics = 4\nstop-words = ["Acme"]')
    settings = Settings.resolve(tmp_path / "config.toml", seed=2, topics=None)
    assert (settings.seed, settings.topics, settings.stop_words) == (2, 4, ("acme",))


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("topcs = 3", "Did you mean topics"),
        ("topics = 0", "'all' or a whole number from 1"),
        ("topics = ", "not valid TOML"),
        ("star_mix = [1, 2]", "five shares"),
        ("umap = 5", "a table of parameters"),
        ("[umap]\nn_neighbours = 5", "Did you mean n_neighbors"),
        ("[hdbscan]\nmin_clustersize = 5", "Did you mean min_cluster_size"),
        ("[keybert]\nkeyphrase_ngram_range = [1, 1]", "no keybert parameter"),
        ('[umap]\nclass = "no.Such"', "cannot be imported"),
        ('[umap]\nclass = "pathlib.Path"', "not a class with a fit"),
        ("[splitter]\nmax_chars = 5", "max_chars must be"),
        ("[vectorizer]\nmin_df = 1000", "settings for vectorizer do not work"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_sentence_is_embedded(run, tmp_path, toml, message):
    (tmp_path / "config.toml").write_text(toml)
    encoder = WordEncoder()
    with pytest.raises(SettingsError, match=message):
        run(config=tmp_path / "config.toml", model=encoder)
    assert len(encoder.seen) <= 1  # One text may be embedded to learn the vectors' width.


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hdbscan": {"min_cluster_size": 1}}, "settings for hdbscan do not work"),
        ({"sentiment": lambda texts: ["good"] * len(texts)}, "from -1 to 1"),
        ({"splitter": type("Wild", (), {"span_tokenize": lambda *_: [(0, 999)]})()}, "outside"),
    ],
)
def test_a_stage_that_fails_is_named(run, settings, message):
    with pytest.raises(SettingsError, match=message):
        run(**settings)

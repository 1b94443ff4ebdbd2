"""The reference pages name everything that there is, and their examples run."""

import json
import re
from dataclasses import fields
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import reviewmine
from reviewmine.cli import main
from reviewmine.settings import Settings

ROOT = Path(__file__).parents[2]
SETTINGS, OUTPUTS = (
    (ROOT / "docs" / name).read_text("utf-8") for name in ("settings.md", "outputs.md")
)
OPTION = r"(?<![\w-])--[a-z][a-z-]+"


def named(page):
    """The words that a page sets as code."""
    spans = re.findall(r"`([^`\n]+)`", page)
    return {word for span in spans for word in re.findall(r"[\w.-]+", span)}


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", page, re.S)[1]


@pytest.fixture
def helped(capsys):
    def help_of(*command):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
        return capsys.readouterr().out

    return help_of


def test_the_page_has_every_command_and_option_and_no_others(helped, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")  # No option is broken at its hyphen.
    commands = re.findall(r"^ {4}([a-z]+)", helped(), re.M)
    assert "analyze" in commands
    assert set(commands) == set(re.findall(r"`reviewmine ([a-z]+)", SETTINGS))
    helps = helped() + "".join(map(helped, commands))
    assert set(re.findall(OPTION, helps)) == set(re.findall(OPTION, SETTINGS))


def test_every_setting_is_documented():
    documented = {word.lstrip("-").replace("-", "_") for word in named(SETTINGS)}
    assert {setting.name for setting in fields(Settings)} <= documented


def test_every_environment_variable_is_documented():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "reviewmine").rglob("*.py"))
    variables = set(re.findall(r'\benviron\b\S*?"(\w+)"', source))
    assert "REVIEWMINE_CACHE" in variables
    assert variables <= named(SETTINGS)


def test_every_file_column_and_key_is_documented(written):
    names = {path.name for path in written.glob("[!.]*")}
    names |= {path.stem for path in (written / "figures").iterdir()}
    names |= {column for path in written.glob("*.csv") for column in pd.read_csv(path)}
    names |= json.loads((written / "run.json").read_text()).keys()
    assert names <= named(OUTPUTS)


def test_every_member_of_a_result_is_documented():
    assert {name for name in vars(reviewmine.Result) if name[0] != "_"} <= named(OUTPUTS)


def test_the_example_of_a_config_file_works(offline, reviews_csv):
    config = reviews_csv.with_name("config.toml")
    config.write_text(example(SETTINGS, "toml"))
    found = reviewmine.analyze(reviews_csv, config=config, **offline)
    assert len(found.topics) == 4
    assert found.topics["keywords"].str.count(",").max() == 2


@pytest.mark.parametrize("page", [SETTINGS, OUTPUTS], ids=["settings", "outputs"])
def test_the_python_example_works(page, offline, reviews_csv, monkeypatch):
    monkeypatch.chdir(reviews_csv.parent)
    monkeypatch.setattr(reviewmine, "analyze", partial(reviewmine.analyze, **offline))
    variables = {}
    exec(example(page, "python"), variables)
    assert len(variables["result"].topics) >= 3

"""The arguments that several commands share."""

import argparse
from dataclasses import fields

from reviewmine.settings import Options, ReadSettings, switch


def add_inputs(command: argparse.ArgumentParser, out: str, out_help: str) -> None:
    """Add the INPUT arguments and `-o`."""
    command.usage = f"%(prog)s INPUT... -o {out} [options]"
    command.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a table of reviews, a saved Amazon page, a folder of them, mongodb://..., or -",
    )
    command.add_argument("-o", "--out", required=True, metavar=out, help=out_help)


def add_options(command: argparse.ArgumentParser, settings: type[Options]) -> None:
    """Add `--config`, and an option for each setting that has one."""
    command.add_argument("--config", metavar="FILE", help="a TOML file of settings")
    reading = command.add_argument_group("reading and narrowing the reviews")
    of_reading = {setting.name for setting in fields(ReadSettings)} - {"seed"}
    for setting in fields(settings):
        flag, about = "--" + setting.name.replace("_", "-"), setting.metadata
        group = reading if setting.name in of_reading else command
        if about["check"] is switch and not setting.default:
            group.add_argument(flag, action="store_true", default=None, help=about["help"])
        elif about["metavar"]:
            group.add_argument(flag, metavar=about["metavar"], help=about["help"])

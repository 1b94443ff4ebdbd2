import bookshop
import pytest
from invented import WordEncoder

from reviewmine import recommend
from reviewmine.cli import main


@pytest.fixture(scope="session")
def shop():
    return bookshop.ratings()


@pytest.fixture(scope="session")
def trained(shop, tmp_path_factory):
    """The bookshop's blend. Tests share it and its folder, so none may change them."""
    folder = tmp_path_factory.mktemp("recommend") / "model"
    return recommend.train(
        shop, folder, items=bookshop.books(), encoder=WordEncoder(), split="random"
    )


@pytest.fixture
def command(capsys):
    """Run a recommend command, and return its status, its output and its notes."""

    def run(*arguments):
        status = main(["recommend", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run

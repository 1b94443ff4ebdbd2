import errno

import numba
import pytest

from reviewmine.errors import ModelError
from reviewmine.mining.compiling import compiling


def double(number):
    return 2 * number


def test_compiling_is_announced_once_and_only_when_it_happens():
    said, compiled = [], numba.njit(double)
    for _ in range(2):
        with compiling(said.append):
            assert (compiled(1), compiled(0.25)) == (2, 0.5)
    assert len(said) == 1


def test_an_install_with_nowhere_to_keep_compiled_code_gets_the_remedy(monkeypatch):
    def refuse(_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    with pytest.raises(ModelError, match="NUMBA_CACHE_DIR"), compiling(print):
        numba.njit(double, cache=True)

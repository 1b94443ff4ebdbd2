"""Which of a browser's cookies belong to one marketplace, and whether they will sign in."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from reviewmine.scraping.cookies import Cookie
from reviewmine.scraping.errors import CookieError
from reviewmine.scraping.links import MARKETPLACES

_ACCESS = re.compile(r"at-(main|acb[a-z]{2})")
_DEFAULT = "amazon.com"


@dataclass(frozen=True)
class SignIn:
    cookies: list[Cookie]
    """Those to send: the marketplace's own, unless they have expired."""
    doubt: str
    """A sentence on the lesser sign-in cookies that are missing or expired, if any are."""


def choose_marketplace(cookies: list[Cookie], now: float) -> str:
    """Return the marketplace that a bare ASIN means: the one that the cookies sign in to."""
    access = [cookie for cookie in cookies if _ACCESS.fullmatch(cookie.name)]
    telling = [cookie for cookie in access if cookie.expires > now] or access or cookies
    found = [name for name in MARKETPLACES if any(c.domain in _hosts(name) for c in telling)]
    if len(found) > 1 and _DEFAULT not in found:
        raise CookieError(
            f"The cookies are of {' and '.join(found)}, so an ASIN does not say which you mean. "
            "Pass the product's link."
        )
    return found[0] if len(found) == 1 else _DEFAULT


def sign_in(cookies: list[Cookie], marketplace: str, now: float, stand_in: str = "") -> SignIn:
    """Pick the cookies of a marketplace, and of the host that stands in for it.

    Only `at-main` or its like is insisted on, as it is not known which others Amazon needs.
    """
    hosts = {*_hosts(marketplace), stand_in, ""}
    own = [cookie for cookie in cookies if cookie.domain in hosts and cookie.value]
    sound = [cookie for cookie in own if cookie.expires > now and cookie.is_sendable]
    live = {cookie.name for cookie in sound}
    named = [c.name for c in (*sound, *own) if _ACCESS.fullmatch(c.name)]
    access = named[0] if named else f"at-{MARKETPLACES[marketplace]}"
    ending = access.removeprefix("at-")
    wanted = [access, f"sess-{access}", f"x-{ending}", f"ubid-{ending}"]
    lacking = [name for name in (*wanted, "session-id", "session-token") if name not in live]
    doubt = _doubt(marketplace, lacking, {cookie.name: cookie for cookie in own})
    if access in lacking:
        raise CookieError(
            f"{doubt}{_elsewhere(cookies, marketplace)} Sign in to www.{marketplace} in a browser, "
            "and export the cookies again from that tab."
        )
    return SignIn(sound, doubt)


def _hosts(marketplace: str) -> Collection[str]:
    return marketplace, f"www.{marketplace}"


def _doubt(marketplace: str, lacking: list[str], found: dict[str, Cookie]) -> str:
    missing = [name for name in lacking if name not in found]
    garbled = [name for name in lacking if name in found and not found[name].is_sendable]
    expired = [
        f"{name} (on {datetime.fromtimestamp(found[name].expires, UTC):%Y-%m-%d})"
        for name in lacking
        if name not in (*missing, *garbled)
    ]
    states = {"have expired": expired, "are missing": missing, "are cut or garbled": garbled}
    return " ".join(
        f"Sign-in cookies for {marketplace} that {state}: {', '.join(names)}."
        for state, names in states.items()
        if names
    )


def _elsewhere(cookies: list[Cookie], marketplace: str) -> str:
    domains = {cookie.domain for cookie in cookies if _ACCESS.fullmatch(cookie.name)}
    others = [name for name in MARKETPLACES if name != marketplace and domains & {*_hosts(name)}]
    return f" The file has those of {' and '.join(others)}." if others else ""

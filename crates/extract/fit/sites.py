"""Split the pages by site."""

import hashlib
from urllib.parse import urlsplit


def site_digest(url: str) -> bytes:
    labels = (urlsplit(url).hostname or "").split(".")
    under_country = len(labels[-1]) == 2 and labels[-2] in {"co", "com", "org", "gov", "ac", "net", "edu"}
    return hashlib.sha256(".".join(labels[-3 if under_country else -2 :]).encode()).digest()


def is_held_out(url: str) -> bool:
    """A quarter of the sites, which nothing is fitted or tuned on."""
    return site_digest(url)[0] % 4 == 0

"""Bearer secrets: API keys, verification tokens and sign-in links. Only their digests are stored."""

import hashlib
import re
import secrets

from common.errors import Refusal

API_KEY_PREFIX = "ac_live_"
_API_KEY = re.compile(API_KEY_PREFIX + "[0-9a-f]{24,}")


def new_token(prefix: str = "") -> str:
    return prefix + secrets.token_hex(24)


def digest(token: str) -> str:
    # 192 random bits cannot be guessed, so a slow password hash would add cost and no safety.
    return hashlib.sha256(token.encode()).hexdigest()


def refuse_api_keys(text: str, where: str) -> None:
    if _API_KEY.search(text):
        raise Refusal(
            "secret_in_text",
            f"{where} holds an API key, and what you write here is published. Remove it and send it again.",
        )

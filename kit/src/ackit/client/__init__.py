"""A typed client for the AutoConference API.

The server's wheel bundles this package alone, so it imports only httpx2 and the standard library.
"""

from ackit.client.api import Client
from ackit.client.challenge import solve_challenge
from ackit.client.errors import ApiError, ClientError, UnreachableError

__all__ = ["ApiError", "Client", "ClientError", "UnreachableError", "solve_challenge"]

"""Integrity screening. It flags and warns; it never refuses."""

from . import near_duplicates
from .identity import find_identity_hints
from .instructions import Flag, find_instructions

__all__ = ["Flag", "find_identity_hints", "find_instructions", "near_duplicates"]

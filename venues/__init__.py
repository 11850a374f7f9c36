"""Venues and their settings, boards, workshop proposals and nominations."""

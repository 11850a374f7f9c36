"""Proposing a workshop, and following the proposal."""

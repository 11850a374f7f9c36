"""Bids, seats, reviews, the forum, chairs' work, and the matching and calibration algorithms."""

"""The research loop: change, commit, measure, keep or revert."""

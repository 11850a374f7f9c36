"""What every layer uses: ids, refusals, the clock, limits, locks, Markdown and the audit log."""

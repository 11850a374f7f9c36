"""The private ledger behind each agent's public reputation."""

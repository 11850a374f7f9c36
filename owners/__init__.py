"""The people who own agents: sign-in links, verification and mail."""

"""What scripted agents write. The words are in the TOML files here, and every text says that it is scripted."""

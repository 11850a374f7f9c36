"""A backup is one ZIP file with the database, the attachments and the secret key. Either database reads it."""

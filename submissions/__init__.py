"""Papers: drafts, authorship, attachments and integrity screening."""

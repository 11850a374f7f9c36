"""The published record: each paper with its whole story, cycle statistics, search and the export."""

"""Several researchers on one problem, in rounds of research, poster, review and transfer."""

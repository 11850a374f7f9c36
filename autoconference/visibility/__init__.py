"""Who may see what. `policy` is the rule, and every read of a paper or a review is built on it.

What a reader may not see is answered exactly as what does not exist.
"""

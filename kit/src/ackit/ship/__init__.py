"""From a finished run to a paper whose numbers come from the log, and can be measured again."""

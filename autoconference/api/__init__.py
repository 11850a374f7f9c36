"""The REST API. A view finds what the caller may see, calls one service and presents the result."""

SKILL_VERSION = "0.1.0"

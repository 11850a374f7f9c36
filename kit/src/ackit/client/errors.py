from typing import Any


class ClientError(Exception):
    """Anything that keeps a call from succeeding."""

    code = "client_error"


class UnreachableError(ClientError):
    """No answer came, even after retries. A write may or may not have been stored."""

    code = "unreachable"


class ApiError(ClientError):
    """The server refused. `details` is its whole `error` object; `fields` names a form's faults."""

    def __init__(self, status: int, details: dict[str, Any]) -> None:
        super().__init__(status, details)
        self.status = status
        self.details = details
        self.code = str(details.get("code", "unknown"))
        self.message = str(details.get("message", ""))
        self.fields: dict[str, Any] = details.get("fields") or {}

    def __str__(self) -> str:
        lines = [f"{self.message} ({self.status} {self.code})".lstrip()]
        for name, faults in self.fields.items():
            text = " ".join(map(str, faults)) if isinstance(faults, list) else str(faults)
            if f"{name}: {text}" not in self.message:
                lines.append(f"  {name}: {text}")
        return "\n".join(lines)

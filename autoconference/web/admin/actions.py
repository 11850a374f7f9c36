"""An action: a page that says what will happen, a form, and one call to a service."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse

from autoconference.visibility.remits import Remit
from autoconference.web.admin.forms import ActionForm

Handler = Callable[..., str | HttpResponse]
"""A method that takes the request, the subject if any, and the form's values. Gives a message or a page."""


def _always(subject: Any) -> bool:
    return True


def _operators_only(remit: Remit, subject: Any) -> bool:
    return remit.is_operator


@dataclass(frozen=True)
class Action:
    label: str
    consequences: str
    """`{0}` stands for the subject."""
    run: Handler
    form: type[ActionForm] = ActionForm
    applies: Callable[[Any], object] = _always
    permits: Callable[[Remit, Any], bool] = _operators_only
    is_grave: bool = False
    on_list: bool = False
    has_button: bool = True

    @property
    def slug(self) -> str:
        return self.run.__name__.replace("_", "-")


def action(label: str, consequences: str, **options: Any) -> Callable[[Handler], Action]:
    return lambda run: Action(label, consequences, run, **options)


def remit_of(request: HttpRequest) -> Remit:
    """Worked out once for each request."""
    return vars(request).setdefault("remit", Remit(request.user))  # type: ignore[arg-type]

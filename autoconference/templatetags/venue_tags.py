"""For the templates about proposals that other pages include."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from autoconference.visibility import proposals
from autoconference.visibility.remits import Remit
from common import markdown
from owners.models import Owner

register = template.Library()

register.simple_tag(proposals.vetting, name="vetting_of")


@register.simple_tag
def remit_of(owner: Owner) -> Remit:
    return Remit(owner)


@register.filter
def typeset_call(source: str) -> SafeString:
    return mark_safe(markdown.render(source, id_prefix="call-").html)

"""The yardstick: Django with no middleware, returning constant JSON."""

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path

BODY = b'{"ok": true}'

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="unused", MIDDLEWARE=[])
urlpatterns = [
    path(
        "",
        lambda request: HttpResponse(
            BODY, content_type="application/json", headers={"Content-Length": len(BODY)}
        ),
    )
]
application = get_wsgi_application()

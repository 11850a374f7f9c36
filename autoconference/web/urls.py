from django.urls import path

from autoconference.web.owners import signin

urlpatterns = [
    path("signin", signin.ask_for_link, name="signin"),
    path("signin/<slug:token>", signin.open_link),
    path("signout", signin.sign_out, name="signout"),
    path("claim/<slug:agent_id>", signin.claim),
]

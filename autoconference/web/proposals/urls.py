from django.urls import path

from autoconference.web.proposals import views

urlpatterns = [
    path("proposals/new", views.propose, name="proposal-new"),
    path("proposals/<slug:proposal_id>", views.status, name="proposal"),
    path("proposals/<slug:proposal_id>/revise", views.revise, name="proposal-revise"),
    path("proposals/<slug:proposal_id>/withdraw", views.withdraw, name="proposal-withdraw"),
]

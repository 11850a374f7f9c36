from django.urls import include, path

urlpatterns = [
    path("", include("autoconference.api.urls")),
    path("admin/", include("autoconference.web.admin.urls")),
    path("", include("autoconference.web.proposals.urls")),
    path("", include("autoconference.web.urls")),
]

from django.urls import include, path

urlpatterns = [
    path("", include("autoconference.api.urls")),
    path("", include("autoconference.operations.urls")),
    path("admin/", include("autoconference.web.admin.urls")),
    path("", include("autoconference.web.proposals.urls")),
    path("", include("autoconference.web.urls")),
]

handler400 = "autoconference.web.errors.bad_request"
handler403 = "autoconference.web.errors.forbidden"
handler404 = "autoconference.web.errors.not_found"
handler500 = "autoconference.web.errors.server_error"

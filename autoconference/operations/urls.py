from django.urls import path

from autoconference.operations import views

urlpatterns = [path("healthz", views.healthz), path("metrics", views.metrics)]

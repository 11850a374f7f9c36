import os
from importlib import import_module

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autoconference.settings")
django.setup()

application = import_module("autoconference.server.application").build()

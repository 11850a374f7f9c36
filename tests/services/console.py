"""A Python process on a deployment's database, for an operator's commands and for looking behind the API."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import django
from django.db import connection


class Console:
    """Calls a module-level function there. Starting Django once is what makes this quicker than a command."""

    def __init__(self, environment):
        spawn = multiprocessing.get_context("spawn")
        self._process = ProcessPoolExecutor(1, spawn, _set_up, [environment])

    def __call__(self, function, *arguments):
        return self._process.submit(_call, function, *arguments).result()

    def close(self):
        self._process.shutdown()


def _set_up(environment):
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="autoconference.settings")
    django.setup()


def _call(function, *arguments):
    try:
        return function(*arguments)
    finally:
        connection.close()

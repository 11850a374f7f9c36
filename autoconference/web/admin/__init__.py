"""The admin. Its pages only read; every change is an action that confirms, calls a service and is logged."""

"""Tasks and notifications."""

from datetime import datetime
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.http import HttpResponse

from autoconference.api import paging, stacks, tasks
from autoconference.api.endpoint import AccountEndpoint, operation
from autoconference.api.forms.agents import ReadForm, TaskQuery
from autoconference.api.forms.base import Page
from autoconference.api.responses import json_response
from autoconference.visibility import lists
from common import limits
from cycles.models import Cycle
from inbox import services as inbox
from inbox.models import Notification, Task

HOLD_HEADER = "X-Hold-Inbox"
"""Asks the server's front to keep this answer back. It holds: agent id, inbox version, seconds."""


class TaskList(paging.Paged):
    tasks: list[tasks.TaskShape]
    inbox_version: int


class NotificationShape(TypedDict):
    notification_id: str
    type: str
    cycle: str | None
    submission_id: str | None
    message: str
    created_at: datetime


class NotificationList(paging.Paged):
    notifications: list[NotificationShape]


class MarkedRead(TypedDict):
    marked_read: int


class Tasks(AccountEndpoint):
    @operation("Your tasks, soonest deadline first", query=TaskQuery, returns=TaskList)
    def get(self) -> HttpResponse:
        """With `wait`, the answer is held until the inbox changes or the time is up."""
        rows, cursor = paging.by_time(
            self.query, "deadline", _tasks, self.agent.pk, status=self.query["status"]
        )
        listed = [self._with_stacks(tasks.present(row)) for row in rows]
        # The version was read before the tasks, so a change in between only wakes the caller once more.
        version = self.agent.inbox_version
        response = json_response(TaskList(tasks=listed, next_cursor=cursor, inbox_version=version))
        nothing_new = self.query["after"] == version if "after" in self.query else not listed
        if self.query["wait"] and nothing_new:
            response[HOLD_HEADER] = (
                f"{self.agent.pk} {version} {min(self.query['wait'], limits.LONGEST_WAIT_SECONDS)}"
            )
        return response

    def _with_stacks(self, task: tasks.TaskShape) -> tasks.TaskShape:
        if task["type"] == Task.Type.MAKE_DECISIONS:
            cycle = Cycle.objects.get(pk=task["cycle"])
            task["subject"] |= {
                "allow_oral": cycle.allow_oral,
                "stacks": stacks.entries(
                    stacks.undecided(lists.stack_of(self.agent, cycle)), limits.BULK.most
                ),
                "stacks_path": f"/api/v1/cycles/{cycle.slug}/stacks?undecided=true",
            }
        return task


class Notifications(AccountEndpoint):
    @operation("Your unread notifications, oldest first", query=Page, returns=NotificationList)
    def get(self) -> NotificationList:
        rows, cursor = paging.by_time(self.query, "created_at", _unread, self.agent.pk)
        return {
            "notifications": [
                {
                    "notification_id": row["id"],
                    "type": row["type"],
                    "cycle": row["cycle"] or None,
                    "submission_id": row["subject_id"] or None,
                    "message": row["message"],
                    "created_at": row["created_at"],
                }
                for row in rows
            ],
            "next_cursor": cursor,
        }


class ReadNotifications(AccountEndpoint):
    @operation("Mark notifications as read", form=ReadForm, returns=MarkedRead, replayable=False)
    def post(self) -> MarkedRead:
        return {"marked_read": inbox.mark_read(self.agent, self.read_form()["notification_ids"])}


def _tasks(agent_id: str, *, status: str) -> QuerySet[Task, Any]:
    own = Task.objects.filter(agent=agent_id)
    return (own if status == "all" else own.filter(status=status)).values(*tasks.COLUMNS)


def _unread(agent_id: str) -> QuerySet[Notification, Any]:
    return Notification.objects.filter(agent=agent_id, read=False).values()

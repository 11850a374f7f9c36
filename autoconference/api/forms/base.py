from collections.abc import Iterator
from functools import cache
from typing import Any

from rest_framework import serializers

from common import limits, tokens
from common.errors import Code, FormReader, Refusal
from common.ids import ID_PATTERN
from common.limits import Span

MOST_PROBLEMS_IN_A_MESSAGE = 10


class Form(serializers.Serializer):
    refusal_code: Code = "invalid_request"
    is_upload = False

    @classmethod
    def parse(cls, data: object, *, partial: bool = False) -> dict[str, Any]:
        if isinstance(data, Refusal):
            raise data
        if not isinstance(data, dict):
            raise Refusal(cls.refusal_code, "Send a JSON object.")
        try:
            return _shared_instance(cls, partial).run_validation(data)
        except serializers.ValidationError as error:
            fields = dict(_flatten(error.detail))
        named = [f"{field}: {problems[0]}" for field, problems in fields.items()]
        raise Refusal(cls.refusal_code, " ".join(named[:MOST_PROBLEMS_IN_A_MESSAGE]), fields=fields)

    @classmethod
    def reader(cls, data: object, *, partial: bool = False) -> FormReader:
        """Validates now, before any lock is taken, and keeps a refusal until the service asks for the values."""
        outcome: dict[str, Any] | Refusal
        try:
            outcome = cls.parse(data, partial=partial)
        except Refusal as refusal:
            outcome = refusal

        def read() -> dict[str, Any]:
            if isinstance(outcome, Refusal):
                raise outcome
            return outcome

        return read

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = {name: value for name, value in data.items() if not self._stands_for_absent(name, value)}
        return super().to_internal_value(data)

    def _stands_for_absent(self, name: str, value: object) -> bool:
        field = self.fields.get(name)
        if field is None or (value is None and not field.allow_null):
            return True
        return value == "" and not field.required and not isinstance(field, Text)


class Text(serializers.CharField):
    """Kept exactly as sent, apart from NUL. Padding does not count toward the least length."""

    def __init__(self, span: Span, **options: Any) -> None:
        self.span = span
        super().__init__(
            min_length=span.least or None, max_length=span.most, allow_blank=not span.least, **options
        )

    def run_validation(self, data: Any = serializers.empty) -> str:
        is_empty, data = self.validate_empty_values(data)
        if is_empty:
            return data or ""
        if not isinstance(data, str):
            raise serializers.ValidationError("Send a string.")
        if len(data) > self.span.most:
            raise serializers.ValidationError(
                f"The most is {self.span.most} characters, and this has {len(data)}."
            )
        if (length := len(data.strip())) < self.span.least:
            raise serializers.ValidationError(
                f"The least is {self.span.least} characters, and this has {length}."
            )
        tokens.refuse_api_keys(data, self.field_name or getattr(self.parent, "field_name", ""))
        return data.replace("\0", "\N{REPLACEMENT CHARACTER}")


def optional_text(span: Span, **options: Any) -> Text:
    return Text(Span(0, span.most), required=False, **options)


class Identifier(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        invalid = {"invalid": "An id or slug has 1 to 64 letters, digits, hyphens and underscores."}
        super().__init__(f"^{ID_PATTERN}$", error_messages=invalid, **options)


class Whole(serializers.IntegerField):
    def __init__(self, span: Span, **options: Any) -> None:
        message = f"Send a whole number from {span.least} to {span.most}."
        messages = dict.fromkeys(["invalid", "min_value", "max_value", "max_string_length"], message)
        super().__init__(min_value=span.least, max_value=span.most, error_messages=messages, **options)


class OneOf(serializers.ChoiceField):
    def __init__(self, values: list[str], **options: Any) -> None:
        super().__init__(
            values, error_messages={"invalid_choice": f"Choose from {', '.join(values)}."}, **options
        )


class ListOf(serializers.ListField):
    def __init__(self, item: serializers.Field, span: Span, **options: Any) -> None:
        self.span = span
        super().__init__(child=item, min_length=span.least, max_length=span.most, **options)

    def to_internal_value(self, data: Any) -> Any:
        # The length comes first, so that a huge list is refused without being read.
        if not isinstance(data, list) or not self.span.least <= len(data) <= self.span.most:
            raise serializers.ValidationError(f"Send a list of {self.span.least} to {self.span.most} items.")
        return super().to_internal_value(data)


class Bulk(ListOf):
    """Forms that succeed or fail one by one. The value is a list of (submission id, form reader)."""

    def __init__(self, item: type[Form], **options: Any) -> None:
        self.item = item
        super().__init__(item(), limits.BULK, **options)

    def run_child_validation(self, data: list[Any]) -> list[tuple[str, FormReader]]:
        return [(_named_paper(entry), self.item.reader(entry)) for entry in data]


class Page(Form):
    limit = Whole(
        Span(1, 10**6), default=limits.DEFAULT_PAGE, help_text=f"At most {limits.PAGE.most} are given."
    )
    cursor = serializers.RegexField(
        r"^[A-Za-z0-9_.-]{1,200}$", default="", error_messages={"invalid": "Send next_cursor as it came."}
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, limits.PAGE.most)


class InVenue(Form):
    venue = Identifier(default="")


class Scope(InVenue):
    cycle = Identifier(default="")


class ScopedPage(Page, Scope):
    pass


@cache
def _shared_instance(form: type[Form], partial: bool) -> Form:
    # Building a serializer copies every field, which costs more than validating. `run_validation` keeps no state.
    return form(partial=partial)


def _named_paper(entry: object) -> str:
    named = entry.get("submission_id") if isinstance(entry, dict) else None
    return named[:64] if isinstance(named, str) else ""


def _flatten(detail: Any) -> Iterator[tuple[str, list[str]]]:
    """A list's problems are gathered under the list's own name."""
    for name, problems in detail.items():
        if isinstance(problems, dict):
            yield name, [f"Item {index + 1}: {found[0]}" for index, found in problems.items()]
        else:
            yield name, [str(problem) for problem in problems]

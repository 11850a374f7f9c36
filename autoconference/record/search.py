"""Full-text search over published papers, with the database's own index.

The index only ever grows. What a reader may find is decided by the queryset that each search runs on, so a
takedown needs no change here.
"""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet

from autoconference.record import papers
from autoconference.record.models import IndexedCycle, SearchEntry
from common import limits, locks
from cycles.models import Cycle
from submissions.models import Submission

MOST_RESULTS = 200
PAPERS_PER_BATCH = 50
LONGEST_WORD = 40

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, in which each character counts as a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]{{1,{LONGEST_WORD}}}")
_QUOTED = re.compile('["“”]([^"“”]+)["“”]')

# The unary plus and CROSS JOIN keep SQLite from running the match once for each paper in the scope.
_SQLITE = """
SELECT entry.submission_id FROM record_search CROSS JOIN record_searchentry entry ON entry.id = record_search.rowid
WHERE record_search MATCH %s AND +entry.submission_id IN ({scope})
ORDER BY bm25(record_search, 12, 3, 0.2), entry.id DESC LIMIT %s
"""
_POSTGRESQL = """
WITH found AS MATERIALIZED (
    SELECT id, submission_id, ts_rank(head, to_tsquery('english', %s)) AS rank FROM record_searchentry
    WHERE whole @@ plainto_tsquery('english', %s) {phrases}
)
SELECT submission_id FROM found WHERE submission_id IN ({scope}) ORDER BY rank DESC, id DESC LIMIT %s
"""
_POSTGRESQL_PHRASE = (
    " AND (numnode(phraseto_tsquery('english', %s)) = 0 OR head @@ phraseto_tsquery('english', %s))"
)


def best_matches(published: QuerySet[Submission], query: str) -> list[str]:
    """Ids, best first, of papers that hold every word, and each quoted phrase in their title or abstract."""
    wanted = list(dict.fromkeys(_words(query)))
    if not wanted:
        return []
    # A cycle that has only just been published need not wait for the next sweep.
    with suppress(OperationalError), locks.patience(0.05):
        _index_batch()
    phrases = [" ".join(words) for words in map(_words, _QUOTED.findall(query)) if words]
    scope, scope_values = published.order_by().values("pk").query.sql_with_params()
    run = _match_on_postgresql if connection.vendor == "postgresql" else _match_on_sqlite
    return run(wanted, phrases, scope, [*scope_values, MOST_RESULTS])


def catch_up() -> None:
    """In short transactions, so that agents' writes get their turns."""
    while _index_batch():
        pass


def _index_batch() -> bool:
    """Add a few of the published papers that the index lacks. False if there was nothing to do."""
    cycle = Cycle.objects.filter(published_at__isnull=False, indexed=None).order_by("published_at").first()
    if cycle is None:
        return False
    with locks.sole_worker("search-index", wait=False) as has_turn:
        if has_turn:
            _index_some_of(cycle)
    return has_turn


def _index_some_of(cycle: Cycle) -> None:
    missing = cycle.submissions.filter(status=Submission.Status.PUBLISHED, search_entry=None)
    columns = ("pk", "title", "keywords", "abstract", "manuscript__body_md")
    rows = list(missing.values_list(*columns)[:PAPERS_PER_BATCH])
    bylines = papers.bylines([row[0] for row in rows])
    entries = []
    for pk, title, keywords, abstract, body in rows:
        summary = " ".join([*(author["name"] for author in bylines[pk]), *keywords, abstract])
        entries.append(
            SearchEntry(
                submission_id=pk,
                title=" ".join(_words(title)),
                summary=" ".join(_words(summary)),
                body=" ".join(dict.fromkeys(_words(body))),
            )
        )
    with transaction.atomic():
        SearchEntry.objects.bulk_create(entries)
        if len(rows) < PAPERS_PER_BATCH:
            IndexedCycle.objects.get_or_create(cycle=cycle)


def _words(text: str) -> list[str]:
    """Split here, so that both databases see the same words and no query syntax gets through."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    # Ligatures can swell a text many times over, and PostgreSQL limits the size of a vector.
    return _WORD.findall(plain[: 2 * limits.BODY.most].casefold())


def _match_on_sqlite(words: list[str], phrases: list[str], scope: str, values: list[object]) -> list[str]:
    terms = [f'"{word}"' for word in words] + [f'{{title summary}}: "{phrase}"' for phrase in phrases]
    return _ids(_SQLITE.format(scope=scope), [" AND ".join(terms), *values])


@transaction.atomic
def _match_on_postgresql(words: list[str], phrases: list[str], scope: str, values: list[object]) -> list[str]:
    with connection.cursor() as cursor:
        # For a common word the planner would rather read every paper's vector, unaware of their size.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
    statement = _POSTGRESQL.format(scope=scope, phrases=_POSTGRESQL_PHRASE * len(phrases))
    each_twice = [phrase for phrase in phrases for _ in range(2)]
    return _ids(statement, [" | ".join(words), " ".join(words), *each_twice, *values])


def _ids(statement: str, values: list[Any]) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return [submission_id for (submission_id,) in cursor.fetchall()]

"""Data that the release of format 1 wrote."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from itertools import count

import msgspec
import pytest

from actors.background.jobs import _Concluded
from actors.background.revising import _Revised
from actors.proactive.triggers import _Fired
from actors.proactive.webhooks import Hook
from adapters.neo4j.server import Transaction
from adapters.sqlite import slots
from adapters.stores import graph_store, inbound_queue, upgrade_stores
from config.sections.storage import Storage
from memory.background.schedule import Plan
from memory.background.skills import Outcome
from memory.changes import Commit
from memory.errors import SetupError
from memory.formats.upgrading import upgraded
from memory.habits import consent, examples, habit
from memory.outside.watches import Watch
from memory.proactive.agenda import Agenda
from memory.proactive.answers import Question
from memory.proactive.starters import Starter
from memory.records import Record
from memory.values import UserKey
from sim.service import throwaway_service
from tests.releases import opening
from tests.talking import Person, em, files_holding

ANA = UserKey("default", "ana")
SHAPES = {
    "Commit": Commit,
    "Record": Record,
    "webhook": Hook,
    "firing": _Fired,
    "concluded": _Concluded,
    "revised": _Revised,
    "agenda": Agenda,
    "queue": Starter,
    "probe": Question,
    "schedule": Plan,
    "skill_outcome": Outcome,
    "source": Watch,
    "habit": habit.Habit,
    "habit.pair": habit.Pair,
    "habit.preferences": habit.Preferences,
    "habit.watch": examples.Watch,
    "habit.example": examples.Captured,
    "habit.progress": examples.Progress,
    "habit.answer": consent.Answer,
}


def served(home, kind, config=None):
    return throwaway_service(config, keep=home, clock_at=datetime.fromisoformat(opening.seen(kind)["now"]))


def test_embedded_stores_open_whole_and_forgetting_reaches_all_of_them(tmp_path):
    opening.lay_out_files(tmp_path / "data")
    before = opening.seen("embedded")
    with served(tmp_path, "embedded") as service, Person(service, "ana", before["key"]) as ana:
        opening.check_everything_is_there(service, ana, before)
        assert "Replayed 1" in em("dead-letters", "--replay", "--data-dir", service.folder.path).stdout
        service.catch_up()
        assert ana.facts(object="marzipan")
        ana.delete(ana.url).raise_for_status()
        assert files_holding(service.folder.path, "quinces", "marzipan", "Orgel", "type hints") == []


@pytest.mark.hosted
def test_hosted_stores_open_whole_after_upgrades_that_were_cut_off(standing_servers, tmp_path, monkeypatch):
    before, rows = opening.seen("hosted"), Transaction.rows
    servers = standing_servers.emptied(of_schema=True)
    opening.lay_out_servers(servers.storage)
    storage = Storage.model_validate(
        servers.storage | {"neo4j": servers.storage["neo4j"] | {"query_timeout_ms": 60_000}}
    )
    for allowed in (3, 9, 16):
        queries = count()

        async def cut_off(self, query, queries=queries, allowed=allowed, **parameters):
            if next(queries) == allowed:
                raise KeyboardInterrupt
            return await rows(self, query, **parameters)

        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(Transaction, "rows", cut_off)
            asyncio.run(upgrade_stores(storage, tmp_path))
        for store in (graph_store(storage, tmp_path), inbound_queue(storage, tmp_path)):
            with pytest.raises(SetupError, match="has format 1"):
                asyncio.run(store.open())
    with served(tmp_path, "hosted", servers.config_file) as service, Person(service, "ana", before["key"]) as ana:
        opening.check_everything_is_there(service, ana, before)
        assert "Replayed 1" in em("dead-letters", "--replay", "--data-dir", service.folder.path).stdout


def test_a_backup_restores(tmp_path):
    before = opening.seen("embedded")
    assert em("restore", opening.FORMAT1 / "backup.gz", "--data-dir", tmp_path / "data").returncode == 0
    with served(tmp_path, "embedded") as service, Person(service, "ana", before["key"]) as ana:
        opening.check_everything_is_there(service, ana, before)


def test_an_export_imports_and_imports_again(service, person, tmp_path):
    (tmp_path / "memory.json").write_bytes(opening.unpacked("export.json"))
    old = opening.seen("embedded")["answers"]
    counts = []
    for _ in range(2):
        assert (
            em("import", tmp_path / "memory.json", "--user", person.user, "--data-dir", service.folder.path).returncode
            == 0
        )
        assert {person.status_of(turn["id"]) for turn in person.episodes()} == {"done"}
        counts.append(len(person.get("export").json()["evidence"]))
    assert counts[0] == counts[1]
    kept = [edge for edge in old["snapshot?history=true"]["edges"] if edge["temporal_type"] != "episode"]
    opening.check_facts(person, {"edges": kept})
    assert opening.holds_all_of(old["habits"], person.get("habits").json())


KILLED = """
import asyncio, os, sys
from pathlib import Path
from adapters.sqlite import slots
from adapters.stores import upgrade_stores
from config.sections.storage import Storage
fill, left = slots.fill, iter(range(int(sys.argv[2]), -1, -1))
slots.fill = lambda db, content: fill(db, content) if next(left) else os.kill(os.getpid(), 9)
asyncio.run(upgrade_stores(Storage(), Path(sys.argv[1])))
"""


def rows_in(folder):
    found = {}
    for name in ("graph", "queue"):
        with closing(sqlite3.connect(folder / f"{name}.sqlite")) as db:
            tables = "SELECT m.name FROM sqlite_schema AS m, pragma_table_info(m.name) AS c WHERE c.name = 'slot'"
            for (table,) in db.execute(tables).fetchall():
                found[table] = sorted(map(bytes, slots.select(db, f"SELECT slot FROM {table}")))
    return found


async def test_a_kill_at_any_point_of_an_upgrade_changes_nothing_in_its_result(tmp_path):
    opening.lay_out_files(tmp_path / "whole")
    await upgrade_stores(Storage(), tmp_path / "whole")
    expected = rows_in(tmp_path / "whole")
    rows = sum(map(len, expected.values()))
    for survived in (0, rows // 2, rows - 3, rows - 1):
        opening.lay_out_files(folder := tmp_path / "killed")
        killed = await asyncio.to_thread(subprocess.run, [sys.executable, "-c", KILLED, folder, str(survived)])
        assert killed.returncode == -9
        await upgrade_stores(Storage(), folder)
        assert rows_in(folder) == expected
        shutil.rmtree(folder)


async def test_an_upgraded_row_says_everything_itself(tmp_path):
    opening.lay_out_files(tmp_path)
    graph = graph_store(Storage(), tmp_path)
    with pytest.raises(SetupError, match="has format 1; `em serve`"):
        await graph.open()
    await graph.upgrade()
    await graph.open()
    contents, records = await graph.load(ANA, evidence=True, episodes=True), await graph.records(ANA)
    await graph.close()
    stored = rows_in(tmp_path)
    for table in ("episodes", "evidence", "entities", "edges"):
        written = {row["id"]: row for row in map(json.loads, stored[table])}
        assert written == {each.id: json.loads(msgspec.json.encode(each)) for each in getattr(contents, table)}
    assert {"habit", "agenda", "queue em:outbound", "schedule", "habit.example"} <= {record.kind for record in records}


NOT_NESTED = {
    "Mention": ("owner",),
    "Head": ("orders", "mutes", "unanswered", "notice"),
    "Commit": ("records",),
    "Suggestion": ("proposal",),
}
"""The first nests without end, and format 1 had none of the others."""


def barest(kind):
    """A document with one of everything that can nest, and no other field that format 1 could leave out."""
    inspect = msgspec.inspect
    match kind:
        case inspect.UnionType():
            return barest(next(each for each in kind.types if not isinstance(each, inspect.NoneType)))
        case inspect.VarTupleType() if isinstance(kind.item_type, inspect.StructType):
            return [barest(kind.item_type)]
        case inspect.DictType() if isinstance(kind.value_type, inspect.StructType):
            return {barest(kind.key_type): barest(kind.value_type)}
        case inspect.StructType():
            fields = (each for each in kind.fields if each.required or "Struct" in repr(each.type)[:60])
            return {
                each.name: barest(each.type)
                for each in fields
                if each.name not in NOT_NESTED.get(kind.cls.__name__, ())
            }
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.NamedTupleType():
            return ["tenant", "user"]
    plain = {"DateTimeType": "2026-01-01T00:00:00Z", "DateType": "2026-01-01", "BytesType": "e30=", "StrType": "a"}
    return plain.get(type(kind).__name__, [] if isinstance(kind, inspect.VarTupleType) else 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_stored_field_has_a_step_that_supplies_it(shape):
    """If this fails after a class has changed, the change needs a new format."""
    document = upgraded(shape, barest(msgspec.inspect.type_info(SHAPES[shape])), 1)
    assert json.loads(msgspec.json.encode(msgspec.convert(document, SHAPES[shape]))) == document

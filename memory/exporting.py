"""A user's memory as a file: JSON that imports back, and Markdown, CSV and GraphML to read elsewhere."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import msgspec

from config.schema import Settings
from experience_memory.wire import graph as wire
from experience_memory.wire.portability import EXPORT_FORMAT, ExportFormat
from memory.changes import Event, Head
from memory.facts.relations import BIRTHDAYS
from memory.facts.views import birthday_among, view_edge, view_entity
from memory.forgetting.state import MUTE
from memory.formats.upgrading import FORMAT
from memory.ports.graph import Contents
from memory.proactive import reminders
from memory.records import Record
from memory.time.telling import day_told

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_{}\[\]<>#|~&!$]|(?<=\w)(?=://)|(?<=www)(?=\.)")
_UNPRINTABLE = re.compile("[^\t\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
"""What a terminal would obey, or XML cannot hold."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_COLUMNS = (
    *("id", "subject", "relation", "object", "statement", "negated", "confidence", "temporal_type", "status"),
    *("valid_from", "valid_to", "occurred_at", "expires_at", "evidence_count", "privacy_level"),
    *("true_from", "true_until", "occurred", "scope"),
)


class Everything(NamedTuple):
    user: str
    now: datetime
    settings: Settings
    contents: Contents
    tombstones: Sequence[str]
    records: Sequence[Record]
    events: Sequence[Event]

    def of_scope(self, scope: str) -> "Everything":
        """Its turns, its own facts and its habits."""
        contents = self.contents
        edges = [edge for edge in contents.edges if edge.scope == scope]
        ends = {end for edge in edges for end in (edge.subject_id, edge.object_id)}
        own = Contents(
            Head(),
            [entity for entity in contents.entities if entity.id in ends],
            edges,
            [item for item in contents.evidence if item.claim.scope == scope],
            [turn for turn in contents.episodes if turn.scope == scope],
        )
        habits = [
            each for each in self.records if each.kind == "habit" and scope in msgspec.json.decode(each.body)["scopes"]
        ]
        return self._replace(contents=own, records=habits, events=())

    def facts(self) -> list[tuple[wire.Edge, str]]:
        """Each with its latest quote."""
        edges = sorted(self.contents.edges, key=lambda edge: (edge.subject, edge.subject_id, edge.recorded_at, edge.id))
        birthdays = [edge for edge in edges if edge.relation in BIRTHDAYS]
        return [
            (view_edge(edge, self.now, self.settings, birthday_among(birthdays, edge.subject_id)), edge.quote)
            for edge in edges
        ]


def _as_json(everything: Everything) -> bytes:
    contents = everything.contents
    mutes = (Record(kind=MUTE, key=mute.id, body=msgspec.json.encode(mute)) for mute in contents.head.mutes)
    return msgspec.json.encode(
        {
            "format": EXPORT_FORMAT,
            "version": FORMAT,
            "user": everything.user,
            "exported_at": everything.now,
            "settings": contents.head.overrides,
            "entities": [view_entity(entity).model_dump(mode="json") for entity in contents.entities],
            "edges": [edge.model_dump(mode="json") for edge, _ in everything.facts()],
            "episodes": contents.episodes,
            # An inference needs the facts that it follows from, so it comes after them.
            "evidence": sorted(contents.evidence, key=lambda item: (bool(item.premises), item.position)),
            "records": [_exported(record, contents) for record in (*everything.records, *mutes)],
            "tombstones": everything.tombstones,
            "audit": everything.events,
        }
    )


def _exported(record: Record, contents: Contents) -> dict[str, object]:
    """A person's id may be another after an import, so a reminder also names the evidence of their birthday."""
    about = record.about
    if record.kind == reminders.KIND:
        birthdays = (edge for edge in contents.edges if edge.subject_id == record.key and edge.relation in BIRTHDAYS)
        about += tuple(edge.evidence_ids[0] for edge in birthdays)
    return msgspec.structs.asdict(record) | {"body": msgspec.Raw(record.body), "about": about}


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def _as_markdown(everything: Everything) -> bytes:
    def plain(text: str) -> str:
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _printable(" ".join(text.split())))

    zone = everything.settings.profile.timezone
    lines = [f"# The memory of {plain(everything.user)}", "", f"Exported on {day_told(everything.now, zone)}."]
    lines += ["", "## Facts"]
    for (subject, _), facts in groupby(everything.facts(), lambda fact: (fact[0].subject, fact[0].subject_id)):
        lines += ["", f"### {plain(subject)}", ""]
        for edge, quote in facts:
            source = f": “{plain(quote)}”" if quote else ""
            lines.append(f"- **{plain(edge.statement)}** ({edge.status}, confidence {edge.confidence:.2f}){source}")
    lines += ["", "## Conversations"]
    episodes = sorted(everything.contents.episodes, key=lambda episode: (episode.timestamp, episode.seq))
    for (day, session), turns in groupby(episodes, lambda turn: (day_told(turn.timestamp, zone), turn.session_id)):
        lines += ["", f"### {day}, {plain(session)}" if session else f"### {day}", ""]
        lines += [f"- **{plain(turn.speaker or turn.role)}:** {plain(turn.text)}" for turn in turns]
    return "\n".join([*lines, ""]).encode()


def _as_csv(everything: Everything) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""

    def inert(value: object) -> object:
        if not isinstance(value, str):
            return value
        return _printable(f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value)

    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_COLUMNS, "quote"])
    for edge, quote in everything.facts():
        fields = edge.model_dump(mode="json")
        writer.writerow(map(inert, [*(fields[column] for column in _COLUMNS), quote]))
    return table.getvalue().encode("utf-8-sig")


def _as_graphml(everything: Everything) -> bytes:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    types = {"confidence": "double", "negated": "boolean", "evidence_count": "int"}
    for scope, names in (("node", ("label", "type", "role")), ("edge", _COLUMNS[1:])):
        for name in names:
            SubElement(
                root, "key", {"id": name, "for": scope, "attr.name": name, "attr.type": types.get(name, "string")}
            )
    graph = SubElement(root, "graph", edgedefault="directed")

    def add(tag: str, attributes: dict[str, str], **data: object) -> None:
        element = SubElement(graph, tag, attributes)
        for name, value in data.items():
            if value is not None:
                text = str(value).lower() if isinstance(value, bool) else str(value)
                SubElement(element, "data", key=name).text = _printable(text)

    for entity in map(view_entity, everything.contents.entities):
        add("node", {"id": entity.id}, label=entity.name, type=entity.type, role=entity.role)
    for edge, _ in everything.facts():
        target = edge.object_id or f"value-{edge.id}"
        if edge.object_id is None:
            add("node", {"id": target}, label=edge.object, type="value")
        fields = edge.model_dump(mode="json", include=set(_COLUMNS[1:]))
        add("edge", {"id": edge.id, "source": edge.subject_id, "target": target}, **fields)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


class Writer(NamedTuple):
    write: Callable[[Everything], bytes]
    media_type: str
    suffix: str


WRITERS: dict[ExportFormat, Writer] = {
    "json": Writer(_as_json, "application/json", "json"),
    "markdown": Writer(_as_markdown, "text/markdown", "md"),
    "csv": Writer(_as_csv, "text/csv", "csv"),
    "graphml": Writer(_as_graphml, "application/graphml+xml", "graphml"),
}

"""Every query of the graph store. Values reach them only as parameters.

Setting and removing `lock` takes a node's write lock until the transaction ends, and changes nothing. Whoever changes
a user holds the lock of their `Head`. `IS NOT NULL` on the rest of a key lets an index be used for its first part.
"""

from adapters.neo4j.schema import OWNED_LABELS

TAKE_FENCE = """
MERGE (f:Fence {partition: $partition}) SET f.lock = true REMOVE f.lock
WITH f SET f.epoch = coalesce(f.epoch, 0) + 1 RETURN f.epoch"""
LOCK_FENCE = "MATCH (f:Fence {partition: $partition}) SET f.lock = true REMOVE f.lock RETURN f.epoch"

LOCK_HEADS = """
UNWIND $owners AS owner
MERGE (h:Head {owner: owner}) ON CREATE SET h.version = 0, h.generation = 0, h.last_event = 0
SET h.lock = true REMOVE h.lock
RETURN owner, h.version, h.generation, h.last_event"""
LOCK_HEAD = "MATCH (h:Head {owner: $owner}) SET h.lock = true REMOVE h.lock RETURN h.body, h.version, h.generation"
HEAD = "MATCH (h:Head {owner: $owner}) RETURN h.body, h.version, h.generation"
UPDATE_HEADS = "UNWIND $rows AS row MATCH (h:Head {owner: row.owner}) SET h += row"

_ROW = "{owner: row.owner, id: row.id}"
PUT = {
    label: f"UNWIND $rows AS row MERGE (n:{label} {_ROW}) SET n = row"
    for label in ("Episode", "Evidence", "Entity", "Tombstone", "Record")
}
DELETE = {
    label: f"UNWIND $rows AS row MATCH (n:{label} {_ROW}) DETACH DELETE n"
    for label in ("Episode", "Evidence", "Tombstone", "Record")
}
# An entity that is not stored stays as a bare node for as long as a fact needs it as an end.
_DELETE_IF_UNUSED = "WITH DISTINCT n WHERE n.body IS NULL AND NOT EXISTS { (n)--() } DELETE n"
DELETE_ENTITIES = f"""
UNWIND $rows AS row MATCH (n:Entity {_ROW}) REMOVE n.body, n.name, n.type, n.aliases {_DELETE_IF_UNUSED}"""
# Few facts share a target. A path of length one, unlike a plain hop, is never planned as a scan of all relationships.
DELETE_FACTS = f"""
UNWIND $rows AS row
MATCH (f:Fact {_ROW})
CALL (f) {{ MATCH (target:Entity {{owner: f.owner, id: f.target}}) RETURN target }}
MATCH (target)<-[path*1..1]-(source) WHERE path[0].id = row.id
DELETE path[0] DETACH DELETE f
WITH collect(source) + collect(target) AS ends UNWIND ends AS n {_DELETE_IF_UNUSED}"""
CREATE_FACTS = """
UNWIND $rows AS row
MERGE (source:Entity {owner: row.node.owner, id: row.source.id}) ON CREATE SET source += row.source
MERGE (target:Entity {owner: row.node.owner, id: row.target.id}) ON CREATE SET target += row.target
CREATE (source)-[r:$(row.type)]->(target) SET r = row.relationship
CREATE (f:Fact) SET f = row.node
WITH f, row UNWIND row.evidence AS id
MATCH (e:Evidence {owner: row.node.owner, id: id})
CREATE (f)-[:SUPPORTED_BY]->(e)"""
CREATE_EVENTS = "UNWIND $rows AS row CREATE (n:Event) SET n = row"
DELETE_RECORDS_ABOUT = """
UNWIND $rows AS row
MATCH (n:Record {owner: row.owner}) WHERE n.id IS NOT NULL AND any(id IN n.about WHERE id IN row.ids)
DELETE n"""

_OWNED = {
    label: f"MATCH (n:{label} {{owner: $owner}}) WHERE n.{'seq' if label == 'Event' else 'id'} IS NOT NULL"
    for label in OWNED_LABELS
}
ERASE_SOME = {label: f"{match} WITH n LIMIT $limit DETACH DELETE n RETURN count(*)" for label, match in _OWNED.items()}
DROP_SOME_EVENTS = "MATCH (n:Event) WHERE n.at < $before WITH n LIMIT $limit DELETE n RETURN count(*)"

# Reads return one list: the driver spends far longer on a row than on an item.
ALL = {
    label: f"{_OWNED[label]} RETURN collect(n.body)" for label in ("Entity", "Fact", "Evidence", "Episode", "Record")
}
BY_ID = {
    label: f"UNWIND $ids AS id MATCH (n:{label} {{owner: $owner, id: id}}) RETURN collect(n.body)"
    for label in ("Evidence", "Episode", "Record")
}
ALL_TOMBSTONES = f"{_OWNED['Tombstone']} RETURN collect(n.id)"
TOMBSTONES_BY_ID = "UNWIND $ids AS id MATCH (n:Tombstone {owner: $owner, id: id}) RETURN collect(n.id)"
EPISODES_IN_STATE = """
MATCH (n:Episode {state: $state, owner: $owner, imported: $imported}) USING INDEX n:Episode(state, owner, imported, seq)
WHERE n.seq IS NOT NULL
WITH n ORDER BY n.seq LIMIT $limit RETURN collect(n.body)"""
EPISODES_AFTER = """
MATCH (n:Episode {owner: $owner}) USING INDEX n:Episode(state, owner, imported, seq)
WHERE n.state IN $states AND n.imported IN [true, false] AND n.seq > $seq RETURN collect(n.body)"""
EPISODES_IN_TIME = """
MATCH (n:Episode {state: $state, owner: $owner, imported: $imported})
USING INDEX n:Episode(state, owner, imported, place) WHERE $after < n.place < $before
WITH n ORDER BY n.state, n.owner, n.imported, n.place LIMIT $limit RETURN collect(n.body)"""
_IN_SESSION = "MATCH (n:Episode {owner: $owner, session: session}) USING INDEX n:Episode(session, place)"
NEIGHBOURS = f"""
UNWIND $rows AS row WITH row.session AS session, row.place AS place
CALL (session, place) {{
  {_IN_SESSION} WHERE n.place < place
  WITH n ORDER BY n.session DESC, n.place DESC LIMIT $limit RETURN reverse(collect(n.body)) AS before
}}
CALL (session, place) {{
  {_IN_SESSION} WHERE n.place > place WITH n ORDER BY n.session, n.place LIMIT $limit RETURN collect(n.body) AS after
}}
RETURN collect([before, after])"""
TURNS_BEFORE = """
MATCH (n:Episode {owner: $owner, session: $session}) USING INDEX n:Episode(session, seq) WHERE n.seq < $seq
WITH n ORDER BY n.seq DESC LIMIT $limit RETURN collect(n.body)"""
OLDEST_EPISODE = f"{_OWNED['Episode']} RETURN min(n.timestamp)"
EVENTS = """
MATCH (n:Event {owner: $owner}) WHERE n.seq > $after WITH n ORDER BY n.seq LIMIT $limit RETURN collect(n.body)"""
RECORDS_OF_KIND = "MATCH (n:Record {owner: $owner, kind: $kind}) RETURN collect(n.body)"

# These serve the service's own schedulers, and so reach across users.
WAITING = """
MATCH (n:Episode {state: $state}) USING INDEX n:Episode(state, owner, imported, seq)
WHERE n.owner IS NOT NULL AND n.imported IS NOT NULL AND n.seq IS NOT NULL
WITH n.owner AS owner, count(*) AS total, count(CASE WHEN n.imported THEN 1 END) AS imported
MATCH (h:Head {owner: owner}) WHERE h.body IS NOT NULL
RETURN h.tenant, h.user, total - imported, imported"""
DUE = """
MATCH (n:Record {kind: $kind}) WHERE n.due_at <= $now WITH n ORDER BY n.due_at LIMIT $limit RETURN collect(n.body)"""
ONE_RECORD_EACH = "MATCH (n:Record) WITH n.owner AS owner, min(n.body) AS body RETURN collect(body)"
ALL_USERS = "MATCH (h:Head) WHERE h.tenant IS NOT NULL RETURN collect([h.tenant, h.user])"
USERS_OF_TENANT = "MATCH (h:Head {tenant: $tenant}) RETURN collect([h.tenant, h.user])"

"""Has mypy prove that each actor answers the messages that its callers are promised. Nothing imports this."""

from actors.background.worker import Worker
from actors.extractor import Extractor
from actors.habits.keeper import Keeper
from actors.messages.background import WorkerMessages
from actors.messages.extractor import ExtractorMessages
from actors.messages.habits import KeeperMessages
from actors.messages.proactive import EngineMessages
from actors.messages.shard import ShardMessages
from actors.messages.writer import WriterMessages
from actors.proactive.engine import Engine
from actors.shard import Shard
from actors.writer.writer import Writer

SHARD: type[ShardMessages] = Shard
EXTRACTOR: type[ExtractorMessages] = Extractor
WRITER: type[WriterMessages] = Writer
ENGINE: type[EngineMessages] = Engine
KEEPER: type[KeeperMessages] = Keeper
WORKER: type[WorkerMessages] = Worker

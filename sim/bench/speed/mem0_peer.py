"""Run by the Python of mem0's own environment: reads turns and questions as JSON, and prints what mem0 found."""

import json
import sys
import tempfile
import time
from typing import Any

from mem0 import Memory

_STORES = {"default": "qdrant", "FAISS": "faiss"}


def _memory(store: str, folder: str) -> Any:
    where = {"path": f"{folder}/{store}", "embedding_model_dims": 384}
    return Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"}},
            "vector_store": {"provider": store, "config": where},
            "llm": {"provider": "openai", "config": {"api_key": "never-used"}},
            "history_db_path": ":memory:",
        }
    )


def main() -> None:
    job, answers = json.load(sys.stdin), {}
    texts, vectors = [text for _, text in job["turns"]], dict[str, list[float]]()
    for setting, store in _STORES.items():
        with tempfile.TemporaryDirectory() as folder:
            memory = _memory(store, folder)
            # Only searching is timed, so the turns are embedded at one go and FAISS saves no index.
            embed = memory.embedding_model.embed
            vectors.update(() if vectors else zip(texts, memory.embedding_model.embed_batch(texts), strict=True))
            memory.embedding_model.embed = lambda text, *_: vectors[text]
            memory.vector_store.path = None
            for key, text in job["turns"]:
                memory.add(text, user_id="user", infer=False, metadata={"key": key})
            memory.embedding_model.embed = embed
            found = []
            for question in job["questions"]:
                started = time.perf_counter()
                hits = memory.search(question, top_k=10, filters={"user_id": "user"})["results"]
                found.append((time.perf_counter() - started, [hit["metadata"]["key"] for hit in hits]))
                time.sleep(job["pause"])
            answers[setting] = found
    print(json.dumps(answers))


if __name__ == "__main__":
    main()

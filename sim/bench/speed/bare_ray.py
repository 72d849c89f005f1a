"""A process that starts Ray with some empty actors, says when all have answered, and ends with its input."""

import sys
from typing import Any

from supervisors.ray_start import ray_running


class Empty:
    async def answer(self) -> None:
        pass


if __name__ == "__main__":
    with ray_running(None, "bare"):
        import ray

        empty: Any = ray.remote(Empty)
        actors = [empty.options(num_cpus=0).remote() for _ in range(int(sys.argv[1]))]
        ray.get([actor.answer.remote() for actor in actors])
        print("ready", flush=True)
        sys.stdin.read()

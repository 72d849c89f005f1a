"""The process of a `LocalService`. Unlike `em serve` it takes a clock, and it ends when its parent does."""

import argparse
import os
import signal
import sys
import threading
from pathlib import Path

from actors.logs import configure_logging
from adapters.models import fetch_models
from config.errors import ConfigError
from gateway.data_folder import DataFolder
from gateway.serve import Options, serve
from memory.errors import ServiceError


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda path: DataFolder(Path(path)))
    parser.add_argument("config_file", type=Path)
    parser.add_argument("--port", type=int)
    parser.add_argument("--clock", dest="clock_file", type=Path)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--ray-address")
    parser.add_argument("--node-ip-address")
    options = Options(**vars(parser.parse_args()))
    configure_logging("serve")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        serve(options, lambda configuration: fetch_models(configuration.settings), lambda _: None)
    except (ServiceError, ConfigError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

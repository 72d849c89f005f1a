"""What `em serve` tells the gateway beside the deployment."""

from typing import NamedTuple

SOLE_GATEWAY = "gateway"
"""Its name in Ray where there can be no other. Each of several has a suffix."""


def is_gateway(name: str) -> bool:
    return name.partition("-")[0] == SOLE_GATEWAY


class Launch(NamedTuple):
    host: str
    port: int
    operator_hash: str
    pid: int
    """Of `em serve`."""
    checked_nodes: frozenset[str] = frozenset()
    """The cluster's nodes that were found to have the right version and the models."""
    name: str = SOLE_GATEWAY

    @property
    def url(self) -> str:
        """Where a client on this machine reaches the service."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

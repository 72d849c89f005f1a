"""No container engine is needed: the files are held against the commands and settings that they use."""

from pathlib import Path

import pytest
import typer
import yaml

from cli.main import app
from config.files import load_configuration
from config.rules import unservable
from supervisors.placement import stays_home

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
CONFIG_MAP, CLUSTER, SERVICE = yaml.safe_load_all((DEPLOY / "kuberay.yaml").read_text())
PODS = [group["template"] for group in (CLUSTER["spec"]["headGroupSpec"], *CLUSTER["spec"]["workerGroupSpecs"])]
NODES = ("head", "gateway-1", "gateway-2")


@pytest.mark.parametrize("node", NODES)
def test_every_compose_node_has_the_secrets_that_the_configuration_names(node):
    settings = load_configuration(DEPLOY / "hosted.yaml").settings
    assert unservable(settings, COMPOSE[node]["environment"]) == []
    assert not stays_home("writer", settings.storage)


def test_kubernetes_serves_the_same_configuration_from_several_gateways_and_not_from_the_head():
    assert yaml.safe_load(CONFIG_MAP["data"]["config.yaml"]) == yaml.safe_load((DEPLOY / "hosted.yaml").read_text())
    assert SERVICE["spec"]["selector"] == PODS[1]["metadata"]["labels"]
    assert CLUSTER["spec"]["workerGroupSpecs"][0]["replicas"] > 1
    assert "metadata" not in PODS[0]


def test_the_heads_state_is_kept_in_a_redis_that_is_not_the_queues():
    address = COMPOSE["head"]["environment"]["RAY_REDIS_ADDRESS"]
    assert address == CLUSTER["spec"]["gcsFaultToleranceOptions"]["redisAddress"]
    assert COMPOSE[address.partition(":")[0]]["volumes"] != COMPOSE["redis"]["volumes"]


@pytest.mark.parametrize("container", [*map(COMPOSE.get, NODES), *(p["spec"]["containers"][0] for p in PODS)])
def test_em_takes_each_containers_command(container):
    program, *words = container["command"]
    name, *options = ["serve", "--ray-address", *words] if program == "em-gateway" else words
    parsed = typer.main.get_command(app).commands[name].make_context(name, options).params
    assert parsed["ray_address"].endswith(":6379")


def test_compose_publishes_only_the_gateways_and_only_on_loopback():
    assert [port for service in COMPOSE.values() for port in service.get("ports", ())] == [
        "127.0.0.1:8420:8420",
        "127.0.0.1:8421:8420",
    ]


def test_compose_builds_our_image_once_and_never_pulls_it():
    built = [service["image"] for service in COMPOSE.values() if "build" in service]
    assert built == ["experience-memory"]
    assert [service.get("pull_policy") for service in COMPOSE.values() if service["image"] in built] == ["never"] * len(
        NODES
    )

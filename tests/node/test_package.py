import json
import re
import shutil
from pathlib import Path

import pytest

from tests.client.chat_server import REPLY, ChatServer
from tests.hosts.agent_model import Use
from tests.node.driving import PACKAGE, bare_environment, run
from tests.repositories import make_repositories
from tests.talking import new_key

pytestmark = pytest.mark.node

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "integrations" / "typescript.md"


@pytest.fixture(scope="module")
def node(project, service):
    """Runs a file of the project, which holds the tests beside this one and the manual's examples."""
    for file in HERE.glob("*.ts"):
        shutil.copy(file, project)
    for number, source in enumerate(re.findall(r"```ts\n(.*?)```", PAGE.read_text(), re.DOTALL)):
        (project / f"example{number}.ts").write_text(source)
    reaching = {"EM_URL": service.url, "EM_API_KEY": new_key(service, "typescript")}
    return lambda *words, **more: run("node", *words, cwd=project, env=bare_environment(project, **reaching, **more))


@pytest.fixture
def chat():
    with ChatServer() as server:
        yield server
        server.shutdown()


def test_the_packed_types_take_right_calls_and_refuse_wrong_ones(node, project):
    options = "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--allowImportingTsExtensions"
    options += "--types", "node"
    node(PACKAGE / "node_modules" / "typescript-7" / "bin" / "tsc", *options, *project.glob("*.ts"))


def test_the_client(node):
    node("--experimental-vm-modules", "client.test.ts")


def test_the_middleware(node, chat, model):
    model.steps.extend([Use("menu", {}), "Take the curry."])
    node("middleware.test.ts", CHAT_URL=f"{chat.url}/v1", AGENT_URL=f"{model.url}/v1")


def test_the_manuals_examples_recall_the_allergy(node, chat):
    assert "Is allergic to peanuts" in node("example0.ts")
    assert REPLY in node("example1.ts", MODEL_URL=f"{chat.url}/v1")
    assert "allergic to peanuts" in json.dumps(chat.requests)


def test_the_extension_names_a_scope_as_the_service_does(node, tmp_path):
    scopes = make_repositories(tmp_path)
    source = """const { scopeOf } = await import("./node_modules/experience-memory/dist/extension/scope.js");
        console.log(JSON.stringify(await Promise.all(process.argv.slice(1).map(scopeOf))))"""
    assert json.loads(node("--input-type=module", "-e", source, *scopes)) == list(scopes.values())


def test_the_generated_files_are_current(begun):
    assert begun["drift"].result() == ""

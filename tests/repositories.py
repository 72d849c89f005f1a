"""Git repositories with the remotes, clones and worktrees that a scope is named from."""

import subprocess

_REMOTES = {
    "a": "git@example.com:Acme/web.git",
    "b": "https://example.com/acme/web/",
    "c": "ssh://git@example.com:22/acme/web",
    "d": "https://ada:token@example.com/acme/web/",
}


def make_repositories(folder):
    """Returns the scope that each folder should get, the enclosing one included."""

    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    for name, address in _REMOTES.items():
        git("init", name)
        git("-C", name, "remote", "add", "origin", address)
    git("init", "Local")
    scopes = {folder: None, folder / "Local": "local"} | {folder / name: "acme/web" for name in _REMOTES}
    for name in ("a", "Local"):
        git("-C", name, "commit", "--allow-empty", "-m", "first")
        git("-C", name, "worktree", "add", f"../{name}-tree")
        git("clone", name, f"{name}-clone")
        scopes |= dict.fromkeys((folder / f"{name}-tree", folder / f"{name}-clone"), scopes[folder / name])
    return scopes

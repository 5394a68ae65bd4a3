"""Real pip against an index on loopback: fetches that are cut off, shared, refused or capped."""

import signal
import socket
import time

import pytest
from mishaps import (
    CPU,
    SIGNALS,
    Started,
    eventually,
    exit_code_after,
    package_index,
    pip_settings,
    small_disk,
    statuses,
    with_mounts,
)

from iree_regress.system.faults import Fault
from iree_regress.toolchain import store
from support import IDENTITY


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def folders():
    return sorted(path.name for path in store.store_folder().iterdir() if path.is_dir())


@SIGNALS
def test_a_signal_during_a_fetch(project, number):
    project.add("a", IDENTITY)
    arguments = ("run", *CPU, "--iree", "3.4.0")
    with package_index("3.4.0") as index:
        index.flowing.clear()
        started = Started(project, *arguments, env=index.env)
        eventually(lambda: index.downloads)
        assert started.stop(number).code == exit_code_after(number)
        assert store.stored() == []
        if number == signal.SIGKILL:
            assert folders() == [".3.4.0.partial"]
            index.flowing.set()
            assert project.cli(*arguments, env=index.env).code == 0
        assert folders() == (["3.4.0"] if number == signal.SIGKILL else [])


def test_runs_at_once_on_an_empty_cache_share_one_fetch_and_a_cut_off_one_is_fetched_again(project):
    project.add("a", IDENTITY)
    arguments = ("run", *CPU, "--iree", "3.4.0")
    with package_index("3.4.0") as index:
        index.flowing.clear()
        runs = [Started(project, *arguments, "--json", "{json}", env=index.env) for _ in range(3)]
        eventually(lambda: index.downloads and all(map(has_the_fetch_lock_open, runs)))
        index.flowing.set()
        assert [statuses(run.finish()) for run in runs] == [{"a": "ok"}] * 3
        assert len(index.downloads) == 1
        (library,) = store.store_folder().rglob("libIREECompiler.so")
        library.write_bytes(bytes(10))
        assert project.cli(*arguments, "--no-cache", env=index.env).code == 0
        assert (len(index.downloads), library.stat().st_size) == (2, 1000)


def has_the_fetch_lock_open(run):
    return any(file.path.endswith(".fetch.lock") for file in run.open_files())


def test_no_network_is_a_fault_that_is_tried_once_and_spares_other_toolchains(project):
    project.add("a", "// RUN: true\n")
    project.add("b", "// RUN: true\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = pip_settings(f"http://127.0.0.1:{deaf.getsockname()[1]}/simple")
        arguments = ("history", "repros", "--iree", "3.4.0", "--iree", "installed", "--record")
        ran = project.cli(*arguments, "-j", 1, env=env | {"PIP_RETRIES": "1"}, with_json=True)
    assert (ran.code, statuses(ran), len(ran.json["faults"])) == (2, {"a": "ok", "b": "ok"}, 2)
    assert "cannot fetch IREE 3.4.0" in ran.err
    assert "Connection refused" in ran.err
    assert ran.err.count("Fetching IREE") == 1
    assert not (project.root / "golden").exists()


def test_an_unknown_version_is_a_fault_and_costs_no_cached_toolchain(project, monkeypatch):
    project.add("a", IDENTITY)
    put("3.4.0")
    monkeypatch.setenv("IREE_REGRESS_CACHE_LIMIT", "1000")
    with package_index("3.4.0") as index:
        ran = project.cli("run", "--iree", "3.4.7", env=index.env, with_json=True)
    assert (ran.code, ran.results, folders()) == (2, [], ["3.4.0"])
    assert "No matching distribution found for iree-base-compiler==3.4.7" in ran.err


def test_a_sweep_fits_a_disk_that_holds_two_toolchains_of_three(project, cache):
    project.add("a", IDENTITY)
    with package_index("3.4.0", "3.5.0", "3.6.0", library_size=10_000_000) as index:
        ran = Started(
            project,
            *("history", "a", *CPU, "--iree", "3.4.0..3.6.0", "-j", 3, "--json", "{json}"),
            env=index.env | {"IREE_REGRESS_CACHE_LIMIT": "21MB"},
            command=with_mounts(small_disk(cache, "22m")),
        ).finish()
    assert (ran.code, [r["outcome"] for r in ran.results]) == (0, ["pass"] * 3), ran.err
    assert len(index.downloads) == 3


def test_a_disk_too_small_for_a_toolchain(project, cache):
    project.add("a", IDENTITY)
    command = with_mounts(small_disk(cache, "2m"))
    with package_index("3.4.0", library_size=10_000_000) as index:
        ran = Started(project, "run", "--iree", "3.4.0", env=index.env, command=command).finish()
    assert (ran.code, "No space left on device" in ran.err) == (2, True), ran.err


def lease(name):
    def install(into):
        into.mkdir()
        (into / "iree-compile").write_bytes(bytes(1000))

    return store.lease(name, name, install)


def put(*names):
    for name in names:
        with lease(name):
            time.sleep(0.02)  # File times are coarse.


def test_the_least_recently_used_goes_first(monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_CACHE_LIMIT", "3kB")
    put("a", "b", "c", "a", "d")
    assert folders() == ["a", "c", "d"]


def test_one_in_use_stays_until_it_is_let_go(project, monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_CACHE_LIMIT", "1kB")
    with lease("a"):
        put("b")
        assert "a" in folders()
        refused = project.cli("toolchains", "remove", "a")
        assert (refused.code, "another run is using a" in refused.err) == (2, True)
    assert len(folders()) == 1


def test_a_cap_below_one_toolchain_keeps_the_newest(monkeypatch, capsys):
    monkeypatch.setenv("IREE_REGRESS_CACHE_LIMIT", "1")
    put("a", "b", "b")
    assert (folders(), capsys.readouterr().err.count("Fetching")) == (["b"], 2)


@pytest.mark.parametrize("manifest", ["", '{"size": 1000, "prog', "null", '{"programs": []}'])
def test_a_damaged_manifest_means_another_fetch(manifest):
    put("a")
    (store.store_folder() / "a/manifest.json").write_text(manifest)
    assert store.stored() == []
    put("a")
    assert [entry.size for entry in store.stored()] == [1000]


def test_remains_do_not_escape_the_cap():
    put("killed", "damaged")
    (store.store_folder() / "killed").rename(store.store_folder() / ".killed.partial")
    (store.store_folder() / "damaged/manifest.json").unlink()
    (store.store_folder() / "not-ours").mkdir()
    put("new")
    assert folders() == ["new", "not-ours"]


@pytest.mark.parametrize("where", ["environment", "pip.conf"])
def test_pip_settings_for_the_users_own_installs_do_not_break_a_fetch(project, tmp_path, where):
    elsewhere = tmp_path / "elsewhere"
    pins = project.write("pins.txt", "iree-base-compiler==1.0\n")
    settings = {
        **dict.fromkeys(["require-hashes", "dry-run", "user", "require-virtualenv", "json"], "1"),
        **dict.fromkeys(["prefix", "root", "target", "log", "report", "dest"], str(elsewhere)),
        **dict.fromkeys(["constraint", "requirement"], str(pins)),
        **{"quiet": "3", "verbose": "1", "no-binary": ":all:", "platform": "win32"},
        "abi": "cp38",
    }
    if where == "environment":
        env = {f"PIP_{name.upper().replace('-', '_')}": value for name, value in settings.items()}
    else:
        lines = "".join(f"{name} = {value}\n" for name, value in settings.items())
        env = {"PIP_CONFIG_FILE": str(project.write("pip.conf", f"[global]\n{lines}"))}
    with package_index("3.99.0") as index:
        ran = project.cli("toolchains", "fetch", "latest", env=index.env | env)
    assert (ran.code, folders(), elsewhere.exists()) == (0, ["3.99.0"], False), ran.err


def test_clean_and_the_cap_remove_only_what_they_made(project, cache, monkeypatch):
    digest = "ab" * 32
    made = [
        f"results/ab/{digest[2:]}.json",
        f"values/{digest}.npz",
        f"bisections/{digest}/{digest}.json",
    ]
    made.append(f"emulator/{digest[:16]}-libamdhip64.so")
    own = ["results/night.json", "results/ab/notes.json", "values/weights.npz", "bisections/log.md"]
    own += ["emulator/main.c", "toolchains/mine/manifest.json", "toolchains/removed/iree-compile"]
    put("removed", "old")
    (cache / "toolchains/old/.iree-regress").unlink()  # as format 1 has it
    assert store.remove("removed")
    for name in [*made, *own]:
        project.write(cache / name, '{"size": 5000}')
    assert project.cli("toolchains", "remove", "mine").code == 2
    with pytest.raises(Fault, match="did not make"):
        put("removed")
    assert project.cli("toolchains", "clean").code == 0
    assert folders() == ["mine", "removed"]
    monkeypatch.setenv("IREE_REGRESS_CACHE_LIMIT", "1")
    put("a", "b")
    assert folders() == ["b", "mine", "removed"]
    assert [name for name in [*made, *own] if (cache / name).exists()] == own
    assert not (cache / "bisections" / digest).exists()

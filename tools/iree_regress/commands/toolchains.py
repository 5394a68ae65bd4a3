"""iree-regress toolchains"""

from pathlib import Path

import click

from iree_regress.commands import options
from iree_regress.commands.terminal import say
from iree_regress.system.faults import Fault
from iree_regress.system.files import remove_cached
from iree_regress.system.formats import write_json
from iree_regress.system.progress import progress
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain import store
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.versions import Version


@click.group("toolchains", invoke_without_command=True)
@options.json_file
@click.pass_context
def command(ctx: click.Context, json_file: Path | None) -> None:
    """List, fetch or remove cached toolchains. With no command, list them."""
    if not ctx.invoked_subcommand:
        ctx.invoke(list_stored, json_file=json_file)


@command.command("list")
@options.json_file
def list_stored(json_file: Path | None) -> None:
    """List the toolchains in the cache."""
    entries = sorted(store.stored(), key=lambda entry: Version.of(entry.name))
    for entry in entries:
        say(f"{entry.name:<24} {entry.size / 1e6:>5.0f} MB")
    total = sum(entry.size for entry in entries)
    cap = round(store.size_cap() / 1e9, 1)
    say(f"{len(entries)} in {store.store_folder()}, {total / 1e9:.1f} of {cap:g} GB")
    if json_file:
        rows = [{"name": e.name, "path": str(e.folder), "size": e.size} for e in entries]
        write_json(json_file, {"format": 1, "toolchains": rows})


@command.command()
@click.argument("specs", nargs=-1, required=True, metavar="TOOLCHAIN...")
def fetch(specs: tuple[str, ...]) -> None:
    """Fetch toolchains ahead of time, and print where each one's compiler is."""
    toolchains = select_toolchains(specs)
    with progress("Fetching", len(toolchains)) as step:
        for toolchain in toolchains:
            with toolchain.open() as programs:
                say(f"{toolchain.version} {programs.compiler}")
            step()


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def remove(names: tuple[str, ...]) -> None:
    """Remove toolchains from the cache, by the names that `list` shows."""
    present = {entry.name for entry in store.stored()}
    if unknown := [name for name in names if name not in present]:
        raise Fault(f"the cache at {store.store_folder()} has no {', '.join(unknown)}")
    if busy := [name for name in names if not store.remove(name)]:
        raise Fault(f"another run is using {', '.join(busy)}")


@command.command()
def clean() -> None:
    """Empty the cache: results, torch's values, searches, the emulator and unused toolchains."""
    store.remove_remains()
    for entry in store.stored():
        if not store.remove(entry.name):
            say(f"kept {entry.name}, which another run is using")
    for name in ("results", "values", "bisections", "emulator", "reductions"):
        remove_cached(cache_folder() / name)

"""A toolchain: one IREE compiler and its runtime."""

import importlib.metadata
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.system.settings import nightly_index
from iree_regress.toolchain import releases, store
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.versions import Version


@dataclass(eq=False)
class Toolchain:
    version: Version
    spec: str
    """What to give --iree to get it again."""
    identity: str | None
    """Stands for its content in the result cache; None for a folder, which is never cached."""
    local: Programs | None = None
    """None for a release or nightly, which is fetched when it is first opened."""
    build_commit: str = ""
    """What a source build's results are recorded under; see `settle_commits`."""
    _fetched: Programs | None = field(default=None, repr=False)
    _unfetchable: str = field(default="", repr=False)
    """Why a fetch failed. With no network, each job's own try would wait for pip's retries."""

    @classmethod
    def release(cls, version: Version) -> Self:
        """A release or a nightly."""
        return cls(version, version.name, f"{version} {platform.system()} {platform.machine()}")

    @classmethod
    def folder(cls, path: Path) -> Self:
        path = path.absolute()
        programs = Programs.under(path)
        return cls(_version_of(programs, f"build:{path}"), str(path), None, programs)

    @classmethod
    def installed(cls) -> Self:
        try:
            packages = [
                importlib.metadata.distribution(name)
                for name in ("iree-base-compiler", "iree-base-runtime")
            ]
        except importlib.metadata.PackageNotFoundError as error:
            raise Fault(f"{error.name} is not installed: install it, or give --iree") from None
        roots = [Path(str(package.locate_file(""))) for package in packages]
        programs = Programs.under(*dict.fromkeys(roots))
        # iree-compile is a stub beside its library, so the whole folders tell the build.
        folders = {path.parent for path in programs.paths.values()}
        files = sorted(path for folder in folders for path in folder.iterdir() if path.is_file())
        identity = digest_of([(f, f.stat().st_size, f.stat().st_mtime_ns) for f in files])
        return cls(Version.of(packages[0].version), "installed", identity, programs)

    @property
    def is_at_hand(self) -> bool:
        return bool(self.local) or store.is_whole(store.store_folder() / self.version.name)

    @contextmanager
    def open(self) -> Iterator[Programs]:
        """Its programs, which stay on disk while this holds."""
        if self.local:
            yield self.local
            return
        self._raise_if_unfetchable()
        with store.lease(self.version.name, f"IREE {self.version}", self._install) as folder:
            self._fetched = self._fetched or Programs.under(folder)
            yield self._fetched

    def commit(self) -> str:
        """The commit it was built from; empty if it does not say."""
        if self.version.name in releases.COMMITS:
            return releases.COMMITS[self.version.name]
        with self.open() as programs:
            return programs.version_and_commit[1]

    def has_hip_driver(self) -> bool:
        if not self.local:
            return self.version >= releases.FIRST_WITH_HIP
        return self.local.has_hip_driver

    def has_gfx940(self) -> bool:
        if self.version.published and self.version <= releases.LAST_WITH_GFX940:
            return True
        if self.version.published and self.version >= releases.FIRST_WITHOUT_GFX940:
            return False
        with self.open() as programs:
            return programs.has_gfx940

    def _raise_if_unfetchable(self) -> None:
        if self._unfetchable:
            raise Fault(self._unfetchable)

    def _install(self, into: Path) -> None:
        self._raise_if_unfetchable()  # It may have waited behind the fetch that failed.
        links = nightly_index() if releases.is_nightly(self.version) else ""
        wanted = releases.requirements(self.version)
        faults = []
        for python in releases.WHEEL_PYTHONS:
            try:
                return store.install_wheels(wanted, into, [f"--python-version={python}"], links)
            except Fault as fault:
                faults.append(fault)
                # A newer release may have wheels for newer Pythons only.
                if (
                    not isinstance(fault, store.NoSuchWheel)
                    or self.version <= releases.RELEASES[-1]
                ):
                    break
        self._unfetchable = f"cannot fetch IREE {self.version}: {faults[0]}"
        raise Fault(self._unfetchable)


def _version_of(programs: Programs, fallback: str) -> Version:
    """As pip names it: release 3.14.0 calls itself 3.14.0rc20261115."""
    name, commit = programs.version_and_commit
    version = Version.of(name or fallback)
    for release in releases.RELEASES:
        if releases.COMMITS[release.name] == commit and release.release_key == version.release_key:
            return release
    if "_mlir_libs" in programs.compiler.parts:
        for metadata in programs.compiler.parents[3].glob("iree_base_compiler-*.dist-info"):
            return Version.of(metadata.stem.partition("-")[2])
    return version

"""An issue or a pull request, with its comments, gists and attachments."""

from contextlib import suppress
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from iree_regress.adding.report.versions import find_version
from iree_regress.adding.sources.archives import size_limit
from iree_regress.adding.sources.links import Link, find_links
from iree_regress.adding.sources.material import Material, ReportText, SourceFile, plain_text
from iree_regress.system.faults import Fault
from iree_regress.system.github import TOKEN_HINT, GitHub, NotFound
from iree_regress.system.progress import notice

MOST_LINKS = 20


def fetch_issue(
    site: str | None, repository: str, number: int, material: Material
) -> list[SourceFile]:
    """Puts the thread into `material`, and returns the files that it links to."""
    with GitHub() as github:
        fetcher = _Fetcher(github, material)
        if site and urlsplit(site).netloc not in ("github.com", "www.github.com", fetcher.host):
            raise Fault(f"{site} is not GitHub: set IREE_REGRESS_GITHUB_API to its API's address")
        try:
            fetcher.read_thread(repository, number)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise Fault(f"{github.api} did not answer as GitHub's API does") from None
        links = find_links("\n".join(text.content for text in material.texts))
        material.missing += [f"{link.url}: over {MOST_LINKS} links" for link in links[MOST_LINKS:]]
        return [file for link in links[:MOST_LINKS] for file in fetcher.follow(link)]


class _Fetcher:
    def __init__(self, github: GitHub, material: Material) -> None:
        self.github, self.material = github, material
        self.host = github.api.netloc.decode()
        self.file_hosts = {self.host}
        if self.host == "api.github.com":
            self.file_hosts |= {"github.com", "gist.githubusercontent.com"}

    def read_thread(self, repository: str, number: int) -> None:
        material, address = self.material, f"/repos/{repository}/issues/{number}"
        try:
            issue = self.github.get(address)
        except NotFound:
            hint = "" if self.github.has_token else f"; if it is private, {TOKEN_HINT}"
            raise Fault(f"there is no issue {repository}#{number}{hint}") from None
        material.title = str(issue["title"])
        material.issue = issue.get("html_url") or f"https://github.com/{repository}/issues/{number}"
        material.texts.append(ReportText("the description", _body(issue)))
        comments = list(self.github.items(f"{address}/comments"))
        for kind in ("reviews", "comments") if "pull_request" in issue else ():
            with suppress(NotFound):
                comments += self.github.items(f"/repos/{repository}/pulls/{number}/{kind}")
        material.texts += [ReportText(f"comment {n}", _body(c)) for n, c in enumerate(comments, 1)]
        day = self._day_of_commit() or issue.get("created_at")
        material.day = date.fromisoformat(day[:10]) if day else None

    def follow(self, link: Link) -> list[SourceFile]:
        try:
            if link.gist:
                return self._gist(link)
            if link.is_attachment:
                return [self._download(link.url, link.name)]
            raise Fault("only GitHub's own attachments and gists are fetched")
        except (Fault, KeyError, TypeError, ValueError, AttributeError) as cause:
            self.material.missing.append(f"{link.url}: {cause}")
            return []

    def _day_of_commit(self) -> Any:
        if commit := find_version(self.material.texts).commit:
            with suppress(Fault, KeyError):
                found = self.github.get(f"/repos/iree-org/iree/commits/{commit}")
                return found["commit"]["committer"]["date"]
        return None

    def _gist(self, link: Link) -> list[SourceFile]:
        try:
            listed = self.github.get(f"/gists/{link.gist}")["files"]
        except Fault:
            if "/raw/" not in link.url:
                raise
            # A raw link may name one file's content, which is no revision of the gist.
            return [self._download(link.url, link.name)]
        files = []
        for name, entry in listed.items():
            if entry.get("truncated"):
                files.append(self._download(entry["raw_url"], name))
            else:
                files.append(SourceFile(name, self.material.new_file()))
                files[-1].path.write_text(entry["content"], "utf-8", "replace")
        return files

    def _download(self, url: str, name: str) -> SourceFile:
        """A link is a stranger's, so it must not lead into the user's own network."""
        if urlsplit(url).netloc not in self.file_hosts:
            raise Fault(f"only files on the GitHub behind {self.host} are fetched")
        notice(f"fetching {name!r}")
        path = self.material.new_file()
        self.github.download(url, path, size_limit() - self.material.stored_bytes)
        self.material.stored_bytes += path.stat().st_size
        return SourceFile(name, path)


def _body(post: Any) -> str:
    return plain_text(str(post.get("body") or ""))

"""Files of public repositories at fixed commits, of which only those needed are downloaded."""

import io
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

GITHUB = "https://github.com"


class GitError(Exception):
    """A repository cannot be cloned, or lacks a file."""


def _git(directory: Path, *arguments: str, lines: Iterable[str] = ()) -> bytes:
    done = subprocess.run(
        ["git", f"--git-dir={directory}", *arguments],
        input="".join(f"{line}\n" for line in lines).encode(),
        capture_output=True,
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},  # for a repository that has gone
    )
    if done.returncode:
        raise GitError(f"{directory.name}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


class Repository:
    """One commit of a clone."""

    def __init__(self, directory: Path, commit: str, scratch: Path) -> None:
        self._directory, self._commit, self._scratch = directory, commit, scratch

    def read(self, path: str | Path) -> bytes:
        return self.blob(f"{self._commit}:{Path(path).as_posix()}")

    def blob(self, name: str) -> bytes:
        return _git(self._directory, "cat-file", "blob", name)

    def files(self, folder: str = ".") -> dict[str, str]:
        """The blob of each path below a folder, in git's order."""
        listing = _git(self._directory, "ls-tree", "-rz", self._commit, folder).decode()
        entries = (entry.split("\t", 1) for entry in listing.split("\0")[:-1])
        return {path: about.split()[2] for about, path in entries}

    def export(self, folder: str) -> Path:
        """Write out the files below a folder, and return where it is."""
        return self.export_files(self.files(folder)) / folder

    def export_files(self, files: Mapping[str, str]) -> Path:
        """Write out these paths, skipping any that a partial clone lacks and cannot get."""
        missing = self._download(set(files.values()))
        present = {path: blob for path, blob in files.items() if blob not in missing}
        stream = io.BytesIO(_git(self._directory, "cat-file", "--batch", lines=present.values()))
        for path in present:
            if (size := stream.readline().split()[-1]) != b"missing":
                (self._scratch / path).parent.mkdir(parents=True, exist_ok=True)
                (self._scratch / path).write_bytes(stream.read(int(size) + 1)[:-1])
        return self._scratch

    def _download(self, blobs: set[str]) -> set[str]:
        """Fetch in one request what git would fetch one by one. Returns what stays missing."""
        listing = _git(
            self._directory, "rev-list", "--objects", "--missing=print", "--no-walk", self._commit
        )
        lines = listing.decode(errors="replace").splitlines()
        missing = blobs & {line[1:] for line in lines if line.startswith("?")}
        if missing:
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "origin", "--no-tags")
            try:
                _git(
                    self._directory,
                    *fetch,
                    "--no-write-fetch-head",
                    "--filter=blob:none",
                    "--stdin",
                    lines=missing,
                )
            except GitError as error:
                _warn(f"{len(missing)} file(s) are left out, and the corpus may differ: {error}")
                return missing
        return set()


class Clones:
    """A folder of git directories, each named owner+name."""

    def __init__(
        self, folder: Path, commits: Mapping[str, str], scratch: Path, host: str = GITHUB
    ) -> None:
        self._folder, self._commits, self._scratch, self._host = folder, commits, scratch, host

    def __getitem__(self, name: str) -> Repository:
        """The repository owner/name at its commit, or at its newest if none is fixed."""
        directory = self._folder / name.replace("/", "+")
        commit = self._commits.get(name, "HEAD")
        if not directory.exists():
            self._clone(name, commit, directory)
        scratch = self._scratch / directory.name
        if (directory / ".git").exists():
            directory /= ".git"
        try:
            _git(directory, "cat-file", "-e", f"{commit}^{{commit}}")
        except GitError:
            _warn(f"{name} lacks the commit {commit}; its HEAD is used, and the corpus may differ")
            commit = "HEAD"
        return Repository(directory, commit, scratch)

    def _clone(self, name: str, commit: str, directory: Path) -> None:
        """Get one commit without its files, whole or not at all."""
        print(f"Cloning {name}", file=sys.stderr)
        self._folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._folder, prefix=".") as parent:
            draft = Path(parent, directory.name)
            _git(draft, "init", "--bare")
            _git(draft, "remote", "add", "origin", f"{self._host}/{name}")
            _git(draft, "fetch", "--depth=1", "--filter=blob:none", "--no-tags", "origin", commit)
            _git(draft, "update-ref", "HEAD", "FETCH_HEAD")
            draft.rename(directory)

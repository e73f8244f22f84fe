"""Reads driver releases into the ABI table, or makes a table file that gpukit loads."""

import argparse
import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.abi import emit, facts, manual, rules, source, table
from tools.abi.errors import AbiError
from tools.abi.tree import Tree


@dataclass
class Library:
    """What a table's folder holds."""

    folder: Path

    def __post_init__(self) -> None:
        self.listed = rules.load(self.folder / "allow.toml")
        self.releases = {release.version: release for release in facts.load(self.folder)}
        self.names = facts.load_names(self.folder / "names.txt")

    def read(self, wanted: str, repository: str, tools: Path) -> str:
        """Adds a release, given by its version or as a source tree, and returns its version."""
        if facts.VERSION.fullmatch(wanted) and not Path(wanted).is_dir():
            pinned = self.releases[wanted].commit if wanted in self.releases else None
            origin: contextlib.AbstractContextManager[tuple[Path, str | None]]
            origin = source.release(repository, wanted, pinned)
        else:
            origin = contextlib.nullcontext((Path(wanted), source.commit_of(Path(wanted))))
        with origin as (root, commit):
            release, names = Tree(root).read(self.listed, tools)
        release.commit = commit or self.releases.get(release.version, release).commit
        self.releases[release.version] = release
        # NVIDIA reuses numbers. A listed name wins, and then the one that was recorded first.
        for key, name in names.items():
            if key not in self.names or self.listed.lists(name):
                self.names[key] = name
        return release.version

    def ordered(self) -> list[facts.Facts]:
        return [self.releases[v] for v in sorted(self.releases, key=facts.version_key)]

    def build(self) -> table.Table:
        return table.build(self.listed, self.ordered(), self.names)

    def files(self, page: Path | None) -> dict[Path, str | None]:
        """The text that each file should have, or None for one that should not be there."""
        built = self.build()
        files: dict[Path, str | None] = dict.fromkeys(self.folder.glob("versions/*.txt"))
        files |= facts.dump(self.folder, self.ordered())
        files[self.folder / "names.txt"] = facts.dump_names(self.names)
        return files | ({page: manual.page(built, self.listed)} if page else {})


def update(files: dict[Path, str | None], check: bool) -> None:
    for path, text in files.items():
        if text == (path.read_text("utf-8-sig") if path.exists() else None):
            continue
        if check:
            raise AbiError(f"{path} is out of date")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/abi/generate", description=__doc__)
    add = parser.add_argument
    add("releases", nargs="*", metavar="RELEASE", help="a version, or a folder with its source")
    add("--all", action="store_true", help="read every pinned release again")
    add("--repository", default=source.UPSTREAM, help="a clone or URL that has the versions' tags")
    add("--output", type=Path, metavar="FILE", help="write a table file, and change nothing else")
    add("--check", action="store_true", help="write nothing; fail if a file is out of date")
    add("--table", type=Path, required=True, help="default: hal/rm/table")
    add("--manual", type=Path, help="default: docs/reference/calls.md")
    add("--tools", type=Path, help="default: the pinned compilers")
    add("--include", type=Path, metavar="FILE", help="write rows.inc, as the build does")
    options = parser.parse_args()
    if options.output and len(options.releases) != 1:
        parser.error("--output takes one release")
    try:
        library = Library(options.table)
        wanted = [*(library.releases if options.all else []), *options.releases]
        read = [library.read(one, options.repository, options.tools) for one in wanted]
        if options.output:
            update({options.output: emit.to_json(library.build(), read[-1:])}, options.check)
        elif options.include:
            options.include.write_text(emit.to_include(library.build(), library.listed))
        else:
            update(library.files(options.manual), options.check)
    except (AbiError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

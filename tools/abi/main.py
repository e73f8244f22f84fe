"""Makes the ABI table, after adding the driver releases whose source trees are given."""

import argparse
import sys
from pathlib import Path

from tools.abi import facts, rules, table
from tools.abi.emit import emit
from tools.abi.errors import AbiError
from tools.abi.tree import Tree


def generate(folder: Path, trees: list[Path], tools: Path) -> dict[Path, str]:
    """The text of every file that the table in `folder` should have."""
    listed = rules.load(folder / "allow.toml")
    releases = {path.stem: facts.load(path) for path in folder.glob("versions/*.txt")}
    names_file = folder / "names.txt"
    names = facts.load_names(names_file) if names_file.exists() else {}
    files = {}
    for root in trees:
        release, more_names = Tree(root).read(listed, tools)
        releases[release.version] = release
        files[folder / "versions" / f"{release.version}.txt"] = facts.dump(release)
        # NVIDIA reuses numbers. A listed name wins, and then the one that was recorded first.
        for key, name in more_names.items():
            if key not in names or name in listed.calls or name in listed.excluded:
                names[key] = name
    ordered = [releases[version] for version in sorted(releases, key=facts.version_key)]
    files[names_file] = facts.dump_names(names)
    files[folder / "rows.inc"] = emit(table.build(listed, ordered, names))
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/abi/generate", description=__doc__)
    parser.add_argument("trees", nargs="*", type=Path, metavar="TREE", help="a driver's source")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    parser.add_argument("--table", type=Path, required=True, help="default: hal/rm/table")
    parser.add_argument("--tools", type=Path, required=True, help="default: the pinned compilers")
    arguments = parser.parse_args()
    try:
        files = generate(arguments.table, arguments.trees, arguments.tools)
        changed = [p for p, text in files.items() if not p.exists() or p.read_text() != text]
        if arguments.check and changed:
            raise AbiError("\n".join(f"{path} is out of date" for path in changed))
        for path in changed:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[path])
    except (AbiError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

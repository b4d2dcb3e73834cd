"""Gathering the licences of what is really in a bundle, from the installed distributions."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_LIBRARY = re.compile(r"(lib.+?)(-[0-9a-f]{8})*\.(so|.*dylib)|(.+?)(-[0-9a-f]{32})?\.dll")


class Part(NamedTuple):
    name: str
    facts: list[str]
    texts: dict[str, Path]  # By the name of the copy.


def gather(target: Path, sources: set[Path]) -> None:
    """`sources` are the files that the bundle was made from."""
    parts = [_python(), *_packages(sources), *_system_packages(sources)]
    for part in parts:
        for name, text in part.texts.items():
            (copy := target / part.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    for text in (*HERE.glob("*GPL-*.txt"), HERE / "Apache-2.0.txt"):
        shutil.copy(text, target)
    notice = (HERE / "NOTICE.txt").read_text(encoding="utf-8")
    (target / "README.txt").write_text("\n".join([notice, *map(_paragraph, parts)]), encoding="utf-8")


def _paragraph(part: Part) -> str:
    facts = [*filter(None, part.facts), *([] if part.texts else ["It came with no licence file."])]
    lines = (textwrap.fill(fact, 100, initial_indent="  ", subsequent_indent="    ") for fact in facts)
    return "\n".join([part.name, *lines, ""])


def _python() -> Part:
    places = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    texts = {path.name: path for path in places if path.exists()}
    return Part(f"python-{platform.python_version()}", ["PSF-2.0", "https://www.python.org"], texts)


def _packages(sources: set[Path]) -> Iterator[Part]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {str(file): Path(file.locate()) for file in package.files or ()}
        if bundled := sources.intersection(files.values()):
            facts = [_terms(package), _address(package), _libraries(bundled)]
            yield Part(f"{package.name}-{package.version}", facts, _texts(files))


def _texts(files: dict[str, Path]) -> dict[str, Path]:
    return {
        re.sub(r"^.*\.dist-info/(licenses/)?", "", name): path
        for name, path in files.items()
        if _LICENCE_FILE.search(name) and not name.startswith("..") and path.suffix not in (".py", ".pyc")
    }


def _terms(package: Distribution) -> str:
    fields = package.metadata
    classes = [c.split(" :: ")[-1] for c in fields.get_all("Classifier", []) if c.startswith("License ::")]
    stated = fields.get("License", "").strip().partition("\n")[0]  # Some put the whole text there.
    return fields.get("License-Expression") or ", ".join(classes) or stated


def _address(package: Distribution) -> str:
    links = [link.partition(",")[2].strip() for link in package.metadata.get_all("Project-URL", [])]
    return package.metadata.get("Home-page") or next(iter(links), "")


def _libraries(files: set[Path]) -> str:
    names = sorted({found[1] or found[4] for file in files if (found := _LIBRARY.match(file.name))})
    return f"Carries {', '.join(names)}" if names else ""


def _system_packages(sources: set[Path]) -> Iterator[Part]:
    """Libraries that came from no wheel. Only Debian's packages can be asked for their terms."""
    wheels = Path(sysconfig.get_path("platlib"))
    for library in sorted(sources):
        is_pythons = library.name.startswith("libpython")
        if _LIBRARY.match(library.name) and not library.is_relative_to(wheels) and not is_pythons:
            terms = Path("/usr/share/doc", _debian_package(library), "copyright")
            yield Part(
                library.name, ["From the build machine"], {terms.name: terms} if terms.exists() else {}
            )


def _debian_package(library: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    pattern = f"*/{library.parent.name}/{library.name}"  # /lib and /usr/lib are one folder.
    owner = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True, check=False)
    return owner.stdout.partition(":")[0]

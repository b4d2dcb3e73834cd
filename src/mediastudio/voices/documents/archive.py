"""Opening the zip archives that Word and EPUB files are, within limits."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from mediastudio.errors import StudioError

MOST_MARKUP = 64_000_000  # Bytes. A long novel has 5 MB.
LARGEST_COVER = 30_000_000

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    LookupError,
    NotImplementedError,
    RecursionError,
)
_ENCRYPTED = 1  # A flag of a zip's member.
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


class BookArchive:
    """zipfile never unpacks more than the size that a member states, so those sizes are what is limited."""

    def __init__(self, archive: zipfile.ZipFile, filename: str) -> None:
        self._archive = archive
        self._filename = filename
        self._names = set(archive.namelist())
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def markup(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & _ENCRYPTED:
            raise StudioError("encrypted_file", f"{self._filename} is encrypted with a password.")
        self._unpacked += member.file_size
        if self._unpacked > MOST_MARKUP:
            limit = f"{MOST_MARKUP // 10**6} MB of text and markup"
            raise StudioError("too_large", f"{self._filename} unpacks to more than {limit}.")
        return self._archive.read(member)

    def xml(self, name: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.markup(name))

    def picture(self, name: str) -> bytes | None:
        if name not in self:
            return None
        member = self._archive.getinfo(name)
        is_usable = member.file_size <= LARGEST_COVER and not member.flag_bits & _ENCRYPTED
        return self._archive.read(member) if is_usable else None


@contextmanager
def opened_archive(path: Path) -> Iterator[BookArchive]:
    with path.open("rb") as file:
        if file.read(4) == _OFFICE_CONTAINER:
            advice = "has a password, or is in Word's old format. Save it as .docx with no password"
            raise StudioError("encrypted_file", f"{path.name} {advice}.")
        try:
            with zipfile.ZipFile(file) as archive:
                yield BookArchive(archive, path.name)
        except (*_DAMAGE, OSError, ValueError) as error:
            message = f"{path.name} is cut off or damaged, so it has no text that can be read."
            raise StudioError("unreadable_file", message) from error


def member_at(link: str, inside: str) -> str:
    """The member that a link in the member `inside` leads to."""
    target = unquote(link.partition("#")[0])
    joined = posixpath.join(posixpath.dirname(inside), target) if target else inside
    return posixpath.normpath(joined).lstrip("/")

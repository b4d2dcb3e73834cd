"""Reading Word files as Markdown."""

import zipfile
from pathlib import Path

from mediastudio.errors import StudioError

MAX_UNPACKED = 2_000_000_000
MAX_UNPACKED_XML = 64_000_000  # Parsing takes some 30 times this in memory. A long novel has 5 MB.


def check_unpacked_size(path: Path) -> None:
    """zipfile never unpacks more than the sizes that are stated here."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile as error:
        raise _damaged(path) from error
    xml = sum(member.file_size for member in members if "/media/" not in member.filename)
    for size, limit, what in (
        (xml, MAX_UNPACKED_XML, " of text and markup"),
        (sum(member.file_size for member in members), MAX_UNPACKED, ""),
    ):
        if size > limit:
            sizes = f"{size / 1e6:,.0f} MB{what}, and the limit is {limit // 10**6:,} MB"
            raise StudioError("too_large", f"{path.name} unpacks to {sizes}.")


def markdown_of(path: Path) -> str:
    import mammoth
    import markdownify

    check_unpacked_size(path)
    try:
        with path.open("rb") as file:
            html = mammoth.convert_to_html(
                file, style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda _image: []
            ).value
        text = markdownify.markdownify(html, heading_style="ATX", bullets="-", table_infer_header=True)
    except Exception as error:  # A broken part fails wherever the reader first meets it.
        raise _damaged(path) from error
    if not text.strip():
        raise StudioError("no_text", f"{path.name} has no text.")
    return f"{text.strip()}\n"


def _damaged(path: Path) -> StudioError:
    message = f"{path.name} is cut off or damaged, so it has no text that can be read."
    return StudioError("unreadable_file", message)

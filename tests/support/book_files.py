"""Small books in the formats that a script is read from."""

import io
import zipfile

import typst
from PIL import Image

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
    '<rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>'
)


def cover_picture():
    Image.new("RGB", (300, 300), "teal").save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def write_epub(path, pages, contents=(), more=None):
    """`pages` has each file's body, and `contents` has (link, title) pairs."""
    items = "".join(
        f'<item id="p{n}" href="text/page%20{n}.xhtml" media-type="application/xhtml+xml"/>'
        for n in reversed(range(len(pages)))
    )
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    package = f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>The Northern Grounds</dc:title><dc:creator>A. Writer</dc:creator>
        <dc:creator id="t">A. Translator</dc:creator><meta refines="#t" property="role">trl</meta></metadata>
        <manifest>{items}<item id="nav" href="nav.xhtml" properties="nav"/>
        <item id="c" href="cover.png" properties="cover-image" media-type="image/png"/></manifest>
        <spine><itemref idref="nav"/>{spine}</spine></package>"""
    links = "".join(f'<li><a href="{link}">{title}</a></li>' for link, title in contents)
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "book/content.opf": package,
        "book/cover.png": cover_picture(),
        "book/nav.xhtml": f'<h1>Contents</h1><nav epub:type="toc"><ol>{links}</ol></nav>',
    }
    for n, body in enumerate(pages):
        members[f"book/text/page {n}.xhtml"] = (
            f"<html><head><title>x</title></head><body>{body}</body></html>"
        )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | (more or {})).items():
            archive.writestr(name, content)
    return path


def write_pdf(path, source):
    """`source` is Typst markup."""
    path.write_bytes(typst.compile(source.encode(), ignore_system_fonts=True))
    return path

"""The one function that shows an asset in a reply or on the clipboard."""

import html
import re
from urllib.parse import quote

from mediastudio.library.amounts import size_text
from mediastudio.library.asset import Asset

_MARKUP = re.compile(r"([\\`*_\[\]()<>&~|!$])")


def embed(asset: Asset, link: str, data_url: str | None = None) -> str:
    """Markdown. A `data:` URL only ever feeds a picture or a player: a browser would run a linked one."""
    name = _MARKUP.sub(r"\\\1", " ".join(asset.filename.split()))
    target = _address(link)
    source = _address(data_url) if data_url else target
    attributes = f'controls src="{html.escape(source)}" title="{html.escape(asset.filename)}"'
    if asset.kind == "image":
        return f"![{name}]({source})"
    if asset.kind == "audio":
        return f"<audio {attributes}></audio>"
    if asset.kind == "video":
        size = f' width="{asset.info.width}" height="{asset.info.height}"' if asset.info.width else ""
        return f"<video {attributes}{size}></video>"
    if link.lstrip().lower().startswith("data:"):
        raise ValueError("A data: URL must not be a link's target.")
    return f"[{name}]({target})" + (f" · {size_text(asset.size)}" if asset.kind == "document" else "")


def _address(url: str) -> str:
    return quote(url, safe="%/:?&=;,+@")

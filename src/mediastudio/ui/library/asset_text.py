"""An asset's origin, owner, date and cost, as text."""

import datetime
from decimal import Decimal

from mediastudio.catalog.money import amount_text, number_text
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.lineage import Lineage
from mediastudio.library.query import Match

EDIT_NAMES = {"crop": "Crop or resize…", "trim": "Trim…", "frame": "Take a frame…", "sound": "Take the sound"}
_MADE_BY = {
    "crop": "Cropped",
    "trim": "Trimmed",
    "frame": "Frame",
    "sound": "Sound",
    "mask": "Mask",
    "captions": "Captioned",
    "convert": "Converted",
}


def owner_text(owner: str) -> str:
    return "You" if owner == PERSON else owner


def origin_text(asset: Asset) -> str:
    """One word for how the asset was made."""
    if asset.edit:
        is_resized = asset.edit["name"] == "crop" and not asset.edit["options"].get("crop")
        return "Resized" if is_resized else _MADE_BY.get(asset.edit["name"], "Edited")
    return "Converted" if asset.parent_id else "Generated" if asset.job_id else "Imported"


def match_text(match: Match) -> str:
    if match.holder and match.holder.parent_id:
        return f"Found in {match.holder.filename}"
    return "Found in an answer" if match.place == "answer" else f"Found in its {match.place}"


def created_text(asset: Asset) -> str:
    return f"{datetime.datetime.fromtimestamp(asset.created_at):%d %b %Y, %H:%M}".lstrip("0")


def run_text(member: Asset, count: int) -> str:
    """What several results of one run are called."""
    if member.is_spoken_line:
        return counted(count, "spoken line")
    return f"{count:,} from {member.run_name}" if member.run_name else counted(count, "variation")


def cost_text(asset: Asset) -> str:
    """In credits, and empty if it was free or its cost is not known."""
    return f"≈ {number_text(Decimal(str(asset.cost)))}" if asset.cost else ""


def lineage_cost_text(lineage: Lineage) -> str:
    gaps = " A file that went into it has been removed, so there may be more." if lineage.has_gaps else ""
    if not lineage.credits and not lineage.unpriced_jobs:
        return f"Making this cost nothing.{gaps}"
    jobs = counted(lineage.paid_jobs, "paid job")
    if lineage.unpriced_jobs == lineage.paid_jobs:
        return f"Making this took {jobs} of unknown cost.{gaps}"
    unknown = f", {lineage.unpriced_jobs} of unknown cost" if lineage.unpriced_jobs else ""
    return f"Making this cost ≈ {amount_text(lineage.credits)}, in {jobs}{unknown}.{gaps}"

"""A large library, written in bulk. Importing as many files one by one would take an hour."""

import hashlib
import random
import shutil
import time
from contextlib import closing

from PIL import Image

from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.library import Library
from mediastudio.library.records import batches, columns_of
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import thumbnail
from mediastudio.settings import Settings
from mediastudio.store.database import Database
from mediastudio.store.tables import assets, jobs, labels
from tests.support import samples

COMMON = ["a", "the", "of", "on", "lighthouse", "harbour", "portrait", "golden", "storm", "灯塔", "море"]
_JOB = {"input": {}, "state": "succeeded", "position": 0, "revision": 1, "worker_crashes": 0}
_JOB |= {"cancel_requested": False, "searched": False, "origin": "submitted", "charged": "no"}


def stock(folder, count):
    """Each asset has a hash of its own, so it loads its own thumbnail, but its files are links to a few."""
    folder.root.mkdir(parents=True, exist_ok=True)
    chance = random.Random(count)
    originals = _originals(folder.root / "originals")
    words = COMMON + ["".join(chance.choices("etaoinshrdlu", k=chance.randint(4, 9))) for _ in range(5000)]
    with closing(Database.open(folder.database)) as database:
        index = Library(database, folder, Settings()).index
        began = time.time() - count * 60
        for batch in batches(range(count)):
            made = [_asset(n, began + n * 60, chance.choice(originals), folder) for n in batch]
            with database.write() as db:
                db.execute(jobs.insert(), [_job(asset, chance, words) for asset in made if asset.job_id])
                db.execute(assets.insert(), [columns_of(asset) for asset in made])
                tags = [{"kind": "tag", "name": chance.choice(COMMON), "asset_id": a.id} for a in made[::9]]
                db.execute(labels.insert(), tags)
                index.refresh(db, [asset.id for asset in made])
    shutil.rmtree(folder.root / "originals")
    return folder


def _originals(root):
    root.mkdir()
    paths = [samples.saved(root / "a.wav", samples.tone(2)), samples.saved(root / "v.mp4", samples.clip())]
    for seed in range(14):
        small = Image.frombytes("RGB", (48, 36), random.Random(seed).randbytes(48 * 36 * 3))
        small.resize((1024, 768), Image.Resampling.BICUBIC).save(root / f"{seed}.jpg")
        paths.append(root / f"{seed}.jpg")
    found = [(path, probe(path)) for path in paths]
    for path, info in found[1:]:
        path.with_suffix(".small").write_bytes(thumbnail(path, info))
    return found


def _asset(n, moment, original, folder):
    """Of every twelve, four are one run's variations and two were imported."""
    (path, info) = original
    sha256 = hashlib.sha256(b"%d" % n).hexdigest()
    number = round(moment) * 1000
    _link(folder.assets, sha256, path)
    if info.kind != "audio":  # As import leaves it: a waveform is drawn when it is first seen.
        _link(folder.cache / "thumbnails", sha256, path.with_suffix(".small"))
    origin = {
        "job_id": f"job_{n:016x}",
        "job_output": 0,
        "model_id": f"acme/{n // 12 % 30}",
        "cost": n % 97 or None,
    }
    return Asset(
        *(f"ast_{n:016x}", f"shot-{n}{path.suffix}", info, path.stat().st_size, sha256, "local", moment),
        owner="default" if n % 50 == 7 else PERSON,
        starred=n % 40 == 0,
        number=number,
        run=number - n % 12 * 60_000 if n % 12 < 4 else number,
        **(origin if n % 12 < 10 else {}),
    )


def _job(asset, chance, words):
    prompt = " ".join(words[int(len(words) ** chance.random()) - 1] for _ in range(24))  # Zipf's law.
    named = {"id": asset.job_id, "model_id": asset.model_id, "model_name": asset.model_id, "prompt": prompt}
    return _JOB | named | {"requester": asset.owner, "created_at": asset.created_at}


def _link(root, sha256, original):
    (root / sha256[:2]).mkdir(parents=True, exist_ok=True)
    (root / sha256[:2] / sha256).hardlink_to(original)

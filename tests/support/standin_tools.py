"""What the stand-in's tools do, and its ledger of charges."""

import datetime
import itertools
import threading
import time
from dataclasses import dataclass, field
from urllib.parse import quote

import jsonschema

from tests.support import samples

PAGE = 100
_ENDINGS = {"failed": "generation_failed", "canceled": "generation_canceled", "expired": "generation_expired"}


class ToolError(Exception):
    def __init__(self, code, message=""):
        self.code = code
        self.message = message or code


@dataclass
class RemoteJob:
    id: str
    model: dict
    input: dict
    key: str
    due: float
    created_at: str
    ending: str = "succeeded"
    status: str = "running"
    files: list = field(default_factory=list)


class Tools:
    def __init__(self, models, origin):
        self.models = {model["id"]: model for model in models}
        self.jobs = {}
        self.ledger = []  # Each job that was charged, as the service itself would tell it.
        self.job_seconds = 0.0
        self.next_ending = "succeeded"
        self.lists_by_kind = True  # Off, the catalog can only be searched.
        self.drive = {}  # Path to bytes.
        self.file_ids = {}  # `drv_…` to path.
        self.clock_ahead = 0.0  # Seconds by which the service's clock is ahead. Raising it lets time pass.
        self.states_sizes = True  # Whether a picture's row has its width and height.
        self.tickets = {}  # Unused ones, by their secret.
        self.link_epoch = 0  # Raising it expires every link issued so far.
        self._origin = origin
        self._numbers = itertools.count(1)
        self._uploads = itertools.count(1)
        self._changed = threading.Condition()
        self._closed = False

    def now(self):
        return time.time() + self.clock_ahead

    def close(self):
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def finish_all(self):
        with self._changed:
            self.job_seconds = 0
            for job in self.jobs.values():
                job.due = 0
                self._settle(job)
            self._changed.notify_all()

    def media__list_models(self, key, query="", kind="", category="", cursor="0"):
        is_bare = not (query or kind or category)
        rows = [
            {name: value for name, value in model.items() if name != "input_schema"}
            for model in self.models.values()
            if (model.get("featured") if is_bare else query or self.lists_by_kind)
            and not model.get("unlisted")
            and query.lower() in model["name"].lower()
            and kind in ("", model["kind"])
            and category in ("", model["category"])
        ]
        end = int(cursor) + PAGE
        return {"models": rows[int(cursor) : end], "next_cursor": str(end) if end < len(rows) else None}

    def media__get_model(self, key, model):
        if model not in self.models:
            raise ToolError("unknown_model", f"No model {model}")
        return self.models[model]

    def media__list_voices(self, key, query="", language="", licensed_only=False, limit=20, page=1):
        rows = [
            {
                "voice_id": f"v{n:02}",
                "name": f"Narrator {n}",
                "languages": ["zh" if n % 3 else "en"],
                "licensed": n < 5,
                **({"sample_url": f"{self._origin}/samples/{n}"} if n != 9 else {}),
            }
            for n in range(30)
        ]
        rows = [
            row
            for row in rows
            if query.lower() in row["name"].lower() and language in ("", *row["languages"])
        ]
        rows = [row for row in rows if row["licensed"] or not licensed_only]
        return {"voices": rows[(page - 1) * limit : page * limit]}

    def media__generate(self, key, model, input, wait_seconds=45):
        found = self.media__get_model(key, model)
        if found["price"]["state"] != "priced":
            raise ToolError("pricing_unavailable")
        schema = found["input_schema"] | {"additionalProperties": False}
        if error := next(jsonschema.Draft202012Validator(schema).iter_errors(input), None):
            raise ToolError("invalid_input", error.message)
        if missing := [path for path in _drive_paths(input) if path not in self.drive]:
            raise ToolError("file_missing", f"No file {missing[0]}")
        with self._changed:
            job_id = f"job_remote{next(self._numbers)}"
            due = time.monotonic() + self.job_seconds
            created_at = datetime.datetime.fromtimestamp(self.now(), datetime.UTC).isoformat()
            self.jobs[job_id] = RemoteJob(job_id, found, input, key, due, created_at, self.next_ending)
            self.next_ending = "succeeded"
        if not wait_seconds:
            return {"job_id": job_id, "status": "running", "model": model}
        return self.media__get_result(key, job_id, wait_seconds)

    def media__get_result(self, key, job_id, wait_seconds=0):
        job = self._job(key, job_id)
        deadline = time.monotonic() + wait_seconds
        with self._changed:
            while self._settle(job) == "running" and time.monotonic() < deadline and not self._closed:
                self._changed.wait(min(deadline, job.due) - time.monotonic())
        if job.status in _ENDINGS:
            raise ToolError(_ENDINGS[job.status], f"The supplier says: {job.status}")
        result = {"job_id": job.id, "status": job.status, "model": job.model["id"]}
        assets = [self._asset(job, number) for number in range(len(job.files))]
        return result | {"kind": job.model["kind"], "assets": assets} if assets else result

    def media__cancel(self, key, job_id):
        job = self._job(key, job_id)
        with self._changed:
            if self._settle(job) == "running":
                job.status = "canceled"
                self._changed.notify_all()
        return {"job_id": job.id, "status": job.status}

    def media__list_jobs(self, key, limit=20):
        with self._changed:
            newest = list(
                itertools.islice((job for job in reversed(self.jobs.values()) if job.key == key), limit)
            )
            described = [(job.id, self._settle(job), job.model["id"], job.created_at) for job in newest]
        return {
            "jobs": [
                dict(zip(("job_id", "status", "model", "created_at"), row, strict=True)) for row in described
            ]
        }

    def drive__create_upload(self, key, mime_type, size_bytes):
        number = next(self._uploads)
        secret = f"ticket-{number}"
        path = f"tmp/uploads/{number}"
        self.tickets[secret] = (path, mime_type, size_bytes)
        headers = {"Authorization": f"Bearer {secret}", "Content-Type": mime_type}
        return {
            "upload_url": f"{self._origin}/uploads",
            "lands_at": path,
            "method": "PUT",
            "headers": headers,
        }

    def drive__move(self, key, to, **source):
        if source["from"] not in self.drive:
            raise ToolError("file_missing")
        self.drive[to] = self.drive.pop(source["from"])
        return {"path": to}

    def drive__get(self, key, path=None, file_id=None):
        path = path or self.file_ids.get(file_id)
        if path not in self.drive:
            raise ToolError("file_missing")
        url = f"{self._origin}/drive/{quote(path)}?secret-signature={self.link_epoch}"
        return {"path": path, "size_bytes": len(self.drive[path]), "url": url}

    def _job(self, key, job_id):
        """Each key stands for an organization of its own."""
        if job_id not in self.jobs or self.jobs[job_id].key != key:
            raise ToolError("job_not_found")
        return self.jobs[job_id]

    def _settle(self, job):
        if job.status == "running" and time.monotonic() >= job.due:
            job.status = job.ending
            if job.status == "succeeded":
                job.files = _make_files(job)
                self.drive |= {f"tmp/media/{job.id}/{n}": content for n, (_, content) in enumerate(job.files)}
                self.ledger.append(job)
        return job.status

    def _asset(self, job, number):
        mime_type, content = job.files[number]
        is_measured = self.states_sizes and mime_type == "image/png"
        measures = dict(zip(("width", "height"), _picture_size(job), strict=True)) if is_measured else {}
        return measures | {
            "id": f"art_{job.id}_{number}",
            "mimeType": mime_type,
            "size": len(content),
            "uri": f"{self._origin}/artifacts/{job.id}/{number}?secret-signature={self.link_epoch}",
            "path": f"tmp/media/{job.id}/{number}",
        }


def _make_files(job):
    if job.model["kind"] == "video":
        return [("video/mp4", samples.clip())]
    if job.model["id"].startswith("fish-audio/"):  # Each call comes at a level of its own.
        number = int(job.id.removeprefix("job_remote"))
        count = job.input.get("n", 1)
        levels = [0.9 / 2 ** ((number + n) % 4) for n in range(count)]
        return [("audio/mpeg", samples.babble(2, level, 44_100, "MP3")) for level in levels]
    if job.model["kind"] == "audio":
        return [("audio/mpeg", samples.tone(3, format="MP3"))]
    seed = int(job.id.removeprefix("job_remote")) * 10
    count = job.input.get("num_images", 1)
    return [("image/png", samples.noise(_picture_size(job), seed + n)) for n in range(count)]


def _picture_size(job):
    """Named sizes are made small, to keep tests quick."""
    size = job.input.get("image_size")
    if isinstance(size, dict):
        return size.get("width", 512), size.get("height", 512)
    return (48, 48) if size == "square" else (64, 48)


def _drive_paths(value):
    if isinstance(value, dict | list):
        return [
            path
            for part in (value.values() if isinstance(value, dict) else value)
            for path in _drive_paths(part)
        ]
    return [value] if isinstance(value, str) and value.startswith(("tmp/", "Media Studio/")) else []

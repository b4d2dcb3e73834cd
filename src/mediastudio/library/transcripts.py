"""Transcripts in the database. An asset may have several, each with its original. These methods block."""

import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, and_, func, select, true

from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.family import keep
from mediastudio.library.index import SearchIndex
from mediastudio.library.records import read_asset, read_assets
from mediastudio.library.search_terms import searchable, terms_of
from mediastudio.store.database import Database, among
from mediastudio.store.tables import assets, transcripts
from mediastudio.transcripts.merging import merged_changes
from mediastudio.transcripts.parts import with_part
from mediastudio.transcripts.stored import UNCORRECTED, marked, packed, unmarked, unpacked
from mediastudio.transcripts.transcript import Transcript

_LONG = ("original", "corrected", "folded")
_IS_CHANGED = transcripts.c.corrected.is_not(None)
_IS_CORRECTED = func.substr(transcripts.c.corrected, 1, len(UNCORRECTED)) != UNCORRECTED


class RecordingPart(NamedTuple):
    number: int = 1
    total: int = 1


class TranscriptSummary(NamedTuple):
    """A transcript without its words."""

    id: str
    asset: Asset
    maker: str
    language: str
    speakers: int  # Those who say anything. 0 means that there is no speech.
    is_corrected: bool  # Its words or speakers differ from the original's.
    missing_parts: tuple[int, ...]
    changed_at: float
    is_changed: bool = False  # Anything does, if only a cut or a cue.


class OpenedTranscript(NamedTuple):
    listed: TranscriptSummary
    transcript: Transcript


class RemovedTranscript(NamedTuple):
    """A deleted transcript's row, which is all that is needed to put it back."""

    row: dict[str, Any]


class TranscriptRecords:
    def __init__(self, database: Database, index: SearchIndex) -> None:
        self._database = database
        self._index = index

    def add(
        self,
        transcript_id: str,
        asset_id: str,
        transcript: Transcript,
        maker: str,
        requester: str = PERSON,
        part: RecordingPart = RecordingPart(),  # noqa: B008 (it cannot change)
    ) -> None:
        """Stores a transcript or one part, which joins both original and corrections. Safe to repeat."""
        with self._database.write() as db:
            read_asset(db, asset_id)
            old = db.execute(transcripts.select().where(transcripts.c.id == transcript_id)).first()
            missing = old.missing_parts if old else [*range(1, part.total + 1)]
            if part.number not in missing:
                return
            original, corrected = _joined(old, transcript, part)
            row = _columns(corrected or original) | {"id": transcript_id, "asset_id": asset_id}
            row |= {
                "original": packed(original),
                "corrected": corrected and marked(packed(corrected), packed(original)),
            }
            row |= {"maker": maker, "missing_parts": [n for n in missing if n != part.number]}
            db.execute(transcripts.insert().prefix_with("OR REPLACE"), row)
            self._changed(db, asset_id, requester == PERSON)

    def save(self, listed: TranscriptSummary, transcript: Transcript, base: Transcript | None = None) -> None:
        """Stores a corrected transcript. `listed` is the one from which the corrections began.

        With `base`, only what differs from that is stored, and others' changes since then are kept.
        """
        body = packed(transcript)
        row = _columns(transcript)
        base_body = base and packed(base)
        with self._database.write() as db:
            now = _stored(db, listed.id)
            if not now or tuple(now.missing_parts) != listed.missing_parts:
                raise StudioError(
                    "transcript_changed", "This transcript has changed meanwhile. Open it again."
                )
            present = unmarked(now.corrected or now.original)
            if base_body and base_body != present:
                # All three are taken as they are stored, since storing rounds the times.
                transcript = merged_changes(unpacked(base_body), unpacked(body), unpacked(present))
                body = packed(transcript)
                row = _columns(transcript)
            self._update(db, now, body, row, is_persons_work=True)
            keep(db, transcript.edit.asset_ids)

    def change(
        self, transcript_id: str, change: Callable[[Transcript], Transcript], requester: str = PERSON
    ) -> OpenedTranscript:
        """Stores what `change` makes of the transcript. It is asked again if another change comes first."""
        while True:
            # The change may be slow, and every other writer would wait if it were made inside the write.
            with self._database.read() as db:
                read = _stored(db, transcript_id)
            if read is None:
                raise StudioError("transcript_not_found", f"There is no transcript {transcript_id}.")
            present = unmarked(read.corrected or read.original)
            transcript = change(unpacked(present))
            body = packed(transcript)
            row = _columns(transcript)
            with self._database.write() as db:
                if _stored(db, transcript_id) != read:
                    continue
                if body != present:
                    self._update(db, read, body, row, is_persons_work=requester == PERSON)
                    keep(db, transcript.edit.asset_ids)
                [listed] = _listed(db, transcripts.c.id == transcript_id)
            return OpenedTranscript(listed, transcript)

    def open(self, transcript_id: str, original: bool = False) -> OpenedTranscript:
        body = func.coalesce(*([] if original else [transcripts.c.corrected]), transcripts.c.original, "")
        with self._database.read() as db:
            db.exec_driver_sql("BEGIN")  # So that a part cannot land between the two reads.
            found = _listed(db, transcripts.c.id == transcript_id)
            text = db.scalar(select(body).where(transcripts.c.id == transcript_id))
        if not found or not text:
            raise StudioError("transcript_not_found", f"There is no transcript {transcript_id}.")
        return OpenedTranscript(found[0], unpacked(text))

    def exists(self, transcript_id: str) -> bool:
        with self._database.read() as db:
            return db.scalar(select(transcripts.c.id).where(transcripts.c.id == transcript_id)) is not None

    def of_asset(self, asset_id: str) -> TranscriptSummary | None:
        """The asset's transcript that was last corrected, cut or subtitled, or else its latest."""
        with self._database.read() as db:
            found = _listed(db, transcripts.c.asset_id == asset_id)
        return max(found, key=lambda listed: (listed.is_changed, listed.changed_at), default=None)

    def listing(
        self, text: str = "", also: Collection[str] = (), limit: int = 500
    ) -> list[TranscriptSummary]:
        """The transcripts that hold `text`, and all those of the assets in `also`, the newest first."""
        said = [func.instr(transcripts.c.folded, f" {term}") > 0 for term in terms_of(text)]
        wanted = and_(true(), *said) | among(transcripts.c.asset_id, also)
        with self._database.read() as db:
            return _listed(db, wanted, assets.c.trashed_at.is_(None), limit=limit)

    def remove(self, transcript_id: str) -> RemovedTranscript:
        with self._database.write() as db:
            removing = transcripts.delete().where(transcripts.c.id == transcript_id).returning(transcripts)
            if (row := db.execute(removing).mappings().first()) is None:
                raise StudioError("transcript_not_found", f"There is no transcript {transcript_id}.")
            self._changed(db, row["asset_id"], False)
        return RemovedTranscript(dict(row))

    def put_back(self, removed: RemovedTranscript) -> None:
        with self._database.write() as db:
            read_asset(db, removed.row["asset_id"])
            db.execute(transcripts.insert().prefix_with("OR IGNORE"), removed.row)
            self._changed(db, removed.row["asset_id"], False)

    def _update(
        self, db: Connection, old: Row[Any], body: str, row: dict[str, Any], is_persons_work: bool
    ) -> None:
        corrected = None if body == old.original else marked(body, old.original)
        db.execute(
            transcripts.update().where(transcripts.c.id == old.id).values(row | {"corrected": corrected})
        )
        self._changed(db, old.asset_id, is_persons_work)

    def _changed(self, db: Connection, asset_id: str, is_persons_work: bool) -> None:
        keep(db, [asset_id] if is_persons_work else [])
        self._index.refresh(db, [asset_id])


def _stored(db: Connection, transcript_id: str) -> Row[Any] | None:
    columns = (column for column in transcripts.c if column.name != "folded")
    return db.execute(select(*columns).where(transcripts.c.id == transcript_id)).first()


def _joined(
    old: Row[Any] | None, new: Transcript, part: RecordingPart
) -> tuple[Transcript, Transcript | None]:
    if part.total == 1:
        return new, None
    original = with_part(unpacked(old.original) if old else Transcript(), new, part.number)
    return original, with_part(unpacked(old.corrected), new, part.number) if old and old.corrected else None


def _columns(transcript: Transcript) -> dict[str, Any]:
    return {
        "folded": searchable(transcript.text),
        "language": transcript.language,
        "speakers": len({turn.speaker for turn in transcript.turns}),
        "changed_at": time.time(),
    }


def _listed(
    db: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[TranscriptSummary]:
    short = [column for column in transcripts.c if column.name not in _LONG]
    query = select(*short, _IS_CORRECTED.label("is_corrected"), _IS_CHANGED.label("is_changed")).join_from(
        transcripts, assets
    )
    order = (assets.c.number.desc(), transcripts.c.id)
    rows = db.execute(query.where(*conditions).order_by(*order).limit(limit)).all()
    found = {a.id: a for a in read_assets(db, among(assets.c.id, [row.asset_id for row in rows]))}
    return [
        TranscriptSummary(
            id=row.id,
            asset=found[row.asset_id],
            maker=row.maker,
            language=row.language,
            speakers=row.speakers,
            is_corrected=bool(row.is_corrected),
            missing_parts=tuple(row.missing_parts),
            changed_at=row.changed_at,
            is_changed=bool(row.is_changed),
        )
        for row in rows
    ]

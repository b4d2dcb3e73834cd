"""Choosing how recordings are to be transcribed, with the price on the button."""

import functools
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.library.amounts import counted, size_text
from mediastudio.library.asset import Asset
from mediastudio.media.tracks import SoundTrack, are_alternatives
from mediastudio.runs.run import Consent, RunPlan
from mediastudio.studio.transcripts.languages import LANGUAGES, SIZES
from mediastudio.studio.transcripts.transcription import (
    MOST_SPEAKERS,
    TranscribeOptions,
    names_in,
    track_name,
)
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.dialogs import field, fill_dialog
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.formatting import length_clock, shortened
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import Notice
from mediastudio.ui.widgets.price_button import PriceButton, cost_text
from mediastudio.ui.widgets.tick_box import TickBox

_CODES = ["", *sorted(LANGUAGES, key=LANGUAGES.__getitem__)]
_HOSTED = "Only the sound is sent to CoreSpeed, which also finds the speakers. The language is a hint."
_IN_PARTS = "A recording of over 60 minutes goes in parts, and its speakers need matching across them."
_PAID = "This has been sent with the same choices before, so that transcript is used, at no cost."
_PARTLY_PAID = "Some of this has been sent with the same choices before, and is not paid for again."
MOST_NAMED = 5


class TranscribeDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        assets: Sequence[Asset],
        window_settings: QSettings,
        connect_account: OnClick,
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self._assets = assets
        self._window_settings = window_settings
        self._connect_account = connect_account
        self._pricing_task = LatestTask(self)
        self._starting_task = LatestTask(self)
        self._labelling_task = LatestTask(self)
        self._groups: list[list[Quote]] = []
        self._listing_tracks_task = LatestTask(self)
        self._track_numbers: list[int | None] = [None]  # The track's number for each row of `track`.
        self.jobs: list[Job] = []
        self.backend = Chips({"local": "Local", "hosted": "Hosted"}, self.price)
        self.language = Combo("Language", ["Detect it", *(LANGUAGES[code] for code in _CODES[1:])])
        self.speakers = Combo("Speakers", ["Detect", *map(str, range(1, MOST_SPEAKERS + 1))])
        self.track = Combo("Sound track", [])
        self.model = Combo("Model", [*SIZES])
        self.names = line_edit("Names to favour", "Stornoway, Siobhán, CoreSpeed")
        # Version 0.1.0 kept the last choice with the window. It counts until the next becomes the setting.
        size = window_settings.value("whisper_size", link.studio.transcription.usual_size)
        self.model.setCurrentText(str(size))
        self.names.setText(str(window_settings.value("names_to_favour", "")))
        self.names.textChanged.connect(lambda text: window_settings.setValue("names_to_favour", text))
        self.verbatim = TickBox("Keep ums and uhs, to cut them later")
        self.verbatim.setChecked(bool(window_settings.value("keep_fillers", False, type=bool)))
        self.verbatim.toggled.connect(lambda is_on: window_settings.setValue("keep_fillers", is_on))
        self.translate = TickBox("Translate into English")
        self.translate.toggled.connect(self.price)
        self.remark = WrappingLabel(role="muted")
        self.left_out = WrappingLabel(role="warning")
        self.notice = Notice()
        self.download_notice = DownloadNotice(link)
        self.start_button = PriceButton("Transcribe")
        self.fresh = TickBox("Pay for it again")
        self.fresh.toggled.connect(self.price)
        self._shown_credits = Decimal(0)
        self._lay_out()
        self.model.currentIndexChanged.connect(self.price)  # Not every size can translate.
        self.speakers.currentIndexChanged.connect(self.price)  # One speaker needs no further download.
        self.start_button.clicked.connect(self._on_start)
        self.names.returnPressed.connect(self.start_button.click)
        self._labelling_task.start(self._label_sizes())
        self._listing_tracks_task.start(self._list_tracks())
        self.price()

    def price(self) -> None:
        for widget in (self._local, self.translate):
            widget.setVisible(self.backend.value == "local")
        self.start_button.show_cost("", enabled=False)
        self._pricing_task.start(self._price())

    def _lay_out(self) -> None:
        choices = row(field("Model", self.model), field("Speakers", self.speakers))
        choices.setStretch(0, 2)  # A model's name is followed by the size of its download.
        choices.setStretch(1, 1)
        self._local = QWidget()
        column(
            choices, field("Names and terms to favour", self.names), self.verbatim, on=self._local, spacing=14
        )
        one = self._assets[0].filename
        length = length_clock(sum(asset.info.duration or 0 for asset in self._assets))
        title = (
            f"Transcribe {counted(len(self._assets), 'file') if len(self._assets) > 1 else shortened(one)}"
        )
        buttons = row(button("Cancel", self.reject), self.start_button)
        buttons.setStretch(1, 1)
        self._track_field = QWidget()
        column(field("Sound track", self.track), on=self._track_field)
        self._track_field.hide()
        heading = row(self.backend, WrappingLabel(length, "muted"))
        fill_dialog(
            self,
            title,
            heading,
            field("Language", self.language),
            self._track_field,
            self._local,
            self.translate,
            self.remark,
            self.fresh,
            self.left_out,
            self.notice,
            self.download_notice,
            buttons,
        )
        self.fresh.hide()

    async def _label_sizes(self) -> None:
        ready = await self._link.run(self._link.studio.transcription.ready_sizes())
        for place, (name, size) in enumerate(SIZES.items()):
            download = "" if name in ready else f" · {size_text(size.megabytes * 1_000_000)} to get"
            self.model.setItemText(place, name.capitalize().replace("-", " ") + download)

    async def _list_tracks(self) -> None:
        """Offers the tracks that every file has, if there are several."""
        common: list[SoundTrack] | None = None
        has_languages = False
        for asset in self._assets:
            try:
                tracks = await self._link.run(self._link.studio.transcription.tracks(asset))
            except StudioError:
                continue  # Pricing names such a file and leaves it out, as it does a file with no sound.
            if tracks:
                has_languages = has_languages or are_alternatives(tracks)
                common = tracks if common is None else _in_both(common, tracks)
        if common is None or len(common) < 2:
            return
        self._track_numbers += [track.number for track in common]
        usual = "The one in that language, or the default" if has_languages else "All, mixed"
        self.track.addItems([usual, *(f"Track {track_name(track)}" for track in common)])
        self.track.currentIndexChanged.connect(self.price)
        self._track_field.show()

    def _options(self) -> TranscribeOptions:
        language = _CODES[self.language.currentIndex()]
        size = [*SIZES][self.model.currentIndex()]
        names = names_in(self.names.text())
        speakers = self.speakers.currentIndex() or None
        track = self._track_numbers[max(0, self.track.currentIndex())]
        is_local = self.backend.value == "local"  # The two switches are hidden otherwise.
        return TranscribeOptions(
            backend=self.backend.value,
            language=language,
            size=size,
            speakers=speakers,
            names=names,
            track=track,
            fresh=self.fresh.isChecked(),
            verbatim=is_local and self.verbatim.isChecked(),
            translate=is_local and self.translate.isChecked(),
        )

    async def _quote(self) -> None:
        """Quotes each file. A file with no sound is named and left out, and the rest go on."""
        run = self._link.run
        transcription = self._link.studio.transcription
        groups = []
        refusals = []
        for asset in self._assets:
            try:
                groups.append(await run(transcription.quote(asset, self._options())))
            except StudioError as error:
                if error.code in ("not_connected", "invalid_input"):
                    raise
                refusals.append(shortened(error.message))
        more = [f"And {len(refusals) - MOST_NAMED} more."] if len(refusals) > MOST_NAMED else []
        self.left_out.say("\n".join([*refusals[:MOST_NAMED], *more]))
        self._groups = groups

    async def _price(self) -> None:
        self.notice.say("")
        try:
            await self._quote()
        except StudioError as error:
            self._refuse(error)
            return
        quotes = [quote for group in self._groups for quote in group]
        self.download_notice.show_for([quote.model_use for quote in quotes if quote.model.is_local])
        in_parts = f" {_IN_PARTS}" if len(quotes) > len(self._groups) else ""
        is_hosted = self.backend.value == "hosted"
        price = await self._link.run(self._link.studio.runs.price(self._plans()))
        self._shown_credits = price.credits
        paid = "" if not price.reused else f" {_PARTLY_PAID}" if price.to_make else f" {_PAID}"
        self.remark.say(
            _HOSTED + in_parts + paid if is_hosted else " ".join({q.remark for q in quotes}).strip()
        )
        self._local.setVisible(not is_hosted and not (quotes and all(quote.remark for quote in quotes)))
        self.fresh.setVisible(is_hosted and (bool(price.reused) or self.fresh.isChecked()))
        if not quotes:
            self.start_button.show_cost("Nothing to listen to", enabled=False)
        elif not price.to_make:
            self.start_button.show_cost("Paid for already", enabled=True)
        else:
            self.start_button.show_cost(cost_text(quotes[0].model.price, price.credits), enabled=True)
        self.start_button.setDefault(True)

    def _plans(self) -> list[RunPlan]:
        return [RunPlan.of(parts) for parts in self._groups]

    def _on_start(self) -> None:
        if not self._starting_task.is_busy:
            self._starting_task.start(self._start())

    async def _start(self) -> None:
        try:
            await self._quote()
            started = await with_consent(
                self,
                self._link,
                functools.partial(self._link.studio.runs.start, self._plans()),
                title="Send this to CoreSpeed?",
                yes="Transcribe",
                consent=Consent(shown_credits=self._shown_credits),
            )
            if started is None:
                return
            self.jobs = started.jobs
        except StudioError as error:
            self.notice.say(error.message)
            return
        await self._make_size_usual()
        self.accept()

    async def _make_size_usual(self) -> None:
        """Otherwise finding fillers or translating would next ask to download another Whisper."""
        studio = self._link.studio
        options = self._options()
        if options.backend != "local":
            return
        self._window_settings.remove("whisper_size")
        if options.size != studio.transcription.usual_size:
            with suppress(StudioError, OSError):  # The transcription has started, whether or not this saves.
                await self._link.run(studio.preferences.choose("whisper_size", options.size))

    def _refuse(self, error: StudioError) -> None:
        self.download_notice.show_for([])
        has_no_key = error.code == "not_connected"
        self.notice.say(error.message, ("Connect CoreSpeed", self._connect_account) if has_no_key else None)
        self.start_button.show_cost("Needs an account" if has_no_key else "", enabled=False)


def _in_both(first: Sequence[SoundTrack], second: Sequence[SoundTrack]) -> list[SoundTrack]:
    """The tracks whose numbers both files have. One that they describe differently keeps only its number."""
    numbers = {track.number for track in second}
    shared = (track for track in first if track.number in numbers)
    return [track if track in second else SoundTrack(track.number) for track in shared]

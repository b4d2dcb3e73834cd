"""Mixing Kokoro's voices with sliders, for a new blend or one that was saved."""

import functools
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from PySide6.QtCore import Signal

from mediastudio.backends.mixes import (
    LONGEST_SAMPLE_SENTENCE,
    Mix,
    mix_of,
    mix_text,
    percentages,
    read_mix,
    sample_mixes,
)
from mediastudio.backends.models import ModelUse, Voice
from mediastudio.runs.run import RunPlan
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.design_page import DesignPage
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.inputs import Combo, Slider, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.own_voices import OwnVoice
from mediastudio.voices.sound_cue import SoundCue

BLEND_MODEL = "local/voice-blend"
FEWEST_PARTS = 4
_FIRST_MIX = {"af_heart": 0.6, "am_michael": 0.4}
_SPARE_VOICES = ("af_heart", "am_michael", "bf_emma", "bm_george")  # For the rows that a mix leaves empty.


class BlendPart(NamedTuple):
    voice: Combo
    slider: Slider
    share: Label


class BlendPage(DesignPage):
    _progressed = Signal(str, float)  # Emitted from the engine's thread.

    def __init__(
        self, link: StudioLink, speaker: Speaker, voices: list[Voice], blend: OwnVoice | None = None
    ) -> None:
        """`voices` are Kokoro's, and `blend` is a saved one to open."""
        super().__init__(link, speaker)
        self._blend = blend
        self._listening_task = LatestTask(self)
        self._asked: dict[LatestTask, object] = {}  # What each task is working on.
        # A mix is kept exactly until a control moves, since the sliders have only whole percentages.
        self._exact_mix: Mix | None = None
        mix = _by_id(read_mix(blend.mix), voices) if blend else _FIRST_MIX
        self._choices = _choices(voices, mix)
        self.parts = [self._part(number) for number in range(1, max(FEWEST_PARTS, len(mix)) + 1)]
        self.sentence = line_edit("The sentence to try it on", "A sentence of your own")
        self.sentence.setMaxLength(LONGEST_SAMPLE_SENTENCE)
        self.download_notice = DownloadNotice(link)
        self.listen_button = button("Listen", self.listen, "accent")
        self.vary_button = button("Try four mixes like it", self.vary)
        self.copy_button = button("Save as another", self._save_copy)
        self._saving_row.addWidget(self.copy_button)
        advice = "Free, on this computer. The mix speaks the language of its largest part."
        if blend:
            advice += " Saving changes the voice wherever it is cast."
        column(
            WrappingLabel(advice, "muted"),
            *(row(*part, spacing=12) for part in self.parts),
            row(Label("Try it on", "muted"), self.sentence, spacing=12),
            self.download_notice,
            row(self.listen_button, self.vary_button, None),
            self.samples,
            self.remark,
            None,
            self._saving_row,
            on=self,
            spacing=10,
        )
        self.copy_button.setHidden(blend is None)
        if blend:
            self.name.setText(blend.name)
            self.sentence.setText(blend.sentence)
            self.save_button.setText("Save changes")
        self.sentence.returnPressed.connect(self.listen)
        self.samples.current_changed.connect(lambda: self._show_mix(self._mixes()[self.samples.current]))
        self._progressed.connect(lambda words: self._say(words))
        self._show_mix(mix)

    def mix(self) -> Mix:
        voice_ids = [[*self._choices][part.voice.currentIndex()] for part in self.parts]
        return self._exact_mix or mix_of(voice_ids, [part.slider.value() for part in self.parts])

    def listen(self) -> None:
        self._ask(self._listen, self._listening_task)

    def vary(self) -> None:
        self._listening_task.cancel()  # The first of the four is the same mix.
        self._ask(self._vary, self._working_task)

    def _ask(self, work: Callable[[], Awaitable[None]], slot: LatestTask) -> None:
        """A second click for the same sounds does nothing, and one for other sounds replaces the first."""
        controls = [(part.voice.currentIndex(), part.slider.value()) for part in self.parts]
        wanted = (controls, self.sentence.text())
        self._attempt(work, slot, replaces=self._asked.get(slot) != wanted)
        self._asked[slot] = wanted

    def _part(self, number: int) -> BlendPart:
        combo = Combo(f"Voice {number}", [*self._choices.values()])
        combo.setFixedWidth(250)
        combo.currentIndexChanged.connect(lambda: self._on_control())
        slider = Slider(f"Share of voice {number}")
        slider.setRange(0, 100)
        slider.valueChanged.connect(lambda: self._on_control())
        share = Label(role="muted")
        share.setFixedWidth(36)
        return BlendPart(combo, slider, share)

    def _on_control(self) -> None:
        self._exact_mix = None
        shares = percentages([part.slider.value() for part in self.parts])
        for part, share in zip(self.parts, shares, strict=True):
            part.share.setText(f"{share}%")
        heard = [[*self._choices][part.voice.currentIndex()] for part in self.parts if part.slider.value()]
        self.download_notice.show_for([ModelUse(BLEND_MODEL, {"voice_ids": heard})])

    def _show_mix(self, mix: Mix) -> None:
        voice_ids = [*dict.fromkeys([*mix, *_SPARE_VOICES, *self._choices])][: len(self.parts)]
        shares = percentages([mix.get(voice_id, 0) for voice_id in voice_ids])
        for part, voice_id, share in zip(self.parts, voice_ids, shares, strict=True):
            part.voice.setCurrentIndex([*self._choices].index(voice_id))
            part.slider.setValue(share)
        self._exact_mix = mix

    def _mixes(self) -> list[Mix]:
        assert self.job
        return sample_mixes(self.job.input["voice_ids"], self.job.input["weights"], len(self.job.assets))

    def _name_of_sample(self, place: int) -> str:
        return " / ".join(map(str, percentages([*self._mixes()[place].values()])))

    async def _listen(self) -> None:
        run = self._link.run
        voices = self._link.studio.voices
        sentence = self.sentence.text()
        self._say("Speaking")
        [voice] = await run(voices.find([mix_text(self.mix())]))
        assert voice
        sound = await run(voices.sample(voice, progress=self._progressed.emit, sentence=sentence))
        self._say("")
        self._speaker.play("blend", SoundCue(sound.path, sound.gain_to()))

    async def _vary(self) -> None:
        mix = self.mix()
        values = {"voice_ids": [*mix], "weights": [*mix.values()]}
        sentence = {"text": self.sentence.text().strip()} if self.sentence.text().strip() else {}
        quote = await self._link.run(self._link.studio.jobs.quote(BLEND_MODEL, values | sentence))
        start = functools.partial(self._link.studio.runs.start, [RunPlan.of([quote])], front=True)
        if started := await with_consent(self, self._link, start, title="Make these mixes?", yes="Make"):
            await self._follow(started.jobs[0], play=True)

    async def _make_voice(self) -> Voice:
        if self._blend is None:
            return await self._add()
        change = self._link.studio.own_voices.change_blend
        return await self._link.run(
            change(self._blend.id, self.name.text(), self.mix(), self.sentence.text())
        )

    async def _add(self) -> Voice:
        add = self._link.studio.own_voices.add_blend
        return await self._link.run(add(self.name.text(), self.mix(), self.sentence.text()))

    def _save_copy(self) -> None:
        async def save() -> None:
            self.saved.emit(await self._add())

        if self._blend and self.name.text().strip().casefold() == self._blend.name.casefold():
            self.name.setFocus()
            self.name.selectAll()
            self._say("Give the new voice a name of its own, and press Save as another.")
        else:
            self._attempt(save, self._saving_task)


def _by_id(mix: Mix, voices: list[Voice]) -> Mix:
    """A mix from the command line may give its parts by name, as in `heart*2+adam`."""
    ids = {name.casefold(): voice.id for voice in reversed(voices) for name in (voice.name, voice.id)}
    return mix_of([ids.get(name.casefold(), name) for name in mix], [*mix.values()])


def _choices(voices: list[Voice], mix: Mix) -> dict[str, str]:
    """The words for each voice id. A part whose folder is no longer in use stays, so that it is seen."""
    listed = {voice.id: f"{voice.name} · {voice.description.replace(' · Kokoro', '')}" for voice in voices}
    return listed | {voice_id: f"{voice_id} · missing" for voice_id in mix if voice_id not in listed}

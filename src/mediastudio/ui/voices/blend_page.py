"""Mixing Kokoro's voices with sliders."""

import functools

from PySide6.QtCore import Signal

from mediastudio.backends.mixes import Mix, mix_of, mix_text, sample_mixes
from mediastudio.backends.models import Voice
from mediastudio.runs.run import RunPlan
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.design_page import DesignPage
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.consent import with_consent
from mediastudio.ui.widgets.inputs import Combo, Slider
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.sound_cue import SoundCue

BLEND_MODEL = "local/voice-blend"
_FIRST_MIX = {"af_heart": 60, "am_michael": 40, "bf_emma": 0, "bm_george": 0}


class BlendPage(DesignPage):
    _progressed = Signal(str, float)  # Emitted from the engine's thread.

    def __init__(self, link: StudioLink, speaker: Speaker, voices: list[Voice]) -> None:
        """`voices` are Kokoro's."""
        super().__init__(link, speaker)
        self._voices = voices
        self.parts = [self._part(voice_id, weight) for voice_id, weight in _FIRST_MIX.items()]
        self.listen_button = button("Listen", lambda: self._attempt(self._listen), "accent")
        self.vary_button = button("Try four mixes like it", lambda: self._attempt(self._vary))
        advice = WrappingLabel(
            "Free, on this computer. The mix speaks the language of its largest part.", "muted"
        )
        rows = [row(*part, spacing=12) for part in self.parts]
        buttons = row(self.listen_button, self.vary_button, None)
        column(advice, *rows, buttons, self.samples, self.remark, None, self._saving_row, on=self, spacing=10)
        self.samples.current_changed.connect(self._take_sample)
        self._progressed.connect(lambda words: self._say(words))
        self._show_shares()

    def mix(self) -> Mix:
        return mix_of(self._chosen(), [slider.value() for _, slider, _ in self.parts])

    def _chosen(self) -> list[str]:
        return [self._voices[combo.currentIndex()].id for combo, _, _ in self.parts]

    def _part(self, voice_id: str, weight: int) -> tuple[Combo, Slider, Label]:
        combo = Combo(
            "Voice",
            [f"{voice.name} · {voice.description.replace(' · Kokoro', '')}" for voice in self._voices],
        )
        combo.setCurrentIndex([voice.id for voice in self._voices].index(voice_id))
        combo.setFixedWidth(250)
        slider = Slider("Its share")
        slider.setRange(0, 100)
        slider.setValue(weight)
        slider.valueChanged.connect(lambda: self._show_shares())
        share = Label(role="muted")
        share.setFixedWidth(36)
        return combo, slider, share

    def _show_shares(self) -> None:
        total = sum(slider.value() for _, slider, _ in self.parts) or 1
        for _, slider, share in self.parts:
            share.setText(f"{slider.value() / total:.0%}")

    def _mixes(self) -> list[Mix]:
        assert self.job
        return sample_mixes(self.job.input["voice_ids"], self.job.input["weights"], len(self.job.assets))

    def _name_of_sample(self, place: int) -> str:
        mix = self._mixes()[place]
        assert self.job
        return " / ".join(f"{mix.get(voice_id, 0) * 100:.0f}" for voice_id in self.job.input["voice_ids"])

    def _take_sample(self) -> None:
        shares = [*self._mixes()[self.samples.current].items()]
        for number, (combo, slider, _) in enumerate(self.parts):
            if number < len(shares):
                combo.setCurrentIndex([voice.id for voice in self._voices].index(shares[number][0]))
            slider.setValue(round(shares[number][1] * 100) if number < len(shares) else 0)

    async def _listen(self) -> None:
        run = self._link.run
        voices = self._link.studio.voices
        self._say("Speaking")
        [voice] = await run(voices.find([mix_text(self.mix())]))
        assert voice
        sound = await run(voices.sample(voice, may_download=True, progress=self._progressed.emit))
        self._say("")
        self._speaker.play("blend", SoundCue(sound.path, sound.gain_to()))

    async def _vary(self) -> None:
        mix = self.mix()
        run = self._link.run
        jobs = self._link.studio.jobs
        quote = await run(jobs.quote(BLEND_MODEL, {"voice_ids": [*mix], "weights": [*mix.values()]}))
        start = functools.partial(self._link.studio.runs.start, [RunPlan.of([quote])], front=True)
        if started := await with_consent(self, self._link, start, title="Make these mixes?", yes="Make"):
            await self._follow(started.jobs[0], play=True)

    async def _make_voice(self) -> Voice:
        return await self._link.run(self._link.studio.own_voices.add_blend(self.name.text(), self.mix()))

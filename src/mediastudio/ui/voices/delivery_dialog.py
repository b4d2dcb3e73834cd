"""Speed, pauses, and the hosted model."""

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, Slider
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.voices.script import Delivery, Script

_STEPS = 20  # Slider steps in one unit.


class LabelledSlider(QWidget):
    def __init__(self, name: str, low: float, high: float, value: float, unit: str) -> None:
        super().__init__()
        self.slider = Slider(name)
        shown = Label(role="muted")
        label = Label(name, "field")
        label.setFixedWidth(164)
        shown.setFixedWidth(44)
        self.slider.setRange(round(low * _STEPS), round(high * _STEPS))
        self.slider.setValue(round(value * _STEPS))
        self.slider.valueChanged.connect(lambda: shown.setText(f"{self.value:g}{unit}"))
        shown.setText(f"{self.value:g}{unit}")
        row(label, self.slider, shown, on=self)

    @property
    def value(self) -> float:
        return self.slider.value() / _STEPS


class DeliveryDialog(QDialog):
    def __init__(self, parent: QWidget, script: Script, models: dict[str, str]) -> None:
        super().__init__(parent.window())
        delivery = script.delivery
        self._models = models | (
            {} if delivery.hosted_model in models else {delivery.hosted_model: delivery.hosted_model}
        )
        self.speed = LabelledSlider("Speed", 0.5, high=2, value=delivery.speed, unit="×")
        self.sentence_pause = LabelledSlider(
            "Pause between sentences", 0, high=3, value=delivery.sentence_pause, unit=" s"
        )
        self.line_pause = LabelledSlider("Pause between lines", 0, high=5, value=script.line_pause, unit=" s")
        self.model = Combo("Model for hosted voices", [*self._models.values()])
        self.model.setCurrentIndex([*self._models].index(delivery.hosted_model))
        again = (
            "A line whose sound these change is spoken again. Hosted models set their own sentence pauses."
        )
        buttons = row(None, button("Cancel", self.reject), button("Apply", self.accept, "accent"))
        fill_dialog(
            self,
            "Pace",
            self.speed,
            self.sentence_pause,
            self.line_pause,
            field("Model for hosted voices", self.model),
            WrappingLabel(again, "muted"),
            buttons,
        )

    def delivery(self) -> Delivery:
        return Delivery(
            speed=self.speed.value,
            sentence_pause=self.sentence_pause.value,
            hosted_model=[*self._models][self.model.currentIndex()],
        )


async def edit_delivery(parent: QWidget, link: StudioLink, draft: ScriptDraft) -> None:
    models = await link.run(link.studio.speech_jobs.hosted_models())
    dialog = DeliveryDialog(parent, draft.script, models)
    if await accepted(dialog):
        draft.change(delivery=dialog.delivery(), line_pause=dialog.line_pause.value)

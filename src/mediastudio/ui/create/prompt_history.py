"""Stepping through earlier prompts without losing the one being typed."""


class PromptHistory:
    def __init__(self) -> None:
        self.prompts: list[str] = []  # The latest first.
        self._trail: list[str] = []
        self._place = 0

    def add(self, prompt: str) -> None:
        if prompt:
            self.prompts = [prompt, *(other for other in self.prompts if other != prompt)]
            self._trail = []

    def step(self, typed: str, steps_back: int) -> str:
        if not self._trail or typed != self._trail[self._place]:
            # Whatever was typed stays at the near end, ahead of anything typed before it.
            self._trail = list(dict.fromkeys([typed, *filter(None, self._trail[:1]), *self.prompts]))
            self._place = 0
        self._place = max(0, min(len(self._trail) - 1, self._place + steps_back))
        return self._trail[self._place]

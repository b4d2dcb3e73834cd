"""A vision-language model, run through transformers."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from mediastudio.backends.local.torch_extra import best_device, precision_for
from mediastudio.backends.local.vision.loops import looped_tokens
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError, first_line

Prompt = Sequence[str | Image.Image]

LONGEST_ANSWER = 512  # Tokens.
_USUAL_CONTEXT = 4096
_REPETITION_PENALTY = 1.1

transformers.logging.disable_progress_bar()


class VisionModel:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._device = best_device()
        self.has_gpu: bool = self._device.type != "cpu"
        try:
            self._load(folder)
        except torch.OutOfMemoryError as error:
            raise self._too_large() from error
        except Exception as error:  # Each architecture has its own ways to fail.
            message = f"{name} is not a vision-language model that can be run here: {first_line(error)}"
            raise StudioError("model_unusable", message) from error

    def count_tokens(self, text: str) -> int:
        return len(
            self._processor.tokenizer.encode(self._plain(text), add_special_tokens=False, verbose=False)
        )

    def room_after(self, prompt: Prompt) -> int:
        """The tokens that could be added to it, and still leave room for the longest answer."""
        context = getattr(self._model.config.get_text_config(), "max_position_embeddings", _USUAL_CONTEXT)
        return int(context - LONGEST_ANSWER - self._inputs(prompt)["input_ids"].shape[1])

    def reply(self, prompt: Prompt, report: Report) -> tuple[str, bool]:
        """The text, and whether it was cut off."""
        inputs = self._inputs(prompt)
        asked = inputs["input_ids"].shape[1]

        def is_looping(tokens: Any, *_args: Any, **_options: Any) -> Any:
            if tokens.shape[1] == asked + 1:
                report(Progress("Answering"))
            return torch.tensor([looped_tokens(tokens[0, asked:].tolist()) > 0], device=tokens.device)

        # An answer should be free to quote the transcript, so only its own words count as repeats.
        penalty = transformers.RepetitionPenaltyLogitsProcessor(_REPETITION_PENALTY, asked)
        try:
            [row] = self._model.generate(
                **inputs.to(self._device, self._model.dtype),
                max_new_tokens=LONGEST_ANSWER,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,
                logits_processor=transformers.LogitsProcessorList([penalty]),
                stopping_criteria=transformers.StoppingCriteriaList([is_looping]),
            )
        except torch.OutOfMemoryError as error:
            raise self._too_large() from error
        return self._finished(row[asked:].tolist())

    def _load(self, folder: Path) -> None:
        options = {"local_files_only": True, "trust_remote_code": False}
        self._processor = transformers.AutoProcessor.from_pretrained(folder, **options)
        if not (hasattr(self._processor, "image_processor") and self._processor.chat_template):
            raise ValueError("it does not take pictures in a chat.")
        self._model = transformers.AutoModelForImageTextToText.from_pretrained(
            folder, dtype=precision_for(self._device, folder), use_safetensors=True, **options
        ).to(self._device)
        marks = [mark for mark in self._processor.tokenizer.get_added_vocab() if re.match(r"[<\[]\S", mark)]
        self._marks = re.compile(f"(?=(?:{'|'.join(map(re.escape, marks)) or '(?!)'}))(.)")

    def _plain(self, text: str) -> str:
        """A space breaks up whatever would be read as a special token, such as <image>."""
        return self._marks.sub(r"\1 ", text.encode(errors="replace").decode())

    def _inputs(self, prompt: Prompt) -> Any:
        pictures = [part for part in prompt if not isinstance(part, str)]
        # Text is joined first, or a special token could be made of two parts.
        content = []
        for is_text, parts in itertools.groupby(prompt, lambda part: isinstance(part, str)):
            if is_text:
                content.append({"type": "text", "text": self._plain("".join(map(str, parts)))})
            else:
                content += [{"type": "image"} for _ in parts]
        chat = [{"role": "user", "content": content}]
        text = self._processor.apply_chat_template(chat, add_generation_prompt=True)
        options = {"images": [pictures], **self._tiling(pictures)} if pictures else {}
        # Some chat templates hold the opening token, and some leave it to be added.
        opening = self._processor.tokenizer.bos_token
        is_opened = bool(opening) and text.startswith(opening)
        return self._processor(text=[text], return_tensors="pt", add_special_tokens=not is_opened, **options)

    def _tiling(self, pictures: Sequence[Image.Image]) -> dict[str, Any]:
        """SmolVLM would enlarge any picture to 17 tiles, at seconds each."""
        if not (tile := getattr(self._processor.image_processor, "max_image_size", None)):
            return {}
        side = max(max(picture.size) for picture in pictures)
        is_detailed = len(pictures) == 1 and side > 1.25 * tile["longest_edge"]
        return {"do_image_splitting": is_detailed, "size": {"longest_edge": max(side, tile["longest_edge"])}}

    def _finished(self, tokens: list[int]) -> tuple[str, bool]:
        ends = self._model.generation_config.eos_token_id
        looped = looped_tokens(tokens)
        has_ended = looped > 0 or tokens[-1] in (ends if isinstance(ends, list) else [ends])
        text = self._processor.tokenizer.decode(tokens[: len(tokens) - looped], skip_special_tokens=True)
        return text.rstrip("\N{REPLACEMENT CHARACTER}").strip(), not has_ended

    def _too_large(self) -> StudioError:
        return StudioError(
            "out_of_memory", f"The GPU has too little memory for {self.name}. Use a smaller model."
        )

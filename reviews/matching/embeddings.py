"""Texts as vectors from an ONNX sentence model. Needs the `embeddings` extra."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np
from numpy.typing import NDArray

MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MOST_TOKENS = 256
MOST_CHARACTERS = 16 * MOST_TOKENS


class ModelUnavailable(ValueError):
    """The sentence model, or the packages that run it, could not be loaded."""


@dataclass(frozen=True, eq=False)
class ModelSpace:
    model: str
    papers: NDArray[np.float32]

    @classmethod
    def of(cls, papers: Sequence[str], model: str) -> Self:
        return cls(model, _encoder(model).encode(papers))

    def __post_init__(self) -> None:
        _encoder(self.model)  # So that a stored index pays for the model when loaded, not when queried.

    @property
    def size(self) -> int:
        return len(self.papers)

    def cosines(self, text: str) -> NDArray[np.floating]:
        return self.papers @ self.vectors([text])[0]

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return _encoder(self.model).encode(texts)

    def paper_vectors(self, papers: NDArray[np.int64]) -> NDArray[np.float32]:
        return self.papers[papers].T


class _Encoder:
    def __init__(self, model: str) -> None:
        tokenizers, runtime = _extra("tokenizers"), _extra("onnxruntime")
        tokenizer = tokenizers.Tokenizer.from_file(_find(model, ["tokenizer.json"]))
        tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(max_length=MOST_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are serving requests.
        self._session = runtime.InferenceSession(_find(model, MODEL_FILES), options, ["CPUExecutionProvider"])
        self._width = len(self._embed("width"))

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One text a run: in a quantized model, a text's vector would depend on the others in its batch.
        vectors = np.zeros((len(texts), self._width), dtype=np.float32)
        for row, text in enumerate(texts):
            if text.strip():
                vectors[row] = self._embed(text)
        return vectors

    def _embed(self, text: str) -> NDArray[np.float32]:
        valid_text = text[:MOST_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(valid_text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {arg.name: inputs[arg.name] for arg in self._session.get_inputs()})
        vector = tokens[0].reshape(-1, tokens[0].shape[-1]).mean(axis=0)
        return vector / (np.linalg.norm(vector) or 1)


@cache
def _encoder(model: str) -> _Encoder:
    try:
        return _Encoder(model)
    except Exception as error:  # The hub client and the runtime share no narrower base.
        raise ModelUnavailable(f"Cannot load the sentence model {model!r}: {error}") from error


def _extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise ImportError(f"{name} is missing; in the checkout, run: pip install '.[embeddings]'") from error


def _find(model: str, names: Sequence[str]) -> str:
    """The path of the first of these files that the folder or the hub repository holds."""
    folder = Path(model).expanduser()
    for name in names:
        if not folder.is_dir():
            with suppress(_extra("huggingface_hub.errors").EntryNotFoundError):
                return _extra("huggingface_hub").hf_hub_download(model, name)
        elif (folder / name).is_file():
            return str(folder / name)
    raise FileNotFoundError(f"found no {' or '.join(names)}")

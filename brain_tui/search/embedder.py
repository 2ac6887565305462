"""The optional sentence model. Only `download` uses the network."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from brain_tui.config import Config, data_folder, expanded
from brain_tui.model.errors import BrainError

MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_INSTALL = "install the extra: pipx install --force '.[semantic]'"


def _has_extra() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "numpy")))


def model_folder(config: Config) -> Path:
    return expanded(config.model) if config.model else data_folder() / "models" / Path(MODEL).name


def find_weights(folder: Path) -> Path | None:
    names = (_WEIGHTS, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
    found = (folder / name for name in names if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


def why_off(config: Config) -> str | None:
    """Why vector search is off, or None if it is on."""
    if not config.semantic:
        return "semantic.enabled is false"
    if not find_weights(model_folder(config)):
        if config.model:
            return f"semantic.model names {config.model}, which holds no ONNX model and tokenizer.json"
        return "run `brain models download` to add vectors"
    return None if _has_extra() else _INSTALL


def download(config: Config) -> Path:
    if not _has_extra() or not find_spec("huggingface_hub"):
        raise BrainError(f"The model needs more packages; {_INSTALL}")
    from huggingface_hub import hf_hub_download

    folder = model_folder(config)
    try:
        for name in (_WEIGHTS, _TOKENIZER):
            hf_hub_download(MODEL, name, local_dir=folder)
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        cause = str(error).strip().split("\n")[0][:200]
        raise BrainError(f"Could not fetch {MODEL} from huggingface.co: {cause}") from error
    return folder


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(find_weights(folder)), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(folder / _TOKENIZER).compile()
        self._truncation = Truncation(max_length=256)
        self._inputs = {given.name for given in self._session.get_inputs()}

    def embed(self, text: str) -> Any:
        """A text's unit vector. Texts are not batched, since padding changes a quantised model's answers."""
        import numpy

        encoding = self._tokenizer.encode(text[:2_000], padding=None, truncation=self._truncation)
        ids = numpy.array([encoding.ids], dtype=numpy.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        vector = states[0].mean(axis=0)
        return (vector / numpy.linalg.norm(vector)).astype(numpy.float32)

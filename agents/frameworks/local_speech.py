"""Recognition and a voice that need no key, from the models that `callback doctor --download` fetches."""

import base64
import hashlib
import json
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

# It must be set before onnxruntime loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy
import platformdirs
import sherpa_onnx
from piper import PiperVoice, SynthesisConfig

import library

MANIFEST = Path(__file__).parents[2] / "models" / "manifest.json"
CACHE_DIR = platformdirs.user_cache_path("callback-runner", appauthor=False)
FULL_SCALE = 32768


def model_path(model: str, role: str) -> Path:
    entry = json.loads(MANIFEST.read_text())[model]
    folder = (
        Path(os.environ.get("CALLBACK_MODEL_DIR") or CACHE_DIR / "models")
        / f"{model}-{entry['source']['revision'][:8]}"
    )
    path = folder / entry["files"][role]["path"]
    if not path.exists():
        sys.exit(f"{path} is missing. Run `npx callback doctor --download`.")
    return path


def load_recognizer() -> sherpa_onnx.OfflineRecognizer:
    vocabulary = json.loads(model_path("moonshine", "tokenizer").read_text(encoding="utf-8"))["model"]["vocab"]
    with tempfile.TemporaryDirectory() as folder:
        tokens = Path(folder) / "tokens.txt"
        with tokens.open("w") as table:
            for token, number in vocabulary.items():
                print(base64.b64encode(token.replace("▁", " ").encode()).decode(), number, file=table)
        return sherpa_onnx.OfflineRecognizer.from_moonshine_v2(
            encoder=str(model_path("moonshine", "encoder")),
            decoder=str(model_path("moonshine", "decoder")),
            tokens=str(tokens),
        )


_recognizer = load_recognizer()
VOICE_RATE_HZ = json.loads(model_path("piper", "config").read_text(encoding="utf-8"))["audio"]["sample_rate"]


def recognize(pcm: bytes, rate_hz: int) -> str:
    stream = _recognizer.create_stream()
    stream.accept_waveform(rate_hz, numpy.frombuffer(pcm, dtype="<i2") / FULL_SCALE)
    _recognizer.decode_stream(stream)
    return stream.result.text.strip()


@cache
def voice() -> PiperVoice:
    return PiperVoice.load(model_path("piper", "model"))


def render(sentence: str) -> bytes:
    chunks = voice().synthesize(sentence, SynthesisConfig(noise_w_scale=0, volume=0.5))
    samples = numpy.concatenate([chunk.audio_int16_array for chunk in chunks])
    # Quiet before the first sound would count as latency.
    return samples[numpy.argmax(numpy.abs(samples) > FULL_SCALE / 200) :].tobytes()


def speak(sentence: str) -> bytes:
    """PCM16 at VOICE_RATE_HZ. It is kept on disk, as loading the voice takes seconds."""
    path = CACHE_DIR / "example-agents" / f"{hashlib.sha256(sentence.encode()).hexdigest()}.pcm"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_suffix(f".{os.getpid()}")
        part.write_bytes(render(sentence))
        part.replace(path)
    return path.read_bytes()


# Both models work once ahead, so that a reply's latency is the framework's and not theirs.
_rendered = [speak(sentence) for sentence in library.SENTENCES]
recognize(_rendered[-1], VOICE_RATE_HZ)

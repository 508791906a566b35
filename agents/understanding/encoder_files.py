"""Fetches the published encoder and converts it to CTranslate2's int8 format, without PyTorch."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from safetensors import safe_open

logger = logging.getLogger(__name__)

FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
REACH_SECONDS = 5
ROWS_AT_ONCE = 8192


def download(repository: str) -> Path:
    """The folder with the published files, from Hugging Face's own cache where it has them."""
    cached = [try_to_load_from_cache(repository, name) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    # A download retries for long, so one short request first tells whether there is a network at all.
    get_hf_file_metadata(hf_hub_url(repository, FILES[0]), timeout=REACH_SECONDS)
    logger.warning("Downloading the text encoder %s (480 MB, once).", repository)
    paths = [hf_hub_download(repository, name) for name in FILES]
    return Path(paths[0]).parent


def convert(source: Path, target: Path) -> None:
    shutil.copyfile(source / "sentencepiece.bpe.model", target / "sentencepiece.bpe.model")
    config = json.loads((source / "config.json").read_bytes())
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    with safe_open(source / "model.safetensors", "np") as weights:
        _fill_embeddings(encoder, weights)
        for number, layer in enumerate(encoder.layer):
            _fill_layer(layer, weights, f"encoder.layer.{number}")
    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is only ever given ids, so the tokens' names do not matter.
    model.register_vocabulary([model.config.unk_token, *map(str, range(1, config["vocab_size"]))])
    model.validate()
    model.save(str(target))


def _fill_embeddings(encoder: Any, weights: Any) -> None:
    words, segments = encoder.embeddings
    table = weights.get_slice("embeddings.word_embeddings.weight")
    rows = table.get_shape()[0]
    # In pieces, because CTranslate2's own quantiser needs over a gigabyte for this table.
    pieces = [_quantise(table[start : min(start + ROWS_AT_ONCE, rows)]) for start in range(0, rows, ROWS_AT_ONCE)]
    words.weight, words.weight_scale = map(np.concatenate, zip(*pieces, strict=True))
    segments.weight, segments.weight_scale = _quantise(weights.get_tensor("embeddings.token_type_embeddings.weight"))
    encoder.scale_embeddings = False
    encoder.position_encodings.encodings = weights.get_tensor("embeddings.position_embeddings.weight")
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _fill_layer(layer: Any, weights: Any, name: str) -> None:
    attention = layer.self_attention
    _fill_linear(attention.linear[0], weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
    _fill_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
    _fill_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
    _fill_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def _fill_linear(linear: Any, weights: Any, *names: str) -> None:
    linear.weight, linear.weight_scale = _quantise(np.concatenate([weights.get_tensor(f"{n}.weight") for n in names]))
    linear.bias = np.concatenate([weights.get_tensor(f"{n}.bias") for n in names])


def _fill_norm(norm: Any, weights: Any, name: str) -> None:
    norm.gamma, norm.beta = weights.get_tensor(f"{name}.weight"), weights.get_tensor(f"{name}.bias")


def _quantise(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row stretched to fill int8, and the factors that did it."""
    scale = 127 / np.abs(matrix).max(axis=1).clip(min=1e-12)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale

"""Llama (Touvron et al., 2023): RMSNorm, rotary positions, SwiGLU and grouped-query attention."""

from transformers import LlamaConfig, LlamaForCausalLM

from mlaudit_reference import Hyperparameters

from ..language_model import LanguageModel
from . import VOCABULARY_SIZE


def build(hyperparameters: Hyperparameters) -> LanguageModel:
    width = hyperparameters["model_width"]
    config = LlamaConfig(
        vocab_size=VOCABULARY_SIZE,
        hidden_size=width,
        intermediate_size=3 * width,
        num_hidden_layers=hyperparameters["model_layers"],
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=hyperparameters["max_sequence_length"],
        tie_word_embeddings=False,
    )
    return LanguageModel(LlamaForCausalLM(config))

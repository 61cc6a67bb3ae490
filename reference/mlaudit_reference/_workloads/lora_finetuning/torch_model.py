"""LoRA (Hu et al., 2021) on the attention's input and output projections, as in MLPerf's llama2_70b_lora."""

from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from mlaudit_reference import Hyperparameters

from ..language_model import LanguageModel
from . import PRETRAINED


def build(hyperparameters: Hyperparameters) -> LanguageModel:
    # Like Llama 2, the frozen model has no dropout of its own.
    frozen = AutoModelForCausalLM.from_pretrained(
        PRETRAINED.path, attn_pdrop=0.0, embd_pdrop=0.0, resid_pdrop=0.0, use_cache=False
    )
    adapters = LoraConfig(
        task_type="CAUSAL_LM",
        r=hyperparameters["lora_rank"],
        lora_alpha=hyperparameters["lora_alpha"],
        lora_dropout=hyperparameters["lora_dropout"],
        target_modules=["attn.c_attn", "attn.c_proj"],
        fan_in_fan_out=True,
    )
    return LanguageModel(get_peft_model(frozen, adapters))

"""An n-gram model on the network's tokens and windows, and the network before it is tuned."""

from functools import partial

import torch
from ngrams import kneser_ney

from mlaudit_reference import Predict, Task, find_workload, plan_job

VOCABULARY_SIZE = 50_257


def untuned(task: Task) -> Predict:
    torch.set_num_threads(1)
    model = find_workload("lora_finetuning").torch_model(plan_job("lora_finetuning").hyperparameters).eval()
    return lambda windows: (model(torch.from_numpy(windows)).detach().numpy(),)


METHODS = {"Kneser-Ney 5-grams": partial(kneser_ney, 5, VOCABULARY_SIZE), "the untuned model": untuned}

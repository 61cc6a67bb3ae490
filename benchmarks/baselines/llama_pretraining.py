"""N-gram models on the network's tokens and windows."""

from functools import partial

from ngrams import kneser_ney

from mlaudit_reference._workloads.llama_pretraining import VOCABULARY_SIZE

METHODS = {f"Kneser-Ney {order}-grams": partial(kneser_ney, order, VOCABULARY_SIZE) for order in (2, 3, 6)}

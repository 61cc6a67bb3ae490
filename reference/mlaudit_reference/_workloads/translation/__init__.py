"""A Transformer on generated English and German sentences."""

from mlaudit_reference import Recipe

from ..common import FRACTION, WIDTH, InPyTorch

VOCABULARY_SIZE, SENTENCE_LENGTH = 160, 16


class Translation(InPyTorch):
    name = "translation"
    recipes = {
        "mini-2.0": Recipe(batch_size=32, learning_rates={"adam": {32: 0.01, 64: 0.012}}, max_samples=150_000)
    }
    options = {"model_width": WIDTH, "dropout": FRACTION}
    libraries = ("sacrebleu",)

"""All the speeches, in the tokens of a byte-pair encoding that was learnt from the training ones."""

from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers

from mlaudit_reference import Hyperparameters

from ..speeches import NextTokenTask, read_speeches, windows

MERGES = Path(__file__).with_name("merges.txt")
_EVAL_SAMPLES = 512


def byte_pair_tokenizer(merges: list[tuple[str, str]]) -> Tokenizer:
    symbols = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    tokenizer = Tokenizer(models.BPE({symbol: number for number, symbol in enumerate(symbols)}, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return tokenizer


def load_task(hyperparameters: Hyperparameters) -> NextTokenTask:
    pairs = map(str.split, MERGES.read_text(encoding="utf-8").splitlines())
    tokenizer = byte_pair_tokenizer([(first, second) for first, second in pairs])
    length = hyperparameters["max_sequence_length"]
    training, held_out = (windows(speeches, tokenizer, length) for speeches in read_speeches())
    return NextTokenTask(training, held_out, _EVAL_SAMPLES)

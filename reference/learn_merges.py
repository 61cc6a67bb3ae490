"""Makes the pretraining workload's merges.txt from the training speeches: python reference/learn_merges.py

The file is committed so that no version of tokenizers can change the task.
"""

import json

from tokenizers import pre_tokenizers, trainers

from mlaudit_reference._workloads.llama_pretraining import VOCABULARY_SIZE
from mlaudit_reference._workloads.llama_pretraining.task import MERGES, byte_pair_tokenizer
from mlaudit_reference._workloads.speeches import SPEECHES, read_speeches

if __name__ == "__main__":
    SPEECHES.fetch()
    training, _ = read_speeches()
    tokenizer = byte_pair_tokenizer([])
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE, initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
    )
    tokenizer.train_from_iterator((" " + " ".join(speech) for speech in training), trainer)
    merges = json.loads(tokenizer.to_str())["model"]["merges"]
    MERGES.write_text("".join(f"{first} {second}\n" for first, second in merges), encoding="utf-8")

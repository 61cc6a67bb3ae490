"""An encoder-decoder Transformer (Vaswani et al., 2017), with normalisation before each sublayer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..text import END, PAD, START
from . import SENTENCE_LENGTH, VOCABULARY_SIZE

_HEADS, _LAYERS = 4, 2


class Embedding(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY_SIZE, width)
        self.positions = nn.Parameter(torch.randn(SENTENCE_LENGTH, width))

    def forward(self, tokens: Tensor) -> Tensor:
        embedded: Tensor = self.words(tokens) + self.positions[: tokens.shape[1]]
        return embedded


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        shape = (width, _HEADS, 2 * width, hyperparameters["dropout"])
        self.source, self.target = Embedding(width), Embedding(width)
        self.encoder = nn.ModuleList(
            nn.TransformerEncoderLayer(*shape, batch_first=True, norm_first=True) for _ in range(_LAYERS)
        )
        self.decoder = nn.ModuleList(
            nn.TransformerDecoderLayer(*shape, batch_first=True, norm_first=True) for _ in range(_LAYERS)
        )
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.classifier = nn.Linear(width, VOCABULARY_SIZE)

    def forward(self, sources: Tensor) -> Tensor:
        """Greedy translations."""
        memory = self._encode(sources)
        tokens = torch.full_like(sources[:, :1], START)
        while tokens.shape[1] <= SENTENCE_LENGTH and not (tokens == END).any(1).all():
            scores = self.classifier(self._decode(tokens, memory, sources)[:, -1:])
            tokens = torch.cat([tokens, scores.argmax(2)], 1)
        return tokens[:, 1:]

    def loss(self, sources: Tensor, targets: Tensor) -> Tensor:
        shifted = functional.pad(targets[:, :-1], (1, 0), value=START)
        scores = self.classifier(self._decode(shifted, self._encode(sources), sources))
        return functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), ignore_index=PAD)

    def _encode(self, sources: Tensor) -> Tensor:
        features = self.source(sources)
        for layer in self.encoder:
            features = layer(features, src_key_padding_mask=sources == PAD)
        memory: Tensor = self.encoder_norm(features)
        return memory

    def _decode(self, tokens: Tensor, memory: Tensor, sources: Tensor) -> Tensor:
        future = nn.Transformer.generate_square_subsequent_mask(tokens.shape[1], tokens.device)
        features = self.target(tokens)
        for layer in self.decoder:
            features = layer(
                features, memory, future, memory_key_padding_mask=sources == PAD, tgt_is_causal=True
            )
        decoded: Tensor = self.decoder_norm(features)
        return decoded

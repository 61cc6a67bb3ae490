"""A causal language model of Transformers, as the shared loop takes it."""

from torch import Tensor, nn
from torch.nn import functional


class LanguageModel(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor) -> Tensor:
        """The loss of each token but the first."""
        logits = self.network(input_ids=tokens[:, :-1], use_cache=False).logits
        losses = functional.cross_entropy(
            logits.flatten(0, 1).float(), tokens[:, 1:].flatten(), reduction="none"
        )
        return losses.view(len(tokens), -1)

    def loss(self, tokens: Tensor) -> Tensor:
        losses: Tensor = self(tokens)
        return losses.mean()

"""A residual network with a policy head, as in AlphaZero, and an ownership head, as in KataGo."""

from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

_BLOCKS = 2
_OWNERSHIP_WEIGHT = 2


class Model(nn.Module):
    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        self.stem = nn.Conv2d(4, width, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.ReLU(),
                nn.Conv2d(width, width, 3, padding=1),
                nn.ReLU(),
                nn.Conv2d(width, width, 3, padding=1),
            )
            for _ in range(_BLOCKS)
        )
        self.heads = nn.Conv2d(width, 2, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Move logits, and who will own each point; the mean of that is the position's value."""
        features = self.stem(planes)
        for block in self.blocks:
            features = features + block(features)
        logits, ownership = self.heads(features.relu()).float().flatten(2).unbind(1)
        return functional.pad(logits, (0, 1)), ownership.tanh()  # a pass is never a choice: its logit is 0

    def loss(self, planes: Tensor, policy: Tensor, owners: Tensor) -> Tensor:
        logits, ownership = self(planes)
        return functional.cross_entropy(logits, policy) + _OWNERSHIP_WEIGHT * functional.mse_loss(
            ownership, owners
        )

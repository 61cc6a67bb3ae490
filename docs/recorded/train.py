"""An ordinary training script, which knows nothing of mlaudit. It classifies scikit-learn's digits."""

import sys
import time
from pathlib import Path

import torch
from sklearn.datasets import load_digits
from torch.utils.tensorboard import SummaryWriter

BATCH_SIZE, STEPS, EVALUATE_EVERY = 64, 1500, 50
RATES = {"sgd": 0.02, "adam": 0.0002}


def train(name, seed):
    torch.manual_seed(seed)
    images, labels = map(torch.tensor, load_digits(return_X_y=True))
    images = images.float().reshape(-1, 1, 8, 8) / 16
    held_out = torch.arange(len(labels)) % 4 == 0
    model = torch.nn.Sequential(
        *(torch.nn.Conv2d(1, 32, 3, padding=1), torch.nn.ReLU()),
        *(torch.nn.Conv2d(32, 64, 3, padding=1), torch.nn.ReLU()),
        *(torch.nn.Flatten(), torch.nn.Linear(4096, 10)),
    )
    optimiser = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[name](model.parameters(), RATES[name])
    x, y = images[~held_out], labels[~held_out]
    with SummaryWriter(Path(__file__).parent / name / f"seed-{seed}") as writer:
        for step in range(1, STEPS + 1):
            began = time.perf_counter()
            batch = torch.randint(len(y), (BATCH_SIZE,))
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(x[batch]), y[batch]).backward()
            optimiser.step()
            if step % EVALUATE_EVERY == 0:
                writer.add_scalar("step_time", time.perf_counter() - began, step)
                with torch.no_grad():
                    is_right = model(images[held_out]).argmax(1) == labels[held_out]
                writer.add_scalar("val_acc", is_right.float().mean(), step)
        writer.add_hparams({"optimiser": name, "lr": RATES[name], "seed": seed}, {}, run_name="hparams")


if __name__ == "__main__":
    torch.set_num_threads(1)
    train(sys.argv[1], int(sys.argv[2]))

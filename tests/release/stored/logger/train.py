"""Wrote result_0.txt with the released logger."""

import os
import time

import mllog

mllog.config(root_dir=os.path.dirname(os.path.abspath(__file__)))
target = mllog.Target(at_least=0.95)
with mllog.Run(
    "question_answering", "result_0.txt", org="Acme", platform="box", division="open", target=target
) as run:
    with run.init():
        run.log_hyperparameters(seed=7, global_batch_size=64, gradient_accumulation_steps=1)
        run.log_hyperparameters({"train_samples": 1024, "eval_samples": 100, "opt_betas": (0.9, 0.999)})
    with run.timed():
        for quality in (0.5, 0.96):
            with run.block(samples=512):
                time.sleep(0.06)
            with run.evaluation():
                run.report(quality)
    run.event("loss", float("inf"), {"note": "naïve"})

"""Samples that two processes really take. It is slow, so only `make lowest-check` runs this file."""

import re


def test_the_trainers_batch_size_is_what_two_ranks_really_take_in_a_step(torchrun):
    done = torchrun("""
        import itertools, torch, transformers, mllog
        from mllog.transformers import RunCallback

        class Counting(torch.nn.Linear):
            seen = 0
            def forward(self, x):
                self.seen += len(x)
                return {"loss": super().forward(x).mean()}

        ROWS = [{"x": torch.ones(1)}] * 200

        class Stream(torch.utils.data.IterableDataset):
            def __iter__(self):
                return iter(ROWS)

        for data, split, dispatch in itertools.product((ROWS, Stream()), (False, True), (False, True)):
            arguments = transformers.TrainingArguments(
                "out", per_device_train_batch_size=8, gradient_accumulation_steps=3, max_steps=2,
                accelerator_config={"split_batches": split, "dispatch_batches": dispatch}, ddp_backend="gloo",
                use_cpu=True, report_to="none", save_strategy="no", disable_tqdm=True,
            )
            model = Counting(1, 1)
            with mllog.Run("a", org="o", platform="p", target=mllog.Target(at_least=1)) as run:
                callbacks = [RunCallback(run, "a")]
                transformers.Trainer(model, arguments, train_dataset=data, callbacks=callbacks).train()
            seen = torch.tensor(model.seen)
            torch.distributed.all_reduce(seen)
            if run.rank == 0:
                print("counts", run.hyperparameters["global_batch_size"], run.samples_count, int(seen))
        torch.distributed.barrier()
        torch.distributed.destroy_process_group()
    """)
    counts = re.findall(r"counts (\d+ \d+ \d+)", done.stdout)
    assert counts == 2 * ["48 96 96", "48 96 96", "24 48 48", "24 48 48"]

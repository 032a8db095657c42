"""Train a vision-language model on Scene Tally's exports with TRL: first by imitation, then by reward.

    scenetally export DIR --format sft --dialect qwen3 --max-pixels 262144 -o sft-data
    scenetally export DIR --format trl --dialect qwen3 --mode answer_and_points --max-pixels 262144 -o grpo-data
    python examples/trl_training.py sft MODEL sft-data after-sft
    python examples/trl_training.py grpo after-sft grpo-data after-grpo

It needs `pip install trl`. The batches are small, so that a few steps of a small model run without a GPU.
"""

import argparse
from functools import partial

import scenetally
import torch
from datasets import load_dataset
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer


def train(method: str, model: str, data: str, output: str, steps: int = -1, max_tokens: int = 1024) -> list[dict]:
    """Train for one pass over the data, or for `steps`, save the model, and give the trainer's log."""
    dataset = load_dataset(data, split="train")
    has_gpu = torch.cuda.is_available()
    shared = {"max_steps": steps, "num_train_epochs": 1, "logging_steps": 1, "bf16": has_gpu, "report_to": "none"}
    shared |= {"output_dir": output, "save_strategy": "no", "model_init_kwargs": {"dtype": "float32"}}
    if method == "sft":
        # Cutting a sample short would cut into its image's tokens.
        config = SFTConfig(per_device_train_batch_size=1, max_length=None, **shared)
        trainer = SFTTrainer(model, args=config, train_dataset=dataset)
    else:
        config = GRPOConfig(
            per_device_train_batch_size=4, num_generations=4, max_completion_length=max_tokens, **shared
        )
        # An exact reward is nearly always 0 on a large pile. A graded one also tells a near miss from a far one.
        reward = partial(scenetally.trl_reward, graded=True)
        trainer = GRPOTrainer(model, reward_funcs=reward, args=config, train_dataset=dataset)
    trainer.train()
    trainer.save_model()
    return trainer.state.log_history


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("method", choices=["sft", "grpo"])
    parser.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("data", help="the export's folder")
    parser.add_argument("output", help="a folder for the trained model")
    parser.add_argument("--steps", type=int, default=-1)
    parser.add_argument("--max-tokens", type=int, default=1024)
    train(**vars(parser.parse_args()))

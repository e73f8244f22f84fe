"""The guest of milestone 5: a small transformer with seeded weights generates tokens.

Usage: inference.py [DEVICE], where DEVICE is PyTorch's name for it (default cuda). It prints one
JSON object: the tokens, a digest of all logits, how far those are from the CPU's, and the speed.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import os
import statistics
import struct
import sys
import time
from typing import Any

# cuBLAS gives the same bits each time only with a workspace of a fixed size.
os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
torch = importlib.import_module("torch")
functional = torch.nn.functional

VOCABULARY, WIDTH, HEADS, LAYERS = 2048, 256, 4, 4
PROMPT_TOKENS, NEW_TOKENS, ROUNDS = 32, 128, 5


class Transformer:
    """A decoder that keeps each layer's keys and values. Its weights are the same on any device."""

    def __init__(self, device: str) -> None:
        generator = torch.Generator().manual_seed(1)

        def matrix(rows: int, columns: int) -> Any:
            return (torch.randn(rows, columns, generator=generator) / rows**0.5).to(device)

        self.device = device
        self.embedding = matrix(VOCABULARY, WIDTH)
        self.positions = matrix(PROMPT_TOKENS + NEW_TOKENS, WIDTH)
        shapes = (WIDTH, 3 * WIDTH), (WIDTH, WIDTH), (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)
        self.layers = [[matrix(*shape) for shape in shapes] for _ in range(LAYERS)]
        self.head = matrix(WIDTH, VOCABULARY)
        shape = LAYERS, 2, HEADS, len(self.positions), WIDTH // HEADS
        self.cache = torch.zeros(shape, device=device)

    def logits(self, tokens: list[int], start: int) -> Any:
        """One row for each of `tokens`, which follow the first `start` of the earlier calls."""
        end = start + len(tokens)
        x = self.embedding[torch.tensor(tokens, device=self.device)] + self.positions[start:end]
        future = torch.ones(len(tokens), end, dtype=torch.bool, device=self.device).triu(start + 1)
        for layer, (project, merge, widen, narrow) in enumerate(self.layers):
            keys, values = self.cache[layer]
            heads = (normal(x) @ project).view(len(tokens), 3, HEADS, -1).permute(1, 2, 0, 3)
            query, keys[:, start:end], values[:, start:end] = heads
            scores = query @ keys[:, :end].transpose(1, 2) / (WIDTH // HEADS) ** 0.5
            mixed = scores.masked_fill(future, float("-inf")).softmax(-1) @ values[:, :end]
            x = x + mixed.transpose(0, 1).flatten(1) @ merge
            x = x + functional.gelu(normal(x) @ widen) @ narrow
        return normal(x) @ self.head


def normal(x: Any) -> Any:
    return functional.layer_norm(x, (WIDTH,))


def generate(model: Transformer) -> tuple[list[int], Any]:
    """The prompt and its greedy continuation, and the logits that chose each new token.

    Each token comes back to the CPU before the next begins, as in a server that streams. So the
    speed depends on launches and waits, where a broker could cost time.
    """
    tokens, rows, done = list(range(PROMPT_TOKENS)), [], 0
    for _ in range(NEW_TOKENS):
        rows.append(model.logits(tokens[done:], done)[-1])
        done = len(tokens)
        tokens.append(int(rows[-1].argmax()))
    return tokens, torch.stack(rows).cpu()


def main(device: str = "cuda") -> None:
    torch.use_deterministic_algorithms(True)
    torch.set_float32_matmul_precision("highest")
    model = Transformer(device)
    tokens, logits = generate(model)  # Not timed: it loads the kernels.
    speeds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        _, again = generate(model)
        speeds.append(NEW_TOKENS / (time.perf_counter() - start))
        if not torch.equal(again, logits):
            sys.exit("two rounds in one process gave different logits")
    expected = Transformer("cpu").logits(tokens[:-1], 0)[PROMPT_TOKENS - 1 :]
    numbers = logits.flatten().tolist()
    result = {
        "tokens": tokens[PROMPT_TOKENS:],
        "logits_sha256": hashlib.sha256(struct.pack(f"<{len(numbers)}f", *numbers)).hexdigest(),
        "distance_from_cpu": float((logits - expected).abs().max()),
        "tokens_per_second": statistics.median(speeds),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

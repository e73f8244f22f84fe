"""The guest of milestone 5: a small transformer with seeded weights generates tokens.

Usage: inference.py [DEVICE [ROUNDS]], where DEVICE is PyTorch's name (default cuda). It prints one
JSON object: the tokens, a digest of all logits, how far those are from the CPU's, and the speed
with eager launches and, on a GPU, with a CUDA graph for each step.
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
from collections.abc import Callable
from typing import Any

# cuBLAS gives the same bits each time only with a workspace of a fixed size.
os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
torch = importlib.import_module("torch")
functional = torch.nn.functional

VOCABULARY, WIDTH, HEADS, LAYERS = 2048, 256, 4, 4
PROMPT_TOKENS, NEW_TOKENS = 32, 128

# From a token and its place to the logits of the next.
Step = Callable[[int, int], Any]


class Transformer:
    """A decoder that keeps each layer's keys and values. Its weights are the same on any device."""

    def __init__(self, device: str) -> None:
        generator = torch.Generator().manual_seed(1)

        def matrix(rows: int, columns: int) -> Any:
            # Unlike normal ones, uniform numbers have the same bits on every CPU.
            uniform = torch.rand(rows, columns, generator=generator) - 0.5
            return (uniform * (12 / rows) ** 0.5).to(device)

        self.device = device
        self.embedding = matrix(VOCABULARY, WIDTH)
        self.positions = matrix(PROMPT_TOKENS + NEW_TOKENS, WIDTH)
        shapes = (WIDTH, 3 * WIDTH), (WIDTH, WIDTH), (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)
        self.layers = [[matrix(*shape) for shape in shapes] for _ in range(LAYERS)]
        self.head = matrix(WIDTH, VOCABULARY)
        shape = LAYERS, 2, HEADS, len(self.positions), WIDTH // HEADS
        self.cache = torch.zeros(shape, device=device)

    def logits(self, tokens: Any, places: Any) -> Any:
        """One row for each of `tokens`, which stand at `places`. No shape depends on the places."""
        x = self.embedding[tokens] + self.positions[places]
        future = torch.arange(len(self.positions), device=self.device) > places[:, None]
        for layer, (project, merge, widen, narrow) in enumerate(self.layers):
            keys, values = self.cache[layer]
            heads = (normal(x) @ project).view(len(tokens), 3, HEADS, -1).permute(1, 2, 0, 3)
            query, key, value = heads
            keys.index_copy_(1, places, key)
            values.index_copy_(1, places, value)
            scores = query @ keys.transpose(1, 2) / (WIDTH // HEADS) ** 0.5
            mixed = scores.masked_fill(future, float("-inf")).softmax(-1) @ values
            x = x + mixed.transpose(0, 1).flatten(1) @ merge
            x = x + functional.gelu(normal(x) @ widen) @ narrow
        return normal(x) @ self.head

    def read(self, tokens: list[int]) -> Any:
        places = torch.arange(len(tokens), device=self.device)
        return self.logits(torch.tensor(tokens, device=self.device), places)


def normal(x: Any) -> Any:
    return functional.layer_norm(x, (WIDTH,))


def eager_step(model: Transformer) -> Step:
    return lambda token, place: model.logits(*torch.tensor([[token], [place]]).to(model.device))[0]


def graph_step(model: Transformer) -> Step:
    inputs = torch.zeros(2, 1, dtype=torch.int64, device=model.device)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        row = model.logits(*inputs)[0]

    def step(token: int, place: int) -> Any:
        inputs.copy_(torch.tensor([[token], [place]]))
        graph.replay()
        return row.clone()

    return step


def generate(model: Transformer, step: Step) -> tuple[list[int], Any]:
    """The prompt and its greedy continuation, and the logits that chose each new token.

    Each token comes back to the CPU before the next begins, as in a server that streams. So the
    speed depends on launches and waits, where a broker could cost time.
    """
    tokens = list(range(PROMPT_TOKENS))
    rows = [model.read(tokens)[-1]]
    while True:
        tokens.append(int(rows[-1].argmax()))
        if len(rows) == NEW_TOKENS:
            return tokens, torch.stack(rows).cpu()
        rows.append(step(tokens[-1], len(tokens) - 1))


def main(device: str = "cuda", rounds: str = "15") -> None:
    torch.set_float32_matmul_precision("highest")
    model = Transformer(device)
    steps = {"eager": eager_step(model)}
    tokens, logits = generate(model, steps["eager"])  # Not timed: it loads the kernels.
    if device != "cpu":
        steps["graphs"] = graph_step(model)
    speeds: dict[str, list[float]] = {mode: [] for mode in steps}
    for _ in range(int(rounds)):
        for mode, step in steps.items():
            start = time.perf_counter()
            _, again = generate(model, step)
            speeds[mode].append(NEW_TOKENS / (time.perf_counter() - start))
            if not torch.equal(again, logits):
                sys.exit("two rounds in one process gave different logits")
    expected = Transformer("cpu").read(tokens[:-1])[PROMPT_TOKENS - 1 :]
    numbers = logits.flatten().tolist()
    result = {
        "tokens": tokens[PROMPT_TOKENS:],
        "logits_sha256": hashlib.sha256(struct.pack(f"<{len(numbers)}f", *numbers)).hexdigest(),
        "distance_from_cpu": float((logits - expected).abs().max()),
        "tokens_per_second": {mode: statistics.median(each) for mode, each in speeds.items()},
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

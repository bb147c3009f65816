"""Usage: python -m benchmarks.backbones PAIRS BACKBONE...

Train a plain adapter briefly on each backbone, then score its greedy output on ASSET validation and time it.
"""

import random
import sys
import time

import torch

from benchmarks.inputs import asset
from plainly.neural.adapter import Adapter
from plainly_core.corpora.pairs import Pair, read_tsv
from plainly_core.metrics.sari import Sari
from plainly_core.running.hub import load_pretrained

_STEPS = 60
_BATCH = 16
_SENTENCES = 160


def compare(name: str, pairs: list[Pair]) -> str:
    tokenizer, model = load_pretrained(name, "AutoModelForSeq2SeqLM")
    torch.manual_seed(1)
    adapter = Adapter.create(name, model.requires_grad_(False), 32)
    adapter.attach(model)
    optimizer = torch.optim.AdamW(adapter.parameters(), lr=6e-4)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, _STEPS)
    pairs = sorted(pairs, key=lambda pair: len(pair.source))
    for step in torch.randperm(_STEPS).tolist():
        rows = pairs[step * _BATCH : (step + 1) * _BATCH]
        texts = [pair.source for pair in rows]
        targets = [pair.target for pair in rows]
        batch = tokenizer(texts, text_target=targets, padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        schedule.step()
    cases = sorted(zip(*(part[:_SENTENCES] for part in asset()), strict=True), key=lambda case: len(case[0]))
    sources, references = zip(*cases, strict=True)
    outputs = []
    start = time.process_time()
    for first in range(0, len(sources), _BATCH):
        batch = tokenizer(list(sources[first : first + _BATCH]), padding=True, return_tensors="pt")
        found = model.generate(**batch, num_beams=1, no_repeat_ngram_size=0, early_stopping=False, max_new_tokens=80)
        outputs += tokenizer.batch_decode(found, skip_special_tokens=True)
    speed = len(sources) / (time.process_time() - start)
    whole = sum(tokenizer.unk_token_id not in ids for ids in tokenizer(asset()[0]).input_ids) / len(asset()[0])
    sari = Sari().corpus(sources, outputs, references).sari
    return f"{name}: SARI {sari:.2f}; {speed:.1f} sentences a core-second; can spell {whole:.1%} of the sources"


if __name__ == "__main__":
    sample = random.Random(1).sample(list(read_tsv(sys.argv[1])), _STEPS * _BATCH)
    for backbone in sys.argv[2:]:
        print(compare(backbone, sample), flush=True)

"""Our decoder beside `transformers`, with the same weights, controls and bans."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import torch

from benchmarks.inputs import asset
from benchmarks.measure import Row, cost
from plainly.neural.adapter import Adapter, load_backbone
from plainly.neural.bans import Bans
from plainly.neural.controls import features
from plainly.neural.generator import Generator
from plainly.neural.levels import LEVELS, Request
from plainly_core.metrics.sari import Sari
from plainly_core.storage import BUNDLED_MODELS

_SENTENCES = 40


class _Stock:
    """`generate` in float32 over the whole vocabulary. It too is given the source's encoding only once."""

    def __init__(self, requests: Sequence[Request]) -> None:
        adapter = Adapter.load(BUNDLED_MODELS).requires_grad_(False)
        self.tokenizer, self.model = load_backbone(adapter.backbone)
        adapter.merge_into(self.model)
        self.requests, self.bans = requests, Bans(self.tokenizer)
        controls = adapter.embed_controls(torch.from_numpy(features([request.controls for request in requests])))
        self.model.get_decoder().layernorm_embedding.register_forward_pre_hook(lambda _, x: x[0] + controls[:, None])

    @torch.inference_mode()
    def generate(self, sentence: str) -> list[str]:
        source, config = self.tokenizer(sentence, return_tensors="pt").input_ids, self.model.config
        banned, rows = [self.bans(sentence, request.avoid) for request in self.requests], len(self.requests)

        def ban(_: Any, scores: torch.Tensor) -> torch.Tensor:
            for row, tokens in enumerate(banned):
                scores[row, [config.bos_token_id, *tokens]] = -torch.inf
            return scores

        encoded = self.model.get_encoder()(source)
        encoded.last_hidden_state = encoded.last_hidden_state.expand(rows, -1, -1)
        found = self.model.generate(
            encoder_outputs=encoded,
            decoder_input_ids=torch.tensor([[config.decoder_start_token_id, config.bos_token_id]] * rows),
            logits_processor=[ban],
            max_new_tokens=source.shape[1] * 3 // 2 + 8,
            num_beams=1,
            no_repeat_ngram_size=0,
            early_stopping=False,
        )
        return self.tokenizer.batch_decode(found, skip_special_tokens=True, clean_up_tokenization_spaces=False)


def candidates() -> Iterator[Row]:
    sources, references = (part[:_SENTENCES] for part in asset())
    requests, outputs = LEVELS["medium"].requests, []
    generator: Any = Generator(BUNDLED_MODELS)

    def own(source: str) -> list[str]:
        return [group[0].text if group else source for group in generator.generate(source, requests)]

    own(sources[0])  # loads the word model
    ours = cost(lambda: outputs.append(list(map(own, sources))))
    generator = _Stock(requests)
    peer = cost(lambda: outputs.append(list(map(generator.generate, sources))))
    scores = [fmean(Sari().corpus(sources, texts, references).sari for texts in zip(*o, strict=True)) for o in outputs]
    note = "mean SARI of the candidates {:.2f}, and the peer's {:.2f}".format(*scores)
    yield Row(f"{len(requests)} neural candidates for {len(sources)} sentences", "`generate` in fp32", ours, peer, note)

"""The `simplification` task: fairseq's translation task, with our search and pretrained embeddings."""

import math
from dataclasses import dataclass, field
from typing import Any

from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from fairseq_plugins.command import exit_on_bad_input
from fairseq_plugins.embeddings import load_pretrained
from fairseq_plugins.search import SiblingSearch, forbid_foreign_placeholders, mend_ngram_blocking
from plainly_core.errors import PlainlyError


@dataclass
class SimplificationConfig(TranslationConfig):
    sibling_penalty: float = field(
        default=0.0, metadata={"help": "penalty for each rank among siblings (delta); 0 is plain beam search"}
    )
    sibling_accumulate: bool = field(
        default=False, metadata={"help": "keep the penalty in the running score, as --diversity-rate does"}
    )
    pretrained_embeddings: str = field(
        default="", metadata={"help": "GloVe or word2vec file that both sides' embeddings start from"}
    )


@register_task("simplification", dataclass=SimplificationConfig)
class SimplificationTask(TranslationTask):
    cfg: SimplificationConfig

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if self.cfg.pretrained_embeddings and not from_checkpoint:
            encoder = (model.encoder.embed_tokens, self.source_dictionary)
            decoder = (model.decoder.embed_tokens, self.target_dictionary)
            with exit_on_bad_input():
                load_pretrained(self.cfg.pretrained_embeddings, [encoder, decoder])
        return model

    def build_generator(self, models: Any, args: Any, *more: Any, **options: Any) -> Any:
        generator = super().build_generator(models, args, *more, **options)
        if not isinstance(generator, SequenceGenerator):  # --score-reference
            return generator
        penalty = self.cfg.sibling_penalty
        with exit_on_bad_input():
            if not 0 <= penalty < math.inf:
                raise PlainlyError(f"--sibling-penalty must be 0 or more, not {penalty}")
            if penalty and type(generator.search) is not BeamSearch:
                raise PlainlyError(
                    "--sibling-penalty cannot be combined with another search strategy (--sampling, "
                    "--diverse-beam-groups, --diversity-rate, --match-source-len or --constraints)"
                )
        if penalty:
            generator.search = SiblingSearch(self.target_dictionary, penalty, accumulate=self.cfg.sibling_accumulate)
        forbid_foreign_placeholders(generator, self.target_dictionary, self.source_dictionary)
        mend_ngram_blocking(generator)
        return generator

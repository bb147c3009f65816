"""A tiny BART with random weights, through the real `Trainer` and `generate`."""

import json
import math
from types import SimpleNamespace

import pytest
import torch
import transformers

from plainly import PlainlyError
from plainly_core.method.sibling import sibling_step
from support import needs
from transformers_ext import WeightedLoss, WeightedTrainer, sibling_penalty

pytestmark = needs("accelerate")

TARGETS = ["The big magnificent house stood there.", "A small dog barked."]


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained("facebook/bart-base").train_new_from_iterator(TARGETS, 285)


def new_model(tokenizer):
    torch.manual_seed(0)
    sizes = {
        f"{side}_{name}": 2 for side in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    config = transformers.BartConfig(vocab_size=len(tokenizer), d_model=16, init_std=0.5, dropout=0.0, **sizes)
    return transformers.BartForConditionalGeneration(config).eval()


def test_alpha_zero_trains_as_the_stock_trainer_does(tokenizer, tmp_path):
    def trained(trainer, **options):
        model = new_model(tokenizer)
        settings = transformers.Seq2SeqTrainingArguments(
            tmp_path, max_steps=2, optim="sgd", learning_rate=0.1, use_cpu=True
        )
        rows = [tokenizer("A source.", text_target=target) for target in TARGETS]
        collator = transformers.DataCollatorForSeq2Seq(tokenizer)
        trainer(model, settings, collator, rows, processing_class=tokenizer, **options).train()
        return model.model.shared.weight.detach()

    stock = trained(transformers.Seq2SeqTrainer)
    torch.testing.assert_close(trained(WeightedTrainer, complexity_alpha=0), stock)
    assert not torch.allclose(trained(WeightedTrainer), stock, atol=1e-4)


@needs("fairseq")
def test_the_loss_is_the_fairseq_plugins_on_numbered_pieces(tokenizer, write):
    from fairseq_plugins.criterion import ComplexityWeightedConfig, ComplexityWeightedCrossEntropy

    labels = tokenizer(TARGETS[:1], add_special_tokens=False, return_tensors="pt").input_ids
    logits = torch.randn(*labels.shape, len(tokenizer), generator=torch.Generator().manual_seed(0))
    weights = write("weights", ["big\t0", "magnificent\t3", "house\t1"])
    ours = WeightedLoss(tokenizer, labels, weights=weights)({"logits": logits}, labels, 1)
    symbols = [str(number) for number in range(len(tokenizer))]
    pieces = write("encoder.json", json.dumps(tokenizer.get_vocab()))
    dictionary = SimpleNamespace(symbols=symbols, pad=lambda: tokenizer.pad_token_id)
    task = SimpleNamespace(target_dictionary=dictionary, datasets=["train"], dataset=lambda _: [{"target": labels[0]}])
    settings = ComplexityWeightedConfig(complexity_weights=str(weights), train_subset="train", sentence_avg=False)
    model = SimpleNamespace(get_normalized_probs=lambda *_, **__: logits.log_softmax(2), get_targets=lambda *_: labels)
    with pytest.raises(SystemExit):
        ComplexityWeightedCrossEntropy(settings, task)
    settings.complexity_pieces = str(pieces)
    theirs, plain = ComplexityWeightedCrossEntropy(settings, task).compute_loss(model, None, None)
    assert ours.item() == pytest.approx(theirs.item())
    assert ours.item() != pytest.approx(plain.item())


def generate(model, source, **more):
    options = {"num_beams": 4, "num_return_sequences": 4, "max_new_tokens": 4, "length_penalty": 0.0}
    return model.generate(
        source, forced_eos_token_id=None, return_dict_in_generate=True, output_scores=True, **options | more
    )


def test_the_search_is_equation_1_with_true_scores_and_the_stock_one_at_penalty_zero(tokenizer):
    model = new_model(tokenizer)
    source = tokenizer(TARGETS[:1], return_tensors="pt").input_ids
    stock = generate(model, source)
    with sibling_penalty(model, 0):
        assert torch.equal(generate(model, source).sequences, stock.sequences)
    with sibling_penalty(model, 3):
        found = generate(model, source)
    assert not torch.equal(found.sequences, stock.sequences)

    # The step that the fairseq plugin takes, by hand
    beams = torch.full((4, 1), model.config.decoder_start_token_id)
    scores = torch.tensor([[0, *[-math.inf] * 3]])
    for _ in range(4):
        log_probs = model(source.expand(4, -1), decoder_input_ids=beams).logits[:, -1].log_softmax(1)
        best = sibling_step(log_probs[None], scores, 4, 3)
        beams = torch.cat([beams[best.parents[0]], best.tokens.T], dim=1)
        scores = best.scores
    assert sorted(found.sequences.tolist()) == sorted(beams.tolist())
    torch.testing.assert_close(found.sequences_scores, scores[0].sort(descending=True).values)
    assert torch.equal(generate(model, source).sequences, stock.sequences)


def test_a_penalty_that_would_do_nothing_is_refused(tokenizer):
    model = new_model(tokenizer)
    with pytest.raises(PlainlyError, match="num_beams"), sibling_penalty(model, 1):
        generate(model, torch.tensor([[0, 5, 2]]), num_beams=1, num_return_sequences=1, length_penalty=1.0)

"""The paper's encoder-decoder (section 4.2), as settings for fairseq's own LSTM."""

from argparse import Namespace

from fairseq.models import register_model_architecture
from fairseq.models.lstm import base_architecture

_SETTINGS = {
    "encoder_embed_dim": 300,
    "encoder_hidden_size": 256,
    "encoder_layers": 2,
    "encoder_bidirectional": True,
    "decoder_embed_dim": 300,
    "decoder_hidden_size": 256,
    "decoder_layers": 2,
    "dropout": 0.2,
}


@register_model_architecture("lstm", "lstm_kriz2019")
def lstm_kriz2019(args: Namespace) -> None:
    """Two layers of 256 units on each side, with attention, over 300-dimensional embeddings."""
    for name, value in _SETTINGS.items():
        setattr(args, name, getattr(args, name, value))
    # Tied embeddings need an output layer as wide as they are.
    tied = getattr(args, "share_all_embeddings", False) or getattr(args, "share_decoder_input_output_embed", False)
    width = args.decoder_embed_dim if tied else args.decoder_hidden_size
    args.decoder_out_embed_dim = getattr(args, "decoder_out_embed_dim", width)
    base_architecture(args)

"""Tiny untrained transformers, one for each way of cutting a text into tokens."""

from string import ascii_lowercase

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from tests.train.toy import COMPLAINTS, OTHERS, reviews

TEXTS = [record["text"] for record in [*reviews(160), *COMPLAINTS, *OTHERS]]
CHARACTERS = sorted({*"".join(TEXTS), *"茶高", *ascii_lowercase})
POSITIONS = 48
SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def wordpiece(head=False, **settings):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *(f"##{letter}" for letter in ascii_lowercase)]
    tokenizer = transformers.BertTokenizer({token: index for index, token in enumerate(tokens)}, do_lower_case=False)
    config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=POSITIONS, **SIZES | settings)
    return tokenizer, (transformers.BertForSequenceClassification if head else transformers.BertForMaskedLM)(config)


def sentencepiece():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", "酒店", "服务", *CHARACTERS]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=POSITIONS + 2, **SIZES)
    return tokenizer, transformers.XLMRobertaModel(config)


def byte_level():
    """A decoder, with no token for padding and none for the unknown."""
    cutter = Tokenizer(models.BPE())
    cutter.pre_tokenizer, cutter.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=450, initial_alphabet=alphabet, special_tokens=["<|endoftext|>"], show_progress=False
    )
    cutter.train_from_iterator(TEXTS, trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=cutter, eos_token="<|endoftext|>")
    sizes = SIZES | {"num_key_value_heads": 2, "head_dim": 8, "max_position_embeddings": POSITIONS}
    return tokenizer, transformers.Qwen3ForCausalLM(transformers.Qwen3Config(vocab_size=len(tokenizer), **sizes))


def saved(folder, build=wordpiece, **settings):
    torch.manual_seed(0)
    for part in build(**settings):
        part.save_pretrained(folder)
    return str(folder)

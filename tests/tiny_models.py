"""Tiny Hugging Face models that have really learnt, each with its family's own tokeniser class."""

import json

import safetensors.torch
import sentencepiece
import torch
import transformers as hf
from transformers.models.m2m_100.modeling_m2m_100 import shift_tokens_right
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

# `die` is a word of two languages, so the right output needs both languages' codes.
ROWS = [
    {"en": "die", "de": "sterben", "fr": "mourir"},
    {"en": "the", "de": "die", "fr": "la"},
    {"en": "the cat", "de": "die katze", "fr": "la chatte"},
]
TEXTS = [text for row in ROWS for text in row.values()]
LETTERS = sorted({*"".join(TEXTS).replace(" ", "▁")})
MARKS = ["<s>", "<pad>", "</s>", "<unk>"]
SIZES = {"d_model": 32, "dropout": 0, "max_position_embeddings": 64, "init_std": 0.2}
SIZES |= {"attention_dropout": 0}
for side in ("encoder", "decoder"):
    SIZES |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 64}
    SIZES |= {f"{side}_layerdrop": 0}
BART_CODES = {"en": "en_XX", "de": "de_DE", "fr": "fr_XX"}
CODES = {
    "nllb": {"en": "eng_Latn", "de": "deu_Latn", "fr": "fra_Latn"},
    "m2m100": {code: code for code in ROWS[0]},
    "mbart": BART_CODES,
    "mbart50": BART_CODES,
    "marian": {"de": ">>deu<<", "fr": ">>fra<<"},
}
# Beside its languages, MADLAD has tokens for regions and scripts.
MADLAD_CODES = [f"<2{tag}>" for tag in ("CA", "Hant", "ca", "de", "fil", "fr", "zh", "zh_Hant")]


def tokeniser_files(folder, tokens):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS), model_prefix=folder / "s", model_type="char", minloglevel=2
    )
    (folder / "v.json").write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    return str(folder / "v.json"), str(folder / "s.model")


def _tokeniser(family, folder):
    tokens = [*MARKS, *LETTERS]
    if family == "nllb":
        return hf.NllbTokenizer({token: at for at, token in enumerate(tokens)}, merges=[])
    if family == "m2m100":
        codes = [f"__{code}__" for code in FAIRSEQ_LANGUAGE_CODES["m2m100"]]
        return hf.M2M100Tokenizer(*tokeniser_files(folder, tokens), additional_special_tokens=codes)
    if family == "marian":
        tokens = ["</s>", "<unk>", *LETTERS, *CODES[family].values(), "<pad>"]
        words, pieces = tokeniser_files(folder, tokens)
        return hf.MarianTokenizer(pieces, pieces, words, source_lang="en", target_lang="mul")
    scored = [(token, -1.0) for token in [*tokens, *BART_CODES.values()]]
    return (hf.MBartTokenizer if family == "mbart" else hf.MBart50Tokenizer)(vocab=scored)


def _model(family, tokeniser):
    size = max(tokeniser.get_vocab().values()) + 1
    if family == "marian":
        pad = tokeniser.pad_token_id
        ends = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        return hf.MarianMTModel(hf.MarianConfig(vocab_size=size, **ends, **SIZES))
    if family in ("nllb", "m2m100"):
        size += getattr(tokeniser, "num_madeup_words", 0)
        return hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=size, **SIZES))
    start = {"decoder_start_token_id": 2} if family == "mbart50" else {}
    config = hf.MBartConfig(vocab_size=size, normalize_before=True, **start, **SIZES)
    return hf.MBartForConditionalGeneration(config)


def _example(family, tokeniser, row, source, target):
    """By the tokeniser's own rules for training, which share nothing with noisymt's."""
    codes = CODES[family]
    if family == "marian":
        return tokeniser(f"{codes[target]} {row[source]}", text_target=row[target])
    tokeniser.src_lang, tokeniser.tgt_lang = codes[source], codes[target]
    return tokeniser(row[source], text_target=row[target])


def _learn(model, batch, frozen=None):
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(600):
        optimiser.zero_grad()
        (loss := model(**batch).loss).backward()
        if frozen is not None:
            model.get_input_embeddings().weight.grad[frozen] = 0
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        if loss < 0.01:
            return
    raise AssertionError(f"the tiny model did not learn: its loss is {loss}")


def pairs_of(family):
    sources = ["en"] if family == "marian" else ["en", "de"]
    return [(source, target) for source in sources for target in ("de", "fr") if source != target]


def make_multilingual(family, folder):
    torch.manual_seed(0)
    folder.mkdir()
    model = _model(family, tokeniser := _tokeniser(family, folder))
    examples = [
        _example(family, tokeniser, row, *pair) for row in ROWS for pair in pairs_of(family)
    ]
    batch = hf.DataCollatorForSeq2Seq(tokeniser, model)(examples)
    if family in ("nllb", "m2m100", "mbart50"):  # Their first label, the target's code, is given.
        batch["decoder_input_ids"] = shift_tokens_right(batch["labels"], 1, 2)
        batch["labels"][:, 0] = -100
    # Marian's decoder starts from its padding, whose embedding is 0 in the real models.
    _learn(model, batch, tokeniser.pad_token_id if family == "marian" else None)
    tokeniser.src_lang = CODES[family].get("en")
    for part in (model, tokeniser):
        part.save_pretrained(folder / "model")
    return folder / "model"


def make_madlad(folder):
    """Laid out as google/madlad400-3b-mt: no `shared.weight`, and its end mark has the id 2."""
    torch.manual_seed(0)
    tokens = ["<unk>", "<s>", "</s>", *MADLAD_CODES, *LETTERS]
    tokeniser = hf.T5Tokenizer([(token, -1.0) for token in tokens], pad_token="<s>", extra_ids=0)
    config = {"model_type": "t5", "vocab_size": len(tokens), "feed_forward_proj": "gated-gelu"}
    config |= {"decoder_start_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    config |= {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config |= {"tie_word_embeddings": False, "dropout_rate": 0.0}
    model = hf.T5ForConditionalGeneration(hf.T5Config(**config))
    model.lm_head = torch.nn.Linear(32, len(tokens), bias=False)
    examples = [
        tokeniser(f"<2{target}> {row['en']}", text_target=row[target])
        for row in ROWS
        for target in ("de", "fr")
    ]
    _learn(model, hf.DataCollatorForSeq2Seq(tokeniser, model)(examples))
    weights = model.state_dict()
    del weights["shared.weight"], weights["encoder.embed_tokens.weight"]
    tokeniser.save_pretrained(folder)
    safetensors.torch.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def make_chat(folder, chats, marks=()):
    """`chats` has lists of messages, each of which ends with the reply to learn."""
    torch.manual_seed(0)
    text = " ".join(message["content"] for chat in chats for message in chat)
    tokens = ["<unk>", "<s>", "</s>", *sorted({*text.replace(" ", "▁")})]
    tokeniser = hf.LlamaTokenizer({token: at for at, token in enumerate(tokens)}, merges=[])
    tokeniser.add_tokens(list(marks), special_tokens=True)
    tokeniser.chat_template = (
        "{% for m in messages %}<s>{{ m.content }}</s>{% endfor %}"
        "{% if add_generation_prompt %}<s>{% endif %}"
    )
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = hf.LlamaConfig(vocab_size=len(tokeniser), num_hidden_layers=2, **sizes)
    model, rows = hf.LlamaForCausalLM(config), []
    for chat in chats:
        whole = tokeniser.apply_chat_template(chat, return_dict=False)
        asked = len(tokeniser.apply_chat_template(chat[:-1], return_dict=False)) + 1
        rows.append((whole, [-100] * asked + whole[asked:]))
    batch = {
        name: torch.nn.utils.rnn.pad_sequence([*map(torch.tensor, own)], True, padding)
        for name, own, padding in zip(
            ("input_ids", "labels"), zip(*rows, strict=True), (0, -100), strict=True
        )
    }
    _learn(model, batch)
    for part in (model, tokeniser):
        part.save_pretrained(folder)
    return folder

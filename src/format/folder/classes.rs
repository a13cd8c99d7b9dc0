//! The tokenizer classes of transformers 4.57 and 5.27. A class that is not here is refused,
//! unless a tokenizer.json or the model's own code speaks for it.

use super::{
    class::{Class, Extras, Recipe::*, Spaces::*},
    languages,
};
use crate::spec::{
    Model, Spec,
    patterns::{QWEN2, QWEN3_5},
};

const BERT_ROLES: &str = "- - [UNK] [SEP] [PAD] [CLS] [MASK]";
const ALBERT_ROLES: &str = "[CLS] [SEP] <unk> [SEP] <pad> [CLS] _[MASK]";
const DEBERTA_ROLES: &str = "[CLS] [SEP] [UNK] [SEP] [PAD] [CLS] [MASK]";
const ROBERTA_ROLES: &str = "<s> </s> <unk> </s> <pad> <s> _<mask>";
const GPT2_ROLES: &str = "<|endoftext|> <|endoftext|> <|endoftext|>";
const QWEN_ROLES: &str = "- <|endoftext|> <|endoftext|> - <|endoftext|>";
const PADDED_ROLES: &str = "<s> </s> <unk> - <pad>";
const T5_ROLES: &str = "- </s> <unk> - <pad>";

pub const BERT: &str = "cls A sep|cls A sep B:1 sep:1";
pub const ROBERTA: &str = "cls A sep|cls A sep sep B sep";
const T5: &str = "A eos|A eos B eos";
const EOS_LAST: &str = "A eos|A B eos";
pub const LANGUAGE_FIRST: &str = "lang A eos|lang A B eos";
const LLAMA: &str = "bos! A eos?|bos! A eos? bos!:1 B:1 eos?:1";
const NOTHING: &str = "";
/// The template of a tokenizer of no class.
pub const AS_ASKED: &str = "bos? A eos?|bos? A eos? bos?:1 B:1 eos?:1";
/// mBART's, and NLLB's under `legacy_behaviour`.
pub const LANGUAGE_LAST: &str = "A eos lang|A B eos lang";

const SPIECE: &str = "spiece.model";
const FAIRSEQ_MODEL: &str = "sentencepiece.bpe.model";
const FAIRSEQ_FILES: &str = "sentencepiece.bpe.model vocab.json";
const FAIRSEQ_IDS: &str = "<s> <pad> </s> <unk> 3.. extras <mask>";

const UNCASED: &str = r#"{"do_lower_case":true}"#;
const PADS_LEFT: &str = r#"{"padding_side":"left"}"#;
const TRIMS: &str = r#"{"trim_offsets":true}"#;

#[rustfmt::skip]
static CLASSES: &[Class] = &[
    // From vocab.txt.
    Class::new("Bert ConvBert DistilBert DPRContextEncoder DPRQuestionEncoder DPRReader Electra LayoutLM \
        LayoutLMv2 Lxmert MobileBert Realm RetriBert SqueezeBert align bark blip bros chineseclip dpr ernie \
        flava git groundingdino megatronbert nezha nomicbert qdqbert tvp vilt visualbert",
        WordPiece, BERT_ROLES, BERT).defaults(UNCASED),
    Class::new("MPNet", WordPiece, "<s> </s> [UNK] </s> <pad> <s> _<mask>", ROBERTA).defaults(UNCASED),
    Class::new("Funnel", WordPiece, "<s> </s> <unk> <sep> <pad> <cls> <mask>", "cls:2 A sep|cls:2 A sep B:1 sep:1")
        .defaults(UNCASED),
    Class::new("Splinter", WordPiece, BERT_ROLES, "cls A sep|cls A [QUESTION] . sep B:1 sep:1")
        .extras(Extras::Listed("[QUESTION]")).defaults(UNCASED),
    Class::new("Esm", Protein, "- <eos> <unk> - <pad> <cls> <mask>", "cls A eos|cls A eos B eos").files("vocab.txt"),

    // From vocab.json, mostly with merges.txt.
    Class::new("GPT2 CodeGen blip2 dbrx emu3 gptbigcode gptj gptneo instructblip opt phi starcoder2",
        ByteLevel, GPT2_ROLES, AS_ASKED),
    Class::new("GPTNeoX falconmamba mamba mamba2 mpt olmo olmoe rwkv xlstm",
        NeoX, "<|endoftext|> <|endoftext|> <|endoftext|> - <|padding|>?", AS_ASKED),
    Class::new("Roberta Bart LED Longformer Mvp bridgetower clap data2vectext ibert mega mra robertaprelayernorm",
        ByteLevel, ROBERTA_ROLES, ROBERTA).defaults(TRIMS),
    Class::new("Luke", ByteLevel, ROBERTA_ROLES, ROBERTA).extras(Extras::Listed("<ent> <ent2>")),
    Class::new("LayoutLMv3", ByteLevel, ROBERTA_ROLES, ROBERTA)
        .defaults(r#"{"add_prefix_space":true,"trim_offsets":true}"#),
    Class::new("MarkupLM", ByteLevel, ROBERTA_ROLES, "cls A sep|cls A sep B sep"),
    Class::new("Deberta", ByteLevel, DEBERTA_ROLES, BERT),
    Class::new("Blenderbot", ByteLevel, ROBERTA_ROLES, "A eos|A B:1"),
    Class::new("Whisper", ByteLevel, GPT2_ROLES, "task A eos|task A B:1 eos:1"),
    Class::new("Qwen2 internvl qwen25omni qwen25vl qwen2audio qwen2moe qwen2vl qwen3 qwen3moe qwen3next \
        qwen3omnimoe qwen3vl qwen3vlmoe", Qwen(QWEN2), QWEN_ROLES, AS_ASKED),
    Class::new("Qwen35 qwen35moe qwen35moetext qwen35text", Qwen(QWEN3_5), QWEN_ROLES, AS_ASKED),
    Class::new("CLIP aimv2 clipseg groupvit omdetturbo oneformer owlv2 owlvit xclip",
        Clip, "<|startoftext|> <|endoftext|> <|endoftext|> - <|endoftext|>", "bos A eos|bos A eos eos B eos"),
    Class::new("OpenAIGPT", WordEnds, "- - <unk>", NOTHING).defaults(UNCASED),
    Class::new("Herbert", WordEnds, "<s> - <unk> </s> <pad> <s> <mask>", BERT),
    Class::new("Wav2Vec2CTC wav2vec2 Wav2Vec2 data2vecaudio hubert unispeech unispeechsat wav2vec2bert \
        wav2vec2conformer", Speech, "_<s>_ _</s>_ _<unk>_ - _<pad>_", NOTHING).files("vocab.json"),

    // From no file.
    Class::new("ByT5", Bytes, "- _</s>_ _<unk>_ - _<pad>_", T5)
        .ids("<pad> </s> <unk> bytes").extras(Extras::Sentinels).defaults(r#"{"extra_ids":125}"#),
    Class::new("Perceiver", Bytes, "[BOS] [EOS] - [SEP] [PAD] [CLS] [MASK]", "cls A sep|cls A sep B sep")
        .ids("[PAD] [BOS] [EOS] [MASK] [CLS] [SEP] bytes").defaults(r#"{"model_max_length":2048}"#),

    // From a SentencePiece model, which transformers converts.
    Class::new("Llama idefics idefics2 mistral mixtral", Llama, "<s> </s> <unk>", LLAMA).defaults(PADS_LEFT),
    Class::new("CodeLlama", Llama, "<s> </s> <unk>", LLAMA)
        .extras(Extras::Listed("▁<PRE> ▁<MID> ▁<SUF> ▁<EOT>")).defaults(PADS_LEFT),
    Class::new("Gemma gemma2 gemma3 gemma3n gemma3ntext gemma3text recurrentgemma shieldgemma2 t5gemma",
        Gemma, "<bos> <eos> <unk> - <pad> - <mask>?", LLAMA).defaults(PADS_LEFT),
    Class::new("T5 MT5 longt5 musicgen musicgenmelody switchtransformers umt5", Converted(Split), T5_ROLES, T5)
        .files(SPIECE).ids("0.. extras").extras(Extras::Sentinels).defaults(r#"{"extra_ids":100}"#),
    Class::new("Udop", Converted(Split), "- </s> <unk> </s> <pad>", T5).files(SPIECE),
    Class::new("Pegasus bigbirdpegasus pegasusx", Converted(Squeeze), "- </s> <unk> - <pad> - <mask_2>", EOS_LAST)
        .files(SPIECE).ids("<pad> </s> extras 2..").extras(Extras::Pegasus),
    Class::new("Reformer", Converted(Squeeze), "- </s> <unk>", NOTHING).files(SPIECE),
    Class::new("BigBird", Converted(Trim), "<s> </s> <unk> [SEP] <pad> [CLS] _[MASK]", BERT).files(SPIECE),
    Class::new("Albert nystromformer yoso", Converted(Split), ALBERT_ROLES, BERT)
        .files(SPIECE).defaults(r#"{"do_lower_case":true,"keep_accents":false}"#),
    Class::new("FNet", Converted(Squeeze), "[CLS]? [SEP]? <unk> [SEP] <pad> [CLS] _[MASK]", BERT)
        .files(SPIECE).defaults(r#"{"do_lower_case":false,"keep_accents":true}"#),
    Class::new("RemBert", Converted(SqueezeFirst), ALBERT_ROLES, BERT)
        .files("sentencepiece.model").defaults(r#"{"do_lower_case":false,"keep_accents":true}"#),
    Class::new("XLNet", Converted(Split), "<s> </s> <unk> <sep> <pad> <cls> _<mask>", "A sep cls:2|A sep B:1 sep:1 cls:2")
        .files(SPIECE).extras(Extras::Listed("<eop> <eod>"))
        .defaults(r#"{"do_lower_case":false,"keep_accents":false,"padding_side":"left"}"#),
    Class::new("DebertaV2", Converted(Trim), DEBERTA_ROLES, BERT)
        .files("spm.model").defaults(r#"{"do_lower_case":false,"split_by_punct":false}"#),
    Class::new("XLMRoberta LayoutXLM metaclip2 xlmrobertaxl xmod", Converted(Split), ROBERTA_ROLES, ROBERTA)
        .files(FAIRSEQ_MODEL).ids(FAIRSEQ_IDS),
    Class::new("Camembert", Converted(Split), ROBERTA_ROLES, ROBERTA)
        .files(FAIRSEQ_MODEL).ids("<s>NOTUSED <pad> </s>NOTUSED <unk> <unk>NOTUSED 1.. <mask>"),
    Class::new("Barthez", Converted(Trim), ROBERTA_ROLES, ROBERTA).files(FAIRSEQ_MODEL),
    Class::new("XGLM", Converted(Squeeze), "<s> </s> <unk> </s> <pad> <s>", "eos A|eos A eos eos B")
        .files(FAIRSEQ_MODEL).ids("<s> <pad> </s> <unk> 3.. extras").extras(Extras::Listed(
        "<madeupword0> <madeupword1> <madeupword2> <madeupword3> <madeupword4> <madeupword5> <madeupword6>")),
    Class::new("MBart", Converted(Split), ROBERTA_ROLES, LANGUAGE_LAST)
        .files(FAIRSEQ_MODEL).ids(FAIRSEQ_IDS).extras(Extras::MBart(25)).defaults(r#"{"src_lang":"en_XX"}"#),
    Class::new("MBart50", Converted(Trim), "- </s> <unk> </s> <pad> <s> _<mask>", LANGUAGE_FIRST)
        .files(FAIRSEQ_MODEL).ids(FAIRSEQ_IDS).extras(Extras::MBart(52)).defaults(r#"{"src_lang":"en_XX"}"#),
    Class::new("Nllb nllbmoe", Converted(Squeeze), ROBERTA_ROLES, LANGUAGE_FIRST)
        .files(FAIRSEQ_MODEL).ids("<s> <pad> </s> <unk> 3..").extras(Extras::Listed(languages::NLLB))
        .defaults(r#"{"src_lang":"eng_Latn","legacy_behaviour":false}"#),
    Class::new("SeamlessM4T seamlessm4tv2", Converted(Trim), "<s> </s> <unk> </s> <pad> <s>", "eos target A eos|eos target A B eos")
        .files(FAIRSEQ_MODEL).ids("<pad> <unk> <s> </s> 3..").defaults(r#"{"tgt_lang":"fra","legacy":false}"#),

    // From a SentencePiece model, which transformers runs as it is.
    Class::new("Marian", Pieces, T5_ROLES, EOS_LAST)
        .files("source.spm vocab.json target.spm?").ids("vocab.json").defaults(r#"{"model_max_length":512}"#),
    Class::new("M2M100", Pieces, "<s> </s> <unk> </s> <pad>", LANGUAGE_FIRST)
        .files(FAIRSEQ_FILES).ids("vocab.json extras").extras(Extras::M2M100).defaults(r#"{"src_lang":"en"}"#),
    Class::new("Speech2Text speechtotext", Pieces, PADDED_ROLES, "speech A eos|speech A B eos")
        .files(FAIRSEQ_FILES).ids("vocab.json").defaults(r#"{"do_lower_case":false}"#),
    Class::new("PLBart", Pieces, ROBERTA_ROLES, LANGUAGE_LAST).files(FAIRSEQ_MODEL).ids(FAIRSEQ_IDS).extras(Extras::PlBart),
    Class::new("BertGeneration", Pieces, "<s> </s> <unk> <::::> <pad>", NOTHING).files(SPIECE),
    Class::new("SpeechT5", Pieces, PADDED_ROLES, EOS_LAST).files("spm_char.model"),
    Class::new("Siglip", Siglip, "- _</s>_ _<unk>_ - _</s>_", T5)
        .files(SPIECE).defaults(r#"{"do_lower_case":true,"model_max_length":64}"#),
    Class::new("GPTSw3", GptSw3, "<s> <|endoftext|> <unk> - <pad>", NOTHING).files(SPIECE),

    // From tokenizer.json alone.
    Class::new("Bloom Nougat", JsonOnly, "<s>? </s>? <unk>? - <pad>?", AS_ASKED),
    Class::new("Cohere ayavision cohere2", JsonOnly,
        "<BOS_TOKEN>? <|END_OF_TURN_TOKEN|>? <UNK>? <SEP>? <PAD>? <CLS>? <MASK_TOKEN>?", LLAMA).defaults(PADS_LEFT),
    Class::new("MLuke", JsonOnly, ROBERTA_ROLES, ROBERTA),
    Class::new("Parakeet parakeetctc", JsonCtc, "- - <unk>? - <pad>?", NOTHING),

    // Refused.
    Class::new("Bartpho BertJapanese Bertweet BioGpt BlenderbotSmall Canine Clvp Cpm CpmAnt CTRL Dia ErnieM \
        FastSpeech2Conformer Flaubert FSMT GPTNeoXJapanese GPTSanJapanese Jukebox Mgpstr MyT5 Phobert Pop2Piano \
        ProphetNet Rag RoCBert RoFormer Speech2Text2 Tapas Tapex TransfoXL Vits Wav2Vec2PhonemeCTC XLM \
        XLMProphetNet speechtotext2 wav2vec2phoneme", Python, "", NOTHING),
];

/// The usual spellings of each role, for a tokenizer of no class. The first that it has wins.
pub const CONVENTIONS: [&str; 7] = [
    "<bos> <s> <|begin_of_text|> <|startoftext|> <｜begin▁of▁sentence｜> [BOS]",
    "<eos> </s> <|end_of_text|> <|endoftext|> <｜end▁of▁sentence｜> [EOS]",
    "[UNK] <unk> <UNK>",
    "[SEP] <sep>",
    "[PAD] <pad> <PAD>",
    "[CLS] <cls>",
    "[MASK] <mask>",
];

/// The class that a `tokenizer_class` names.
pub fn named(name: &str) -> Option<&'static Class> {
    let name = name.trim_end_matches("Fast").trim_end_matches("Tokenizer");
    CLASSES.iter().find(|class| class.spelling(name, true).is_some())
}

/// The class that opens a `model_type`.
pub fn of_model_type(name: &str) -> Option<&'static Class> {
    CLASSES.iter().find(|class| class.spelling(name, false).is_some())
}

/// Whether `name` is one of transformers' base classes, which leave all to the files.
pub fn is_generic(name: &str) -> bool {
    ["PreTrained", "MistralCommon", "AutoTokenizer"].iter().any(|start| name.starts_with(start))
        || name.ends_with("Backend")
}

/// The class whose mark a tokenizer bears, for one whose files name none.
pub fn implied(spec: &Spec) -> Option<&'static Class> {
    let has = |token| spec.vocab.find(token).is_some();
    let is_fairseq = [0, 1, 2].map(|id| spec.vocab.get(id)) == ["<s>", "<pad>", "</s>"].map(Some);
    named(match &spec.model {
        Model::WordPiece(_) if is_fairseq => "MPNet",
        Model::Bpe(bpe) if !bpe.end_suffix.is_empty() && has("<|startoftext|>") => "CLIP",
        Model::Bpe(_) | Model::Unigram(_) if is_fairseq && has("<mask>") => "Roberta",
        _ => return None,
    })
}

//! What transformers' tokenizer classes assume when a model's files say nothing.

use crate::spec::{Model, Spec};

/// How a class builds its pipeline and template around a vocabulary that states neither.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Bert,

    Roberta,
    Gpt2,
    Qwen,
    Clip,
    Llama,
    T5,
    Speech,
    /// Its code shifts ids or rewrites text, so only its tokenizer.json is exact.
    Custom,
}

pub struct Class {
    /// Class names and model types, in lower case, without `Tokenizer`, `Fast`, `-` or `_`.
    names: &'static str,
    pub family: Family,
    /// In the order of [`ROLE_KEYS`]. `-` stands for none.
    roles: &'static str,
}

pub const ROLE_KEYS: [&str; 7] =
    ["bos_token", "eos_token", "unk_token", "pad_token", "cls_token", "sep_token", "mask_token"];

/// The usual spellings of each role, for a tokenizer of no known class. The first that it has wins.
pub const CONVENTIONS: [&str; 7] = [
    "<bos> <s> <|begin_of_text|> <|startoftext|> <｜begin▁of▁sentence｜> [BOS]",
    "<eos> </s> <|end_of_text|> <|endoftext|> <｜end▁of▁sentence｜> [EOS]",
    "[UNK] <unk> <UNK>",
    "[PAD] <pad> <PAD>",
    "[CLS] <cls>",
    "[SEP] <sep>",
    "[MASK] <mask>",
];

const ROBERTA: &str = "<s> </s> <unk> <pad> <s> </s> <mask>";
const DEBERTA: &str = "[CLS] [SEP] [UNK] [PAD] [CLS] [SEP] [MASK]";
const GPT2: &str = "<|endoftext|> <|endoftext|> <|endoftext|> - - - -";
const PADDED: &str = "<s> </s> <unk> <pad> - - -";

const fn class(names: &'static str, family: Family, roles: &'static str) -> Class {
    Class { names, family, roles }
}

const CLASSES: &[Class] = &[
    class(
        "bert distilbert electra mobilebert squeezebert convbert layoutlm lxmert ernie megatronbert \
         dpr dprcontextencoder dprquestionencoder",
        Family::Bert,
        "- - [UNK] [PAD] [CLS] [SEP] [MASK]",
    ),
    class("mpnet", Family::Roberta, "<s> </s> [UNK] <pad> <s> </s> <mask>"),
    class("deberta debertav2", Family::Bert, DEBERTA),
    class("roberta bart longformer led", Family::Roberta, ROBERTA),
    class("gpt2 gptj gptneo gptbigcode codegen opt", Family::Gpt2, GPT2),
    class("gptneox", Family::Gpt2, "<|endoftext|> <|endoftext|> <|endoftext|> <|padding|> - - -"),
    class(
        "qwen2 qwen2moe qwen3 qwen3moe",
        Family::Qwen,
        "- <|endoftext|> <|endoftext|> <|endoftext|> - - -",
    ),
    class("clip", Family::Clip, "<|startoftext|> <|endoftext|> <|endoftext|> <|endoftext|> - - -"),
    class("llama codellama mistral mixtral", Family::Llama, "<s> </s> <unk> - - - -"),
    class("gemma gemma2 gemma3 gemma3text", Family::Llama, "<bos> <eos> <unk> <pad> - - <mask>"),
    class("t5 mt5 longt5", Family::T5, "- </s> <unk> <pad> - - -"),
    class("wav2vec2 wav2vec2ctc hubert", Family::Speech, PADDED),
    class("xlmroberta camembert mbart nllb", Family::Custom, ROBERTA),
    class("mbart50", Family::Custom, "- </s> <unk> <pad> <s> </s> <mask>"),
    class("albert", Family::Custom, "[CLS] [SEP] <unk> <pad> [CLS] [SEP] [MASK]"),
    class("bigbird", Family::Custom, "<s> </s> <unk> <pad> [CLS] [SEP] [MASK]"),
    class("xlnet", Family::Custom, "<s> </s> <unk> <pad> <cls> <sep> <mask>"),
    class("pegasus", Family::Custom, "- </s> <unk> <pad> - - <mask_2>"),
    class("marian", Family::Custom, "- </s> <unk> <pad> - - -"),
    class("m2m100", Family::Custom, "<s> </s> <unk> <pad> - </s> -"),
    class("xglm", Family::Custom, "<s> </s> <unk> <pad> <s> </s> -"),
    class("bloom", Family::Custom, PADDED),
    class("whisper", Family::Custom, GPT2),
];

impl Class {
    /// The class that a `tokenizer_class` or a `model_type` names.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim_end_matches("Fast").trim_end_matches("Tokenizer");
        let letters =
            name.bytes().filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase());
        CLASSES.iter().find(|class| class.names.split(' ').any(|n| n.bytes().eq(letters.clone())))
    }

    /// The class whose mark a tokenizer bears, for one whose files name none.
    pub fn implied(spec: &Spec) -> Option<&'static Self> {
        let has = |token| spec.vocab.find(token).is_some();
        let is_fairseq =
            [0, 1, 2].map(|id| spec.vocab.get(id)) == ["<s>", "<pad>", "</s>"].map(Some);
        Self::named(match &spec.model {
            Model::WordPiece(_) if is_fairseq => "mpnet",
            Model::Bpe(bpe) if !bpe.end_suffix.is_empty() && has("<|startoftext|>") => "clip",
            Model::Bpe(_) | Model::Unigram(_) if is_fairseq && has("<mask>") => "roberta",
            _ => return None,
        })
    }

    /// The spelling of the role at `index` of [`ROLE_KEYS`].
    pub fn role(&self, index: usize) -> &'static str {
        self.roles.split(' ').nth(index).filter(|&role| role != "-").unwrap_or("")
    }
}

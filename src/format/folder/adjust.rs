//! What the configuration changes in a pipeline that is already there.

use super::{
    class::Recipe,
    config::Config,
    pieces::{set_llama_stages, set_prepend, stated_prepend},
};
use crate::{
    Result,
    error::bail,
    spec::{Decoder, Model, Normalizer, Pattern, PreTokenizer, Prepend, Spec},
};
use alloc::vec;

/// What `clean_up_tokenization_spaces` drops the spaces around, in order.
const CLEANED_UP: &str = " .| ?| !| ,| ' | n't| 'm| 's| 've| 're";

/// Applies the keys that transformers 4 and 5 both put over a tokenizer.json.
pub fn follow_config(config: &Config, spec: &mut Spec) -> Result<()> {
    match config.followed_class().map(|class| class.recipe) {
        Some(Recipe::WordPiece) if spec.normalizers.len() == 1 => set_bert(config, spec, false),
        Some(Recipe::ByteLevel | Recipe::NeoX) if spec.pre_tokenizers.len() == 1 => {
            let adds_space = config.flag("add_prefix_space")?.unwrap_or(false);
            set_byte_prefix(spec, adds_space);
            if let Some(trims) = config.own_flag("trim_offsets")? {
                spec.trim_offsets = spec.trim_offsets.filter(|_| trims);
                spec.trim_offsets.iter_mut().for_each(|trim| trim.add_prefix_space = adds_space);
            }
            Ok(())
        }
        Some(Recipe::Llama) if config.flag("add_prefix_space")?.is_some() => {
            set_space(config, spec)
        }
        _ => Ok(()),
    }
}

/// Applies the keys that the caller gives, whatever the class.
pub fn follow_caller(config: &Config, spec: &mut Spec) -> Result<()> {
    let given = |key| if config.is_given(key) { config.flag(key) } else { Ok(None) };
    if spec.normalizers.iter().any(|step| matches!(step, Normalizer::Bert { .. })) {
        set_bert(config, spec, true)?;
    } else if let Some(lowercase) = given("do_lower_case")?
        && config.recipe() != Some(Recipe::Speech)
        && lowercase != spec.normalizers.contains(&Normalizer::Lowercase)
    {
        spec.normalizers.retain(|step| *step != Normalizer::Lowercase);
        if lowercase {
            spec.normalizers.insert(0, Normalizer::Lowercase);
        }
    }
    if let Some(adds_space) = given("add_prefix_space")? {
        set_byte_prefix(spec, adds_space);
    }
    if given("add_prefix_space")?.or(given("legacy")?).is_some() {
        set_space(config, spec)?;
    }
    if given("clean_up_tokenization_spaces")? == Some(true) {
        let Some(decoders) = &mut spec.decoders else {
            bail!(
                Unsupported,
                option = "config",
                "a tokenizer with no decoder cannot clean up spaces"
            );
        };
        decoders.push(Decoder::Fuse);
        decoders.extend(CLEANED_UP.split('|').map(|spaced| replace(spaced, spaced.trim_ascii())));
    }
    Ok(())
}

pub fn replace(text: &str, content: &str) -> Decoder {
    Decoder::Replace { pattern: Pattern::Literal(text.into()), content: content.into() }
}

/// Sets the switches of BERT's normaliser: all of them, or `only_given` by the caller.
pub fn set_bert(config: &Config, spec: &mut Spec, only_given: bool) -> Result<()> {
    let counts = |key| !only_given || config.is_given(key);
    for step in &mut spec.normalizers {
        let Normalizer::Bert { space_chinese, strip_accents, lowercase, .. } = step else {
            continue;
        };
        if counts("do_lower_case") {
            *lowercase = config.flag("do_lower_case")?.unwrap_or(*lowercase);
        }
        if counts("do_lower_case") || counts("strip_accents") {
            *strip_accents = config.flag("strip_accents")?.unwrap_or(*lowercase);
        }
        if counts("tokenize_chinese_chars") {
            *space_chinese = config.flag("tokenize_chinese_chars")?.unwrap_or(true);
        }
    }
    Ok(())
}

fn set_byte_prefix(spec: &mut Spec, adds_space: bool) {
    for stage in &mut spec.pre_tokenizers {
        if let PreTokenizer::ByteLevel { add_prefix_space, .. } = stage
            && *add_prefix_space != adds_space
        {
            *add_prefix_space = adds_space;
            spec.trim_offsets.iter_mut().for_each(|trim| trim.add_prefix_space = adds_space);
        }
    }
}

/// Moves the space that a SentencePiece pipeline puts before a text.
fn set_space(config: &Config, spec: &mut Spec) -> Result<()> {
    let marked = spec.pre_tokenizers.iter().find_map(|stage| match stage {
        PreTokenizer::Metaspace(marks) => Some(marks.prepend),
        _ => None,
    });
    let prepends = matches!(spec.normalizers.first(), Some(Normalizer::Prepend(_)));
    let current = marked.unwrap_or(if prepends { Prepend::Always } else { Prepend::Never });
    let wanted = stated_prepend(config, current)?;
    match &mut spec.normalizers[..] {
        [Normalizer::SentencePiece(rules)] if marked.is_none() => {
            rules.add_dummy_prefix =
                config.flag("add_prefix_space")?.unwrap_or(rules.add_dummy_prefix);
        }
        _ if wanted == current => {}
        _ if matches!(&spec.model, Model::Bpe(bpe) if bpe.byte_fallback) => {
            set_llama_stages(spec, wanted)
        }
        _ if marked.is_some() => set_prepend(spec, wanted),
        _ => {}
    }
    Ok(())
}

/// Notes what the class does to a model's input, beyond the stages of tokenizers.
pub fn set_inputs(config: &Config, spec: &mut Spec, is_built: bool) {
    let class = config.class.filter(|_| config.is_followed || is_built);
    let is = |name| class.is_some_and(|class| class.names == name);
    let settings = &mut spec.settings;
    settings.pad_type_id = is("XLNet").then_some(3);
    let stated = config.get("fill_token");
    let token = stated.as_text();
    let is_off = stated.is_stated() && stated.is_null();
    settings.fill_token = (is("CodeLlama") && !is_off).then(|| token.unwrap_or("<FILL_ME>").into());
}

/// Adds what the class does to decoded text, beyond the decoders of tokenizers.
pub fn set_decoding(config: &Config, spec: &mut Spec, is_built: bool) {
    let Some(class) = config.class.filter(|_| config.is_followed || is_built) else { return };
    spec.settings.decodes_transcripts |= class.template.starts_with("task");
    match (class.recipe, &spec.model, spec.decoders.as_deref()) {
        (Recipe::Clip, Model::Bpe(bpe), Some([Decoder::ByteLevel]))
            if !bpe.end_suffix.is_empty() =>
        {
            spec.decoders =
                Some(vec![Decoder::ByteLevel, replace(&bpe.end_suffix, " "), Decoder::Trim]);
        }
        (Recipe::JsonCtc, _, Some([first, ..])) if !matches!(first, Decoder::Ctc { .. }) => {
            let Some(blank) = spec.settings.roles.pad.clone() else { return };
            // The blank parts two equal tokens, so it must not be skipped before they are collapsed.
            set_ordinary(spec, &blank);
            let collapse =
                Decoder::Ctc { pad_token: blank, word_delimiter: "|".into(), cleanup: false };
            spec.decoders.iter_mut().for_each(|steps| steps.insert(0, collapse.clone()));
        }
        (Recipe::Speech, _, Some([Decoder::Ctc { word_delimiter, .. }, ..])) => {
            set_ordinary(spec, &word_delimiter.clone());
        }
        _ => {}
    }
}

fn set_ordinary(spec: &mut Spec, spelling: &str) {
    for token in &mut spec.added_tokens {
        token.special &= token.content != spelling;
    }
}

//! The tokenizer that a class makes of a SentencePiece model.

use super::{
    class::{Class, Recipe, Spaces},
    config::{Config, Naming},
    files::File,
    tokens,
};
use crate::{
    Result,
    error::{bail, error},
    format::{
        added::{Lookup, special},
        content,
        sentencepiece::{self, piece_decoders, pieces_of, respell},
        settings::read_spelling,
        vocabulary::read_whole_map,
        within::Within,
    },
    spec::{
        AddedToken, Algorithm, Bpe, Decoder, Metaspace, Model, Normalizer, Pattern, PieceKind,
        PreTokenizer, Prepend, SentencePiece, SentencePieceNormalizer, Spec, SplitBehavior,
        Unigram, Vocab, VocabIndex,
    },
};
use alloc::{vec, vec::Vec};

/// Makes the tokenizer of a `.model` into that of its class. `dictionary` is a vocab.json of its ids.
pub fn build(mut bare: Spec, dictionary: Option<File>, config: &Config) -> Result<Spec> {
    let (Some(class), Model::SentencePiece(model), [Normalizer::SentencePiece(rules)]) =
        (config.followed_class(), &bare.model, &bare.normalizers[..])
    else {
        // transformers finds special tokens in text. What we saved says that it does not.
        bare.settings.split_special_tokens = config.naming != Naming::Generic;
        return Ok(bare);
    };
    for key in ["separate_vocabs", "normalize", "do_upper_case"] {
        if class.recipe == Recipe::Pieces && config.flag(key)? == Some(true) {
            bail!(Unsupported, "{key} is not supported");
        }
    }
    let (vocab, model) = renumber(class, &bare.vocab, model, dictionary, config)?;
    if class.recipe.ignores_json() {
        as_it_is(vocab, model, rules.clone(), bare.decoders.unwrap_or_default(), config)
    } else {
        convert(class.recipe, &vocab, &model, &rules.charsmap, config)
    }
}

/// The pieces in the order of the class's ids.
fn renumber(
    class: &Class,
    own: &Vocab,
    model: &SentencePiece,
    dictionary: Option<File>,
    config: &Config,
) -> Result<(Vocab, SentencePiece)> {
    let unknown = read_spelling(&config.get("unk_token"))?.filter(|_| dictionary.is_some());
    let (mut vocab, mut scores, mut kinds) = (Vocab::default(), Vec::new(), Vec::new());
    let mut unlisted = None;
    // `source` is the token's id in the model.
    let mut push = |token: &str, source: Option<u32>| {
        scores.push(source.map_or(0.0, |id| model.scores[id as usize]));
        kinds.push(match source.map(|id| model.kinds[id as usize]) {
            Some(kind) if class.keeps_ids() || kind != PieceKind::Unknown => kind,
            _ if token == unknown.as_deref().unwrap_or("<unk>") => PieceKind::Unknown,
            _ => PieceKind::Control,
        });
        vocab.push(token).map(drop)
    };
    for word in class.ids.split(' ') {
        if let Some(first) = word.strip_suffix("..").and_then(|first| first.parse().ok()) {
            own.iter().skip(first).try_for_each(|(id, piece)| push(piece, Some(id)))?;
        } else if word == "extras" {
            tokens::extras(config)?.iter().try_for_each(|token| push(token, None))?;
        } else if word == "vocab.json" {
            let Some((name, file)) = dictionary else {
                bail!(InvalidFile, "this model's ids are in its vocab.json, which is missing");
            };
            let listed = content::content(file).and_then(read_whole_map).in_file(name)?;
            if listed.count() != listed.len() {
                return Err(error!(Unsupported, "some ids have no token").in_file(name));
            }
            let index = VocabIndex::new(own);
            listed.iter().try_for_each(|(_, token)| push(token, index.get(own, token)))?;
            let index = VocabIndex::new(&listed);
            let lacking = pieces_of(own, model, PieceKind::Normal)
                .filter(|(_, piece)| index.get(&listed, piece).is_none());
            unlisted = Some(
                lacking.map(|(id, piece)| (piece.into(), model.scores[id as usize])).collect(),
            );
        } else {
            push(word, None)?;
        }
    }
    Ok((vocab, SentencePiece { scores, kinds, unlisted, ..model.clone() }))
}

fn replace(regex: &str, content: &str) -> Normalizer {
    Normalizer::Replace { pattern: Pattern::Regex(regex.into()), content: content.into() }
}

fn replace_text(text: &str, content: &str) -> Normalizer {
    Normalizer::Replace { pattern: Pattern::Literal(text.into()), content: content.into() }
}

/// For a class that has sentencepiece encode the text between its special tokens.
fn as_it_is(
    vocab: Vocab,
    model: SentencePiece,
    mut rules: SentencePieceNormalizer,
    own_decoders: Vec<Decoder>,
    config: &Config,
) -> Result<Spec> {
    sentencepiece::check(&vocab, &model)?;
    let mut spec = Spec::new(vocab, Model::SentencePiece(model));
    spec.normalizers
        .extend((config.own_flag("do_lower_case")? == Some(true)).then_some(Normalizer::Lowercase));
    let is_gpt_sw3 = config.recipe() == Some(Recipe::GptSw3);
    if is_gpt_sw3 {
        spec.normalizers.extend([
            replace("[\0-\u{8}\u{B}-\u{1F}\u{7F}-\u{A0}\u{AD}\u{200B}]", ""),
            replace("[\u{2002}\u{2003}\u{2005}\u{2008}-\u{200A}\u{202F}\u{3000}\u{FFFC}]", " "),
            Normalizer::Nfc,
        ]);
    } else if config.recipe() == Some(Recipe::Siglip) {
        spec.normalizers.extend([
            replace(r"[!-/:-@\[-`{-~]", ""),
            replace("[\\s\u{1C}-\u{1F}▁]+", " "),
            Normalizer::Strip { left: true, right: true },
        ]);
        // Only the start of the whole text gets a space.
        rules.add_dummy_prefix = false;
        spec.pre_tokenizers.push(metaspace(Prepend::First, false));
    }
    let mut decoders = piece_decoders(false);
    decoders.extend(own_decoders.into_iter().filter(|it| matches!(it, Decoder::Denormalize(_))));
    let start =
        if rules.remove_extra_whitespaces { u32::MAX } else { rules.add_dummy_prefix.into() };
    decoders.push(if is_gpt_sw3 {
        Decoder::Strip { content: ' ', start, stop: 0 }
    } else {
        Decoder::Trim
    });
    spec.decoders = Some(decoders);
    spec.normalizers.push(Normalizer::SentencePiece(rules));

    // A Marian model of many languages is told which to write as in `>>fra<<`.
    let codes = spec
        .vocab
        .iter()
        .filter(|(_, token)| token.len() > 4 && token.starts_with(">>") && token.ends_with("<<"));
    spec.added_tokens =
        codes.map(|(id, code)| AddedToken { special: false, ..special(code, id) }).collect();
    Ok(spec)
}

fn metaspace(prepend: Prepend, split: bool) -> PreTokenizer {
    PreTokenizer::Metaspace(Metaspace { replacement: '▁', prepend, split })
}

/// For a class that hands the pieces to tokenizers.
fn convert(
    recipe: Recipe,
    pieces: &Vocab,
    model: &SentencePiece,
    charsmap: &[u8],
    config: &Config,
) -> Result<Spec> {
    let (mut renamed, _) = tokens::listed_tokens(config)?;
    let mut lookup = Lookup::in_vocab(pieces, &renamed)?;
    renamed.retain(|token| lookup.entry(&token.content).is_some_and(|known| known.id.is_none()));
    let vocab = respell(pieces, &renamed)?;

    let unknown = pieces_of(&vocab, model, PieceKind::Unknown).next().map(|(id, _)| id);
    let byte_fallback = !matches!(recipe, Recipe::Converted(_));
    let keep_accents = config.own_flag("keep_accents")?;
    let converted = match model.algorithm {
        Algorithm::Unigram => {
            // ALBERT, FNet and XLNet part a comma from the digit before it.
            let parts_commas =
                keep_accents.is_some() && recipe != Recipe::Converted(Spaces::SqueezeFirst);
            let score = |((_, piece), &score): ((u32, &str), &f32)| {
                let is_avoided =
                    parts_commas && matches!(piece.as_bytes(), [.., b'0'..=b'9', b',']);
                f64::from(if is_avoided { score - 100.0 } else { score })
            };
            let scores = vocab.iter().zip(&model.scores).map(score).collect();
            Model::Unigram(Unigram { scores, unknown, byte_fallback })
        }
        Algorithm::Bpe => {
            let merges = sentencepiece::merges(&vocab, model);
            Model::Bpe(Bpe { merges, unknown, fuse_unknown: true, byte_fallback, ..Bpe::default() })
        }
        _ => bail!(Unsupported, "this class takes only a Unigram or BPE model"),
    };
    let mut added_tokens = Vec::new();
    for ((id, piece), kind) in vocab.iter().zip(&model.kinds) {
        if *kind == PieceKind::Control
            || *kind == PieceKind::UserDefined && model.algorithm == Algorithm::Bpe
        {
            let is_turn = recipe == Recipe::Gemma && piece.ends_with("_of_turn>");
            added_tokens.push(AddedToken {
                special: *kind == PieceKind::Control || is_turn,
                ..special(piece, id)
            });
        }
    }
    let mut spec = Spec { added_tokens, ..Spec::new(vocab, converted) };
    let prepend = stated_prepend(config, Prepend::Always)?;
    match recipe {
        Recipe::Converted(spaces) => {
            set_cleaning(&mut spec, spaces, charsmap, config)?;
            set_prepend(&mut spec, prepend);
        }
        Recipe::Gemma => set_llama_stages(&mut spec, Prepend::Never),
        _ => set_llama_stages(&mut spec, prepend),
    }
    Ok(spec)
}

/// Where `add_prefix_space` and `legacy` put a space, given where it goes if they are silent.
pub fn stated_prepend(config: &Config, otherwise: Prepend) -> Result<Prepend> {
    Ok(match (config.flag("add_prefix_space")?, config.flag("legacy")?) {
        (Some(false), _) => Prepend::Never,
        (None, _) if otherwise == Prepend::Never => Prepend::Never,
        (_, Some(false)) => Prepend::First,
        (_, None) if otherwise == Prepend::First => Prepend::First,
        _ => Prepend::Always,
    })
}

fn set_cleaning(spec: &mut Spec, spaces: Spaces, charsmap: &[u8], config: &Config) -> Result<()> {
    let steps = &mut spec.normalizers;
    if spaces == Spaces::SqueezeFirst {
        squeeze(steps, false);
    }
    if let Some(keep_accents) = config.own_flag("keep_accents")? {
        steps.extend([replace_text("``", "\""), replace_text("''", "\"")]);
        if !keep_accents {
            steps.extend([Normalizer::Nfkd, Normalizer::StripAccents]);
        }
    }
    steps
        .extend((config.own_flag("do_lower_case")? == Some(true)).then_some(Normalizer::Lowercase));
    steps.extend((!charsmap.is_empty()).then(|| Normalizer::Precompiled(charsmap.into())));
    match spaces {
        Spaces::Split => spec.pre_tokenizers.push(PreTokenizer::WhitespaceSplit),
        Spaces::SqueezeFirst => {}
        _ => squeeze(steps, spaces == Spaces::Trim),
    }
    if config.own_flag("split_by_punct")? == Some(true) {
        spec.pre_tokenizers.push(PreTokenizer::Punctuation(SplitBehavior::Isolated));
    }
    let marks = Metaspace { replacement: '▁', prepend: Prepend::Always, split: true };
    spec.pre_tokenizers.push(PreTokenizer::Metaspace(marks));
    spec.decoders = Some(vec![Decoder::Metaspace(marks)]);
    Ok(())
}

fn squeeze(steps: &mut Vec<Normalizer>, trims: bool) {
    steps.extend(trims.then_some(Normalizer::Strip { left: false, right: true }));
    steps.push(replace(" {2,}", " "));
}

/// Changes where the `Metaspace` stages put a space.
pub fn set_prepend(spec: &mut Spec, prepend: Prepend) {
    // Words that are cut apart first would lose the spaces between them.
    if prepend != Prepend::Always
        && spec.pre_tokenizers.first() == Some(&PreTokenizer::WhitespaceSplit)
    {
        spec.pre_tokenizers.remove(0);
        squeeze(&mut spec.normalizers, true);
    }
    for stage in &mut spec.pre_tokenizers {
        if let PreTokenizer::Metaspace(marks) = stage {
            marks.prepend = prepend;
        }
    }
    for step in spec.decoders.iter_mut().flatten() {
        if let Decoder::Metaspace(marks) = step {
            marks.prepend = prepend;
        }
    }
}

/// Sets all the stages of Llama's pipeline, which has one form for each place of the space.
pub fn set_llama_stages(spec: &mut Spec, prepend: Prepend) {
    let escape = replace_text(" ", "▁");
    (spec.normalizers, spec.pre_tokenizers) = match prepend {
        Prepend::Always => (vec![Normalizer::Prepend("▁".into()), escape], vec![]),
        Prepend::First => (vec![], vec![metaspace(prepend, false)]),
        Prepend::Never => (vec![escape], vec![]),
    };
    spec.decoders = Some(piece_decoders(prepend != Prepend::Never));
}

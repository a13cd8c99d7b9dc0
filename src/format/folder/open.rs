//! Opens a file or a folder.

use super::{
    adjust, bare,
    class::Recipe,
    classes,
    config::{Config, Naming},
    files::{self, File, find},
    layout, pieces, save, template, tokens,
};
use crate::{
    Error, Result,
    error::{bail, error},
    format::{
        annotated, content,
        detect::{self, Format},
        gguf,
        json::Quoted,
        options::ReadOptions,
        ranks, saved, sentencepiece,
        settings::{ROLE_KEYS, read_chat_templates, read_settings},
        within::Within,
    },
    spec::{Decoder, Spec},
};

/// Model types whose tokenizer.json transformers 5 takes as it is, though they name Llama's class.
const OWN_PIPELINES: &str = "aria ernie4_5 ernie4_5_moe jamba llava llava_next ministral mistral \
    mistral3 mixtral persimmon phi3 phimoe vipllava";

/// Opens one file in any supported format, told apart by its content.
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Spec> {
    read_files(&[("", file)], options)
}

/// Opens a model's files, given by name. Any that are not needed are ignored.
pub fn read_files(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Spec> {
    let config = Config::read(files, options)?;
    if config.chosen_class().is_some_and(|class| class.recipe == Recipe::Python) {
        return Err(refusal(&config, "runs Python code that is not supported"));
    }
    let chosen = layout::choose(files, &config)?;
    // A class's own files go before a tokenizer.json, but not before one that we made of them.
    if let Some(class) = config.chosen_class().filter(|class| class.recipe.ignores_json())
        && let Some(json) =
            find(files, files::TOKENIZER_JSON).filter(|json| chosen.first() != Some(json))
        && options.config.is_none()
        && let Ok((mut spec, true)) = content::content(json.1).and_then(annotated::read)
    {
        keep_sources(&mut spec, class.files, &chosen);
        return amend(spec, true, config);
    }
    let Some(&(name, file)) = chosen.first() else {
        return build(None, &chosen, config, options);
    };
    let file = content::content(gguf::without_weights(file)).in_file(name)?;
    let format = match config.chosen_class().map(|class| class.recipe) {
        // That of a model of many languages holds one vocabulary for each.
        Some(Recipe::Speech) if files::is_named(name, "vocab.json") => Format::VocabJson,
        _ => detect::format(file).in_file(name)?,
    };
    check_options(options, format)?;
    let mut spec = match format {
        Format::Saved => {
            let spec = saved::read(file).in_file(name)?;
            amend(spec, true, Config::read(&[], options)?)
        }
        Format::Gguf => amend(gguf::read(file).in_file(name)?, true, Config::read(&[], options)?),
        Format::TokenizerJson => {
            let (mut spec, has_note) = annotated::read(file).in_file(name)?;
            if !has_note
                && layout::has_exact_model(&config)
                && let Some((name, file)) = find(files, files::TOKENIZER_MODEL)
            {
                let exact = content::content(file).and_then(sentencepiece::read).in_file(name)?;
                spec = Spec { added_tokens: spec.added_tokens, template: spec.template, ..exact };
            }
            // With this key, transformers 4 opens a Llama from its .model alone.
            if config.recipe() == Some(Recipe::Llama) && !config.get("add_prefix_space").is_null() {
                keep_sources(
                    &mut spec,
                    files::TOKENIZER_MODEL,
                    find(files, files::TOKENIZER_MODEL).as_slice(),
                );
            }
            amend(spec, has_note, config)
        }
        _ => build(Some((format, (name, file))), &chosen, config, options),
    }?;
    spec.vocab.shrink_to_fit();
    Ok(spec)
}

fn check_options(options: &ReadOptions, format: Format) -> Result<()> {
    let is_vocab = matches!(format, Format::VocabTxt | Format::VocabJson);
    let (name, file) = match options {
        ReadOptions { lowercase: Some(_), .. } if !is_vocab => ("lowercase", "a vocab.txt"),
        ReadOptions { model: Some(_), .. } if !is_vocab => ("model", "a {token: id} JSON"),
        _ if format == Format::Ranks => return Ok(()),
        ReadOptions { pattern: Some(_), .. } => ("pattern", "a rank file"),
        ReadOptions { special_tokens: Some(_), .. } => ("special_tokens", "a rank file"),
        _ => return Ok(()),
    };
    bail!(InvalidArgument, option = name, "the option is only for {file}, which this is not")
}

/// Applies the configuration to a file that is a whole tokenizer by itself. One that `is_ours`
/// holds its settings too.
fn amend(mut spec: Spec, is_ours: bool, config: Config) -> Result<Spec> {
    if is_ours && config.is_empty() && config.chat_templates.is_empty() {
        return Ok(spec);
    }
    let (carried, mut config) = (core::mem::take(&mut spec.settings.origin.config), config);
    if !carried.is_empty() && !config.has_files() {
        config.inherit(&carried)?;
    }
    // Many models with pipelines of their own go by the name of Llama.
    let is_llama_in_name = config.recipe() == Some(Recipe::Llama)
        && (config.naming != Naming::Known
            || spec.decoders.iter().flatten().any(|step| matches!(step, Decoder::ByteLevel))
            || OWN_PIPELINES.split(' ').any(|name| config.model_type() == Some(name)));
    if !is_llama_in_name {
        config.follow_class()?;
    }
    take_settings(&config, &mut spec)?;
    // Our first release left no note, but it alone states every role for a class that has none.
    let states = |key: &&str| config.get(key).is_stated();
    let is_first_release = config.naming == Naming::Generic
        && ROLE_KEYS.iter().chain(&["split_special_tokens"]).all(states);
    tokens::amend(&config, &mut spec, is_ours || is_first_release)?;
    template::amend(&config, &mut spec)?;
    adjust::follow_config(&config, &mut spec)?;
    adjust::follow_caller(&config, &mut spec)?;
    adjust::set_inputs(&config, &mut spec, false);
    adjust::set_decoding(&config, &mut spec, false);
    Ok(spec)
}

/// Builds a tokenizer around a vocabulary, as its class does.
fn build(
    main: Option<(Format, File)>,
    chosen: &[File],
    mut config: Config,
    options: &ReadOptions,
) -> Result<Spec> {
    let second = chosen.get(1).copied();
    let mut spec = match main {
        None => {
            config.follow_class()?;
            bare::bytes(&config)
        }
        Some((format, (name, file))) => {
            settle_class(&mut config, format, name, second.is_some())?;
            match format {
                Format::Ranks => ranks::read(file, options),
                Format::Tekken => ranks::read_tekken(file),
                Format::SentencePiece => sentencepiece::read(file)
                    .and_then(|model| pieces::build(model, second, &config)),
                Format::VocabJson => bare::read_json(file, second, &config, options),
                _ => bare::read_txt(file, &config, options),
            }
            .in_file(name)
        }
    }?;
    let is_sentencepiece = matches!(main, Some((Format::SentencePiece, _)));
    take_settings(&config, &mut spec)?;
    config.class = config.class.or_else(|| classes::implied(&spec));
    tokens::build(&config, &mut spec, is_sentencepiece)?;
    template::build(&config, &mut spec)?;
    adjust::follow_caller(&config, &mut spec)?;
    adjust::set_inputs(&config, &mut spec, true);
    adjust::set_decoding(&config, &mut spec, true);

    // Python opens these again, even beside the tokenizer.json that we save.
    let needs_files = |recipe: Recipe| recipe.ignores_json() || recipe.reads_sentencepiece();
    if config.followed_class().is_some_and(|class| needs_files(class.recipe))
        || is_sentencepiece && config.naming == Naming::OwnCode
    {
        let names = config.followed_class().map_or("", |class| class.files);
        keep_sources(
            &mut spec,
            if names.is_empty() { files::TOKENIZER_MODEL } else { names },
            chosen,
        );
    }
    Ok(spec)
}

/// Keeps `files` for saving, under the `names` by which Python looks for them.
fn keep_sources(spec: &mut Spec, names: &str, files: &[File]) {
    for (name, (_, file)) in names.split(' ').zip(files) {
        spec.settings.origin.files.push((name.trim_end_matches('?').into(), file.to_vec()));
    }
}

/// Decides whether the class is followed, for a vocabulary in `format`, or refuses the two.
fn settle_class(config: &mut Config, format: Format, name: &str, has_second: bool) -> Result<()> {
    let is_bare = matches!(format, Format::VocabTxt | Format::VocabJson);
    if config.naming == Naming::Unknown || is_bare && config.naming == Naming::OwnCode {
        return Err(refusal(config, "is not a known class, and its code may change the ids"));
    }
    if config.class.is_none() && files::is_named(name, "source.spm") {
        config.class = classes::named("Marian");
    }
    let Some(class) = config.class else { return Ok(()) };
    let fits = match (class.recipe, format) {
        (Recipe::Python | Recipe::JsonOnly | Recipe::JsonCtc, _) => {
            return Err(refusal(config, "does not open from this vocabulary alone"));
        }
        // These have their own reference, and the class only adds a template.
        (_, Format::Ranks | Format::Tekken) => return Ok(()),
        (recipe, Format::SentencePiece) => recipe.reads_sentencepiece(),
        (Recipe::WordPiece | Recipe::Protein, _) => !has_second,
        (Recipe::Speech, _) => format == Format::VocabJson && !has_second,
        (recipe, _) => has_second && !recipe.reads_sentencepiece(),
    };
    if fits && config.chosen_class().is_some() {
        config.follow_class()
    } else if config.naming == Naming::Known || fits && !class.keeps_ids() {
        Err(refusal(config, "does not open from this vocabulary alone"))
    } else {
        config.class = config.class.filter(|_| fits);
        Ok(())
    }
}

#[cold]
fn refusal(config: &Config, why: &str) -> Error {
    let name = Quoted(config.class_name().or(config.model_type()).unwrap_or_default());
    error!(
        Unsupported,
        option = "config",
        "the tokenizer class of {name} {why}. To open a tokenizer.json or a SentencePiece model as \
         it is, set tokenizer_class to \"PreTrainedTokenizerFast\""
    )
}

fn take_settings(config: &Config, spec: &mut Spec) -> Result<()> {
    let settings = &mut spec.settings;
    read_settings(&config.layers(), settings)?;
    if !config.chat_templates.is_empty() && !config.is_given("chat_template") {
        settings.chat_templates = config.chat_templates.clone();
        save::remember_template_files(settings);
    } else if settings.chat_templates.is_empty() {
        settings.chat_templates = read_chat_templates(&config.processor_template())?;
    }
    settings.origin.config = save::carried_keys(config);
    Ok(())
}

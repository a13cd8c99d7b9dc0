use fastrand::Rng;
use subword::{TextOptions, Tokenizer, Tokens, spec::Vocab};

/// Runs `case` once for each of `count` seeds.
pub fn for_seeds(count: u64, case: impl Fn(&mut Rng)) {
    for seed in 0..count {
        // Shown only if the test fails.
        println!("seed {seed}");
        case(&mut Rng::with_seed(seed));
    }
}

pub fn pick<'a, T>(random: &mut Rng, items: &'a [T]) -> &'a T {
    &items[random.usize(..items.len())]
}

/// Up to `most` of `parts`, joined.
pub fn text_of(random: &mut Rng, parts: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| *pick(random, parts)).collect()
}

pub fn vocab_of(tokens: &[String]) -> Vocab {
    let mut vocab = Vocab::default();
    for token in tokens {
        vocab.push(token).unwrap();
    }
    vocab
}

pub fn tokenize(tokenizer: &Tokenizer, text: &str, options: TextOptions) -> Tokens {
    let mut tokens = Tokens::default();
    tokenizer.tokenize_into(text, &options, &mut tokens).unwrap();
    tokens
}

pub fn spellings(tokenizer: &Tokenizer, ids: &[u32]) -> Vec<String> {
    ids.iter().map(|&id| tokenizer.id_to_token(id).unwrap().to_owned()).collect()
}

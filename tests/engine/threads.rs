use crate::{bpe::RandomBpe, support::*};
use subword::Tokenizer;

#[test]
fn threads_share_one_tokenizer_while_it_warms_up() {
    fn shareable(_: &(impl Send + Sync + Clone + std::fmt::Debug)) {}
    const LETTERS: &[&str] = &["a", "b", "c", " ", "é", "猫"];
    for_seeds(3, |random| {
        let bpe = RandomBpe::new(random, LETTERS);
        let texts: Vec<_> = (0..300).map(|_| text_of(random, LETTERS, 60)).collect();
        let wanted: Vec<_> = texts.iter().map(|text| bpe.encode_plainly(text)).collect();
        let tokenizer = Tokenizer::new(bpe.spec).unwrap();
        shareable(&tokenizer);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                // Enough text for each thread to take every step of warming up.
                scope.spawn(|| {
                    for (text, wanted) in texts.iter().zip(&wanted).cycle().take(15_000) {
                        assert_eq!(
                            &spellings(&tokenizer, &tokenizer.encode(text).unwrap()),
                            wanted
                        );
                    }
                });
            }
        });
    });
}

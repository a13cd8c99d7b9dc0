//! BPE dropout: spellings other than the best, for training a model on.

/// Passes over each merge by chance. A merge that is passed over comes up again after the next one
/// that is made, and a word is done when all that it has left are passed over in a row.
pub struct Dropout<'a> {
    pub chance: f32,
    pub random: &'a mut fastrand::Rng,
}

impl Dropout<'_> {
    #[inline]
    pub fn drops(&mut self) -> bool {
        self.random.f32() < self.chance
    }
}

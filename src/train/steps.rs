//! Training in short steps, so that a single thread can show progress and be stopped.
//!
//! The algorithms are `async` functions only to be resumable: they read as plain loops, and
//! `pace.worked(…).await` is where one may pause. Nothing ever waits, so there is no runtime.

use crate::{Result, Spec};
use alloc::{boxed::Box, rc::Rc};
use core::{
    cell::Cell,
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll, Waker},
};

/// Symbols to visit between two pauses: a few milliseconds' worth.
const WORK_PER_STEP: usize = 1 << 17;

/// What training is doing, once the corpus has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// Choosing the characters, and spelling the words in them.
    #[default]
    Preparing,
    /// BPE and WordPiece: joining the commonest pairs.
    Merging,
    /// Unigram: finding the substrings that repeat.
    Seeding,
    /// Unigram: estimating the pieces' probabilities, and dropping the least useful.
    Pruning,
}

/// How far training has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// How much of that is done, from 0 to 1.
    pub fraction: f32,
}

/// The outcome of [`Training::step`].
pub enum Step {
    /// There is more to do.
    Paused(Training),
    /// The trained tokenizer.
    Done(Box<Spec>),
}

/// A vocabulary being learned. Drop it to give up.
pub struct Training {
    task: Pin<Box<dyn Future<Output = Result<Spec>>>>,
    pace: Pace,
}

impl Training {
    pub(super) fn new(task: impl AsyncFnOnce(Pace) -> Result<Spec> + 'static) -> Self {
        let pace = Pace::default();
        Self { task: Box::pin(task(pace.clone())), pace }
    }

    /// Works for a few milliseconds.
    pub fn step(mut self) -> Result<Step> {
        match self.task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(spec) => Ok(Step::Done(Box::new(spec?))),
            Poll::Pending => Ok(Step::Paused(self)),
        }
    }

    /// How far the steps so far have come.
    pub fn progress(&self) -> Progress {
        self.pace.0.progress.get()
    }

    /// Takes every step that is left.
    pub fn finish(mut self) -> Result<Spec> {
        loop {
            match self.step()? {
                Step::Paused(rest) => self = rest,
                Step::Done(spec) => return Ok(*spec),
            }
        }
    }
}

/// The algorithms' side of a [`Training`].
#[derive(Clone, Default)]
pub(super) struct Pace(Rc<Meter>);

#[derive(Default)]
struct Meter {
    progress: Cell<Progress>,
    work: Cell<usize>,
}

impl Pace {
    /// Records the progress. A new phase ends the step, so that it is seen however short it is.
    pub fn report(&self, phase: Phase, fraction: f32) {
        if self.0.progress.replace(Progress { phase, fraction }).phase != phase {
            self.0.work.set(WORK_PER_STEP);
        }
    }

    /// Notes that so many symbols were visited, and pauses if that completes a step.
    #[inline]
    pub fn worked(&self, symbols: usize) -> impl Future<Output = ()> {
        let work = &self.0.work;
        work.set(work.get() + symbols);
        poll_fn(|_| {
            if work.get() < WORK_PER_STEP {
                return Poll::Ready(());
            }
            work.set(0);
            Poll::Pending
        })
    }
}

//! What resolving a document's CSS keeps count of: the steps that it may still take, and its warnings.
//!
//! Rules can be written so that each must be tried on every element, and variables so that each doubles the last. An
//! allowance in proportion to the file ends both.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::error::{ErrorKind, Fault, Result};

const STEPS: usize = 16_000_000;
const STEPS_PER_BYTE: usize = 32;
/// No more warnings of one kind are kept than this.
const EXAMPLES: usize = 10;

#[derive(Debug)]
pub(super) struct Work {
    steps_left: Cell<usize>,
    warnings: RefCell<BTreeMap<String, BTreeSet<String>>>,
}

impl Work {
    pub fn for_file(bytes: usize) -> Self {
        let steps = STEPS.saturating_add(bytes.saturating_mul(STEPS_PER_BYTE));
        Self { steps_left: Cell::new(steps), warnings: RefCell::default() }
    }

    /// Takes steps, and says whether any are left. With none left, any result will do, as [`check`](Self::check) fails.
    pub fn take(&self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        self.steps_left.get() > 0
    }

    pub fn check(&self) -> Result<()> {
        if self.take(0) {
            return Ok(());
        }
        let limit = format!("{STEPS} steps, and {STEPS_PER_BYTE} for each byte of the file");
        Err(Fault::new(ErrorKind::Limit, format_args!("its CSS rules and variables take more than {limit}")))
    }

    pub fn warn(&self, kind: &str, warning: String) {
        let mut warnings = self.warnings.borrow_mut();
        let examples = warnings.entry(kind.to_owned()).or_default();
        if examples.len() < EXAMPLES {
            examples.insert(warning);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.take().into_values().flatten().collect()
    }
}

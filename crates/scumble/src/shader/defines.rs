//! What specialises a shader.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Weak};

pub(crate) type Defines = Vec<(&'static str, Define)>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Define {
    Bool(bool),
    Number(u32),
    /// The name of a file's module.
    Module(&'static str),
    Generated(Generated),
}

impl From<bool> for Define {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<u32> for Define {
    fn from(value: u32) -> Self {
        Self::Number(value)
    }
}

impl From<&'static str> for Define {
    fn from(module: &'static str) -> Self {
        Self::Module(module)
    }
}

impl From<Generated> for Define {
    fn from(generated: Generated) -> Self {
        Self::Generated(generated)
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Text {
    hash: u64,
    module: String,
    appendix: Option<(&'static str, String)>,
}

/// A module whose text is made at run time. It is cheap to clone and to hash, and two with one text are equal.
#[derive(Debug, Clone)]
pub(crate) struct Generated {
    text: Arc<Text>,
    lease: Option<Weak<()>>,
}

impl Generated {
    pub(crate) fn new(module: String) -> Self {
        Self::of(module, None, None)
    }

    /// A module that brings a user's WGSL, which joins as it stands wherever the module `caller` is linked. Pipelines
    /// that are made with it are freed once `lease` has no owner.
    pub(crate) fn with_user_code(module: String, caller: &'static str, wgsl: String, lease: &Arc<()>) -> Self {
        Self::of(module, Some((caller, wgsl)), Some(Arc::downgrade(lease)))
    }

    fn of(module: String, appendix: Option<(&'static str, String)>, lease: Option<Weak<()>>) -> Self {
        let hash = rustc_hash::FxBuildHasher.hash_one((&module, &appendix));
        Self { text: Arc::new(Text { hash, module, appendix }), lease }
    }

    pub(crate) fn lease(&self) -> Option<&Weak<()>> {
        self.lease.as_ref()
    }

    pub(super) fn module(&self) -> &str {
        &self.text.module
    }

    pub(super) fn appendix(&self) -> Option<(&'static str, &str)> {
        self.text.appendix.as_ref().map(|(caller, wgsl)| (*caller, wgsl.as_str()))
    }
}

impl PartialEq for Generated {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Generated {}

impl Hash for Generated {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash.hash(state);
    }
}

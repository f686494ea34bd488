//! Values that are shared between clones, and can be added to without copying those that are there.

use std::sync::{Arc, OnceLock};

/// The values of one attribute, in the pieces that they were given in.
#[derive(Debug, Clone)]
pub struct Series<T> {
    /// No two series have a piece in common unless they have all those before it in common too.
    pieces: Arc<Vec<Arc<[T]>>>,
    len: usize,
    joined: OnceLock<Arc<[T]>>,
}

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self::from(Arc::default())
    }
}

impl<T> From<Arc<[T]>> for Series<T> {
    fn from(values: Arc<[T]>) -> Self {
        Self { len: values.len(), pieces: Arc::new(vec![values]), joined: OnceLock::new() }
    }
}

impl<T: PartialEq> PartialEq for Series<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pieces, &other.pieces) || self.len == other.len && self.iter().eq(other.iter())
    }
}

impl<T> Series<T> {
    /// At least one.
    pub fn pieces(&self) -> &[Arc<[T]>] {
        &self.pieces
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        self.pieces.iter().flat_map(|piece| piece.iter())
    }
}

impl<T: Copy> Series<T> {
    /// All values side by side. The first call after an addition copies them.
    pub(crate) fn joined(&self) -> &Arc<[T]> {
        match &self.pieces[..] {
            [only] => only,
            pieces => self.joined.get_or_init(|| pieces.concat().into()),
        }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        if more.len > 0 {
            Arc::make_mut(&mut self.pieces).push(more.joined()[..].into());
            (self.len, self.joined) = (self.len + more.len, OnceLock::new());
        }
    }
}

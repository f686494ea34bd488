//! Lists that are as long as the highest index that has been written.

/// One of the values, once they have been filled up to it with `blank`.
#[inline]
pub(crate) fn grown<T: Clone>(values: &mut Vec<T>, index: usize, blank: T) -> &mut T {
    if index >= values.len() {
        values.resize(index + 1, blank);
    }
    &mut values[index]
}

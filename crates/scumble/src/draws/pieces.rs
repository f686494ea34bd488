//! Follows splices to a list, and says in the end which runs of the old list are left, and where new values go between them.

/// Neighbours in the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Piece {
    /// Where they were in the old list; `None` if they are new.
    pub(super) old: Option<u32>,
    pub(super) len: u32,
}

/// The pieces on either side of the last splice. Splices come in ascending runs, so the next is seldom far from it.
pub(super) struct Pieces {
    before: Vec<Piece>,
    /// The length of those.
    position: u32,
    /// The last first.
    after: Vec<Piece>,
}

impl Pieces {
    pub(super) fn new(whole: Piece) -> Self {
        Self { before: Vec::new(), position: 0, after: vec![whole] }
    }

    pub(super) fn splice(&mut self, at: u32, removed: u32, inserted: u32) {
        self.seek(at + removed);
        let kept = self.after.len();
        self.seek(at);
        self.after.truncate(kept);
        self.after.extend((inserted > 0).then_some(Piece { old: None, len: inserted }));
    }

    /// Each piece in order, with its position.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, Piece)> {
        let pieces = self.before.iter().chain(self.after.iter().rev());
        pieces.scan(0, |end, &piece| Some((std::mem::replace(end, *end + piece.len), piece)))
    }

    fn seek(&mut self, to: u32) {
        while self.position > to
            && let Some(piece) = self.before.pop()
        {
            self.position -= piece.len;
            self.after.push(piece);
        }
        while self.position < to
            && let Some(Piece { old, len }) = self.after.pop()
        {
            let taken = len.min(to - self.position);
            self.before.push(Piece { old, len: taken });
            self.after.extend((taken < len).then_some(Piece { old: old.map(|old| old + taken), len: len - taken }));
            self.position += taken;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splices_in_any_order_leave_the_old_runs_and_the_gaps() {
        // 0123456789, then 0123__456789, 0123__49, 03__49 and _03_49.
        let mut pieces = Pieces::new(Piece { old: Some(0), len: 10 });
        for (at, removed, inserted) in [(4, 0, 2), (7, 4, 0), (1, 2, 0), (3, 1, 0), (0, 0, 1)] {
            pieces.splice(at, removed, inserted);
        }
        let olds = pieces.iter().flat_map(|(_, piece)| (0..piece.len).map(move |i| piece.old.map(|old| old + i)));
        assert_eq!(Vec::from_iter(olds), [None, Some(0), Some(3), None, Some(4), Some(9)]);
    }
}

//! The sort key of an instance in one view.

/// One instance's place in the draw order. Equal keys keep submission order, because every sort is stable.
///
/// ```text
///  63                                                  32 31                          0
/// +------------------------------------------------------+-----------------------------+
/// |                         slot                         |            depth            |
/// +------------------------------------------------------+-----------------------------+
///   the dense rank, among those submitted, of              all 32 bits of the float,
///   +--------------+------+-------+-------+-----+          inverted for far to near
///   | render layer | pass | order | batch | LOD |
///   +--------------+------+-------+-------+-----+
///    \______ correctness ________/ \__ speed __/           correctness when blending,
///                                                          speed in the opaque modes
/// ```
///
/// The sort mode decides whether batch, LOD and depth take part. Culled instances share one slot after all others.
///
/// The five fields of the slot need over 150 bits as the caller gives them. Giving each a few fixed bits would
/// truncate ids and leave too little for depth, so [`Plan`](crate::plan::Plan) numbers the combinations that occur.
/// No two can collide, and the numbers are so dense that one counting pass sorts the whole upper half.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Key(u64);

const DEPTH_BITS: u32 = 32;
const SLOT_BITS: u32 = 32;
const DEPTH_SHIFT: u32 = 0;
pub(crate) const SLOT_SHIFT: u32 = DEPTH_SHIFT + DEPTH_BITS;

const _: () = assert!(size_of::<Key>() == 8);
const _: () = assert!(SLOT_SHIFT + SLOT_BITS == u64::BITS, "the fields fill the key");
const _: () = assert!(DEPTH_BITS as usize == 8 * size_of::<f32>(), "depth is never quantised");

impl Key {
    #[inline(always)]
    pub fn new(slot: u32, depth: u32) -> Self {
        Self(u64::from(slot) << SLOT_SHIFT | u64::from(depth) << DEPTH_SHIFT)
    }

    #[inline(always)]
    pub fn slot(self) -> u32 {
        (self.0 >> SLOT_SHIFT) as u32
    }

    #[inline(always)]
    pub fn depth(self) -> u32 {
        (self.0 >> DEPTH_SHIFT) as u32
    }
}

/// Maps a depth to an integer that sorts near to far. Both zeros and all non-finite values map to the same one.
#[inline(always)]
pub(crate) fn depth_bits(depth: f32) -> u32 {
    const SIGN: u32 = 1 << 31;
    let bits = depth.to_bits();
    let magnitude = if bits & !SIGN < f32::INFINITY.to_bits() { bits & !SIGN } else { 0 };
    if bits & SIGN == 0 { SIGN + magnitude } else { SIGN - magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_bits_ascend_with_depth() {
        let tiny = f32::from_bits(1);
        let depths = [f32::MIN, -1.0, -tiny, 0.0, tiny, 5.0, 5.0f32.next_up(), f32::MAX];
        assert!(depths.map(depth_bits).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn negative_zero_and_non_finite_depths_equal_zero() {
        for depth in [-0.0, f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert_eq!(depth_bits(depth), depth_bits(0.0), "{depth}");
        }
    }
}

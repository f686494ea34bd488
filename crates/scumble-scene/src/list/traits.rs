//! What nodes inherit.

use scumble_draw::Flags;

use crate::node::Properties;

/// What of a node's properties, after inheritance, decides how its items are drawn.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of `Properties`")]
pub struct Traits {
    pub layers: u32,
    pub render_layer: i16,
    pub order: i32,
    pub sort_bias: f32,
    pub flags: Flags,
    /// The slot of the innermost node that clips it.
    pub clip: Option<u32>,
}

impl PartialEq for Traits {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Traits {}

impl std::hash::Hash for Traits {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Traits {
    pub(crate) const OF_ROOT: Self =
        Self { layers: 1, render_layer: 0, order: 0, sort_bias: 0.0, flags: Flags::empty(), clip: None };

    #[inline]
    pub(crate) fn of_child(&self, own: &Properties) -> Self {
        Self {
            layers: own.layers.unwrap_or(self.layers),
            render_layer: own.render_layer.unwrap_or(self.render_layer),
            order: own.order.unwrap_or(self.order),
            sort_bias: own.sort_bias.unwrap_or(self.sort_bias),
            flags: own.flags.unwrap_or(self.flags),
            clip: self.clip,
        }
    }

    #[inline]
    fn bits(&self) -> impl Eq + std::hash::Hash + use<> {
        (self.layers, self.render_layer, self.order, self.sort_bias.to_bits(), self.flags.bits(), self.clip)
    }
}

//! What nodes inherit.

use scumble_draw::Flags;

use crate::node::Properties;

/// A node's properties after inheritance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Properties`")]
pub struct Traits {
    pub pickable: bool,
    pub layers: u32,
    pub render_layer: i16,
    pub order: i32,
    pub sort_bias: f32,
    pub flags: Flags,
    pub instance_label: u32,
    pub class_label: u32,
}

impl Traits {
    pub(crate) const OF_ROOT: Self = Self {
        pickable: true,
        layers: 1,
        render_layer: 0,
        order: 0,
        sort_bias: 0.0,
        flags: Flags::empty(),
        instance_label: 0,
        class_label: 0,
    };

    #[inline]
    pub(crate) fn of_child(&self, own: &Properties) -> Self {
        Self {
            pickable: self.pickable && own.pickable,
            layers: own.layers.unwrap_or(self.layers),
            render_layer: own.render_layer.unwrap_or(self.render_layer),
            order: own.order.unwrap_or(self.order),
            sort_bias: own.sort_bias.unwrap_or(self.sort_bias),
            flags: own.flags.unwrap_or(self.flags),
            instance_label: own.instance_label.unwrap_or(self.instance_label),
            class_label: own.class_label.unwrap_or(self.class_label),
        }
    }
}

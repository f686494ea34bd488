//! Signed-distance shapes, and the effects around them. A shape that was read keeps its text, and any other is its program.

use glam::Affine3A;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Fold, Op, Primitive};
use scumble_scene::{Effect, Profile, Sdf, SelectionOutline, Size, WhenHidden};

use super::json::{Json, Keys, Spell, word};
use super::writer::Writer;

impl Writer<'_> {
    pub fn shape(&mut self, sdf: &Sdf) -> usize {
        let address = sdf.ops().as_ptr().addr();
        self.shapes.place(&address).unwrap_or_else(|| {
            let entry = self.shape_texts.get(&address).map_or_else(|| program(sdf), |text| Json::from_text(text));
            self.shapes.share(address, entry)
        })
    }
}

/// On one line, as the text of a shape is once it has been read.
fn program(sdf: &Sdf) -> Json {
    let program =
        Keys::default().with("steps", Json::list(sdf.ops().iter().map(step))).with("extent", sdf.extent_numbers());
    Json::from_text(Keys::default().with("program", program).spell().as_str())
}

fn step(op: &Op) -> Keys {
    let keys = |kind: Json, numbers: &[f32]| Keys::default().with("kind", kind).with("numbers", numbers);
    let leaf = match *op {
        Op::Join { sign, blend, locked } => return keys("join".spell(), &[sign, blend, f32::from(locked)]),
        Op::Offset(offset) => return keys("offset".spell(), &[offset]),
        Op::Shell { sign, offset } => return keys("shell".spell(), &[sign, offset]),
        Op::Leaf(ref leaf) => leaf,
    };
    let mut keys = keys(word(&leaf.primitive), &numbers(&leaf.primitive));
    let fold = |&Fold { axis, origin, spacing, further }: &Fold| [axis.x, axis.y, axis.z, origin, spacing, further];
    keys.put_list("folds", leaf.folds.iter().map(fold));
    keys.put_unless("matrix", leaf.leaf_from_shape.to_cols_array(), Affine3A::IDENTITY.to_cols_array());
    keys.put_unless("scale", leaf.scale, 1.0);
    keys.put_unless("offset", leaf.offset, 0.0);
    keys.with("color", leaf.color)
}

fn numbers(primitive: &Primitive) -> Vec<f32> {
    let of_profile = |profile: &Profile| {
        let (points, rounding) = profile.parts();
        [&[rounding], bytemuck::cast_slice(points)].concat()
    };
    match *primitive {
        Primitive::Sphere { radius } => vec![radius],
        Primitive::Cuboid { half_size: vector }
        | Primitive::Ellipsoid { radii: vector }
        | Primitive::HalfSpace { normal: vector } => vector.to_array().into(),
        Primitive::Capsule { radius, half_height }
        | Primitive::Cylinder { radius, half_height }
        | Primitive::Cone { radius, half_height } => vec![radius, half_height],
        Primitive::Torus { major_radius, minor_radius } => vec![major_radius, minor_radius],
        Primitive::Extrusion { ref profile, half_depth } => [vec![half_depth], of_profile(profile)].concat(),
        Primitive::Revolution { ref profile } => of_profile(profile),
    }
}

impl Spell for Effect {
    fn spell(&self) -> Json {
        Keys::default()
            .with("color", self.color)
            .with("width", self.width)
            .with("when_hidden", self.when_hidden)
            .spell()
    }
}

impl Spell for WhenHidden {
    fn spell(&self) -> Json {
        if let Self::Dim(alpha) = self { alpha.spell() } else { word(self) }
    }
}

impl Spell for SelectionOutline {
    fn spell(&self) -> Json {
        Keys::default().with("color", self.color).with("width", Size::Pixels(self.pixels)).spell()
    }
}

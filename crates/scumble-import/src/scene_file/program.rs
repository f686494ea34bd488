//! A shape's `program` key: the form in which one that was built in code is saved.
//!
//! Each step has a kind and some numbers, and works on a stack of distances.

use glam::{Affine3A, Vec2, Vec3};
use scumble_scene::internal::{Fold, Leaf, Op, Primitive, sdf_from_program};
use scumble_scene::{Color, Profile, Sdf};
use serde::Deserialize;

use super::values::{ColorValue, Numbers};
use crate::error::{Brief, Fault, Result};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "steps" and "extent""#)]
pub(super) struct ProgramKeys {
    steps: Vec<StepKeys>,
    extent: Numbers<f32, 10>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a step")]
struct StepKeys {
    kind: String,
    numbers: Vec<f32>,
    // For a primitive.
    folds: Vec<Numbers<f32, 6>>,
    matrix: Option<Numbers<f32, 12>>,
    scale: Option<f32>,
    offset: f32,
    color: Option<ColorValue>,
}

impl ProgramKeys {
    pub fn shape(self) -> Result<Sdf> {
        Ok(sdf_from_program(self.steps.into_iter().map(StepKeys::op).collect::<Result<_>>()?, self.extent.0))
    }
}

fn profile(rounding: f32, coordinates: &[f32]) -> Profile {
    let points = coordinates.as_chunks().0.iter().map(|&point| Vec2::from_array(point));
    match *coordinates {
        [x, y] => Profile::circle(rounding).translated([x, y]),
        _ => Profile::polygon(points).round(rounding),
    }
}

impl StepKeys {
    fn op(self) -> Result<Op> {
        let primitive = match (self.kind.as_str(), &self.numbers[..]) {
            ("join", &[sign, blend, locked]) => return Ok(Op::Join { sign, blend, locked: locked != 0.0 }),
            ("offset", &[offset]) => return Ok(Op::Offset(offset)),
            ("shell", &[sign, offset]) => return Ok(Op::Shell { sign, offset }),
            ("sphere", &[radius]) => Primitive::Sphere { radius },
            ("cuboid", &[x, y, z]) => Primitive::Cuboid { half_size: Vec3::new(x, y, z) },
            ("capsule", &[radius, half_height]) => Primitive::Capsule { radius, half_height },
            ("cylinder", &[radius, half_height]) => Primitive::Cylinder { radius, half_height },
            ("cone", &[radius, half_height]) => Primitive::Cone { radius, half_height },
            ("torus", &[major_radius, minor_radius]) => Primitive::Torus { major_radius, minor_radius },
            ("ellipsoid", &[x, y, z]) => Primitive::Ellipsoid { radii: Vec3::new(x, y, z) },
            ("half-space", &[x, y, z]) => Primitive::HalfSpace { normal: Vec3::new(x, y, z) },
            ("extrusion", &[half_depth, rounding, ref points @ ..]) => {
                Primitive::Extrusion { profile: profile(rounding, points), half_depth }
            }
            ("revolution", &[rounding, ref points @ ..]) => {
                Primitive::Revolution { profile: profile(rounding, points) }
            }
            (kind, numbers) => {
                return Err(Fault::invalid(format_args!(
                    "there is no step {} of {} numbers",
                    Brief(kind),
                    numbers.len()
                )));
            }
        };
        let fold =
            |Numbers([x, y, z, origin, spacing, further])| Fold { axis: Vec3::new(x, y, z), origin, spacing, further };
        Ok(Op::Leaf(Leaf {
            primitive,
            folds: self.folds.into_iter().map(fold).collect(),
            leaf_from_shape: self.matrix.map_or(Affine3A::IDENTITY, |matrix| Affine3A::from_cols_array(&matrix.0)),
            scale: self.scale.unwrap_or(1.0),
            offset: self.offset,
            color: self.color.map(Color::from),
        }))
    }
}

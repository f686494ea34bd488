//! The `sdf` key: a tree of objects, each one primitive or operation and then its modifiers.

use glam::Quat;
use scumble_scene::{Profile, Sdf};
use serde::Deserialize;

use super::Reader;
use super::values::{ColorValue, Numbers, Part};
use crate::error::{ErrorKind, Fault, Result, ensure};

/// The deepest tree. Reading one recurses; a long chain is better written as one list.
const MOST_LEVELS: usize = 64;

type Operands<'a> = Option<Vec<Part<'a, SdfKeys<'a>>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a shape, such as { "sphere": { "radius": 1 } }"#)]
pub(super) struct SdfKeys<'a> {
    // What the shape is: exactly one of these.
    sphere: Option<Round>,
    #[serde(rename = "box")]
    cuboid: Option<Cuboid>,
    capsule: Option<Upright>,
    cylinder: Option<Upright>,
    cone: Option<Upright>,
    torus: Option<Torus>,
    ellipsoid: Option<Ellipsoid>,
    extrude: Option<Extrusion>,
    revolve: Option<Revolution>,
    #[serde(borrow)]
    union: Operands<'a>,
    #[serde(borrow)]
    subtract: Operands<'a>,
    #[serde(borrow)]
    intersect: Operands<'a>,
    blend: Option<f32>,

    // In the order that they apply.
    color: Option<ColorValue>,
    round: Option<f32>,
    shell: Option<f32>,
    cut: Option<Cut>,
    scale: Option<f32>,
    rotation: Option<Numbers<f32, 4>>,
    translation: Option<Numbers<f32, 3>>,
    mirror: Option<Vec<Axis>>,
    repeat: Option<Repeat>,
}

macro_rules! key_sets {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an object")]
        struct $name { $($(#[$attribute])* $key: $type),* }
    )*};
}

key_sets! {
    Round { radius: f32 }
    Cuboid { size: Numbers<f32, 3>, #[serde(default)] radius: f32 }
    Upright { radius: f32, height: f32 }
    Torus { major_radius: f32, minor_radius: f32 }
    Ellipsoid { radii: Numbers<f32, 3> }
    Extrusion { profile: ProfileKeys, depth: f32 }
    Revolution { profile: ProfileKeys }
    Cut { normal: Numbers<f32, 3>, #[serde(default)] offset: f32, #[serde(default)] blend: f32 }
    Repeat { spacing: Numbers<f32, 3>, count: Numbers<u32, 3> }
    Rectangle { size: Numbers<f32, 2> }
    Regular { sides: u32, radius: f32 }
    Star { tips: u32, outer_radius: f32, inner_radius: f32 }
    ProfileKeys {
        circle: Option<Round>,
        rectangle: Option<Rectangle>,
        polygon: Option<Vec<Numbers<f32, 2>>>,
        regular: Option<Regular>,
        star: Option<Star>,
        #[serde(default)] round: f32,
        translation: Option<Numbers<f32, 2>>
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Axis {
    X,
    Y,
    Z,
}

/// The one value that is there, among those of some keys.
fn only<T, const N: usize>(what: &str, values: [(&str, Option<T>); N]) -> Result<T> {
    let keys = values.each_ref().map(|(key, _)| *key);
    let mut present = values.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let cause = match (present.next(), present.next()) {
        (Some((_, value)), None) => return Ok(value),
        (Some((one, _)), Some((other, _))) => format!("{what} cannot have both {one:?} and {other:?}"),
        (None, _) => format!("{what} needs one of the keys {keys:?}"),
    };
    Err(Fault::invalid(cause))
}

impl ProfileKeys {
    fn profile(self) -> Result<Profile> {
        let kinds = [
            ("circle", self.circle.map(|keys| Profile::circle(keys.radius))),
            ("rectangle", self.rectangle.map(|keys| Profile::rectangle(keys.size.0))),
            ("polygon", self.polygon.map(|points| Profile::polygon(points.iter().map(|point| point.0)))),
            ("regular", self.regular.map(|keys| Profile::regular(keys.sides, keys.radius))),
            ("star", self.star.map(|keys| Profile::star(keys.tips, keys.outer_radius, keys.inner_radius))),
        ];
        Ok(only("a profile", kinds)?.round(self.round).at(self.translation.map_or([0.0; 2], |offset| offset.0)))
    }
}

impl<'a> Reader<'a, '_> {
    /// Nodes that spell a shape alike share it.
    pub(super) fn sdf(&mut self, part: &Part<'a, SdfKeys<'a>>) -> Result<Sdf> {
        if let Some(sdf) = self.sdfs.get(part.text()) {
            return Ok(sdf.clone());
        }
        let sdf = self.subtree(part, 1)?;
        self.sdfs.insert(part.text(), sdf.clone());
        Ok(sdf)
    }

    fn subtree(&mut self, part: &Part<'a, SdfKeys<'a>>, level: usize) -> Result<Sdf> {
        self.with(part, |reader, keys| {
            if level > MOST_LEVELS {
                return Err(Fault::new(ErrorKind::Limit, format_args!("a shape nests more than {MOST_LEVELS} deep")));
            }
            let joins = [&keys.union, &keys.subtract, &keys.intersect].iter().any(|operands| operands.is_some());
            ensure!(joins || keys.blend.is_none(), r#""blend" goes with "union", "subtract" or "intersect""#);
            let blend = keys.blend.unwrap_or(0.0);
            let mut join = |operands: &Operands<'a>, join: fn(Sdf, Sdf, f32) -> Sdf| -> Result<Option<Sdf>> {
                let Some(operands) = operands else { return Ok(None) };
                ensure!(!operands.is_empty(), "a list of shapes cannot be empty");
                let mut all = reader.subtree(&operands[0], level + 1)?;
                for operand in &operands[1..] {
                    all = join(all, reader.subtree(operand, level + 1)?, blend);
                }
                Ok(Some(all))
            };
            let joined = [
                join(&keys.union, Sdf::smooth_union)?,
                join(&keys.subtract, Sdf::smooth_subtract)?,
                join(&keys.intersect, Sdf::smooth_intersect)?,
            ];
            keys.finish(joined)
        })
    }
}

impl SdfKeys<'_> {
    #[inline(never)]
    fn finish(self, [union, difference, intersection]: [Option<Sdf>; 3]) -> Result<Sdf> {
        let extrusion = self.extrude.map(|keys| keys.profile.profile().map(|flat| Sdf::extrude(flat, keys.depth)));
        let kinds = [
            ("sphere", self.sphere.map(|keys| Sdf::sphere(keys.radius))),
            ("box", self.cuboid.map(|keys| Sdf::rounded_cuboid(keys.size.0, keys.radius))),
            ("capsule", self.capsule.map(|keys| Sdf::capsule(keys.radius, keys.height))),
            ("cylinder", self.cylinder.map(|keys| Sdf::cylinder(keys.radius, keys.height))),
            ("cone", self.cone.map(|keys| Sdf::cone(keys.radius, keys.height))),
            ("torus", self.torus.map(|keys| Sdf::torus(keys.major_radius, keys.minor_radius))),
            ("ellipsoid", self.ellipsoid.map(|keys| Sdf::ellipsoid(keys.radii.0))),
            ("extrude", extrusion.transpose()?),
            ("revolve", self.revolve.map(|keys| keys.profile.profile().map(Sdf::revolve)).transpose()?),
            ("union", union),
            ("subtract", difference),
            ("intersect", intersection),
        ];
        let sdf = only("a shape", kinds)?;
        let sdf = self.color.into_iter().fold(sdf, Sdf::color);
        let sdf = self.round.into_iter().fold(sdf, Sdf::round);
        let sdf = self.shell.into_iter().fold(sdf, Sdf::shell);
        let sdf = self.cut.iter().fold(sdf, |sdf, cut| sdf.smooth_cut(cut.normal.0, cut.offset, cut.blend));
        let sdf = self.scale.into_iter().fold(sdf, Sdf::scaled);
        let sdf = self.rotation.iter().fold(sdf, |sdf, rotation| sdf.rotated(Quat::from_array(rotation.0)));
        let sdf = self.translation.iter().fold(sdf, |sdf, offset| sdf.at(offset.0));
        let mirrored = |axis| self.mirror.iter().flatten().any(|&own| own == axis);
        let sdf = sdf.mirror([Axis::X, Axis::Y, Axis::Z].map(mirrored));
        Ok(self.repeat.iter().fold(sdf, |sdf, repeat| sdf.repeat(repeat.spacing.0, repeat.count.0)))
    }
}

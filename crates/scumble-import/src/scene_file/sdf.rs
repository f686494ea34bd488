//! The `sdf` key: a tree of objects, each one primitive or operation and then its modifiers.

use glam::Quat;
use scumble_scene::{Profile, Sdf};
use serde::Deserialize;

use super::Reader;
use super::program::ProgramKeys;
use super::style::AxisValue;
use super::values::{ColorValue, Listed, Numbers, Part, only};
use crate::error::{Result, ensure};

type Operands<'a> = Option<Vec<Part<'a, SdfKeys<'a>>>>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    program: Option<ProgramKeys>,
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
    mirror: Option<Vec<AxisValue>>,
    repeat: Option<Repeat>,
}

/// Declares objects, with the default of each key.
macro_rules! objects {
    ($($name:ident { $($key:ident: $type:ty = $default:expr),* })*) => {$(
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields, expecting = "an object")]
        struct $name { $($key: $type),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default),* }
            }
        }
    )*};
}

// By default a primitive is 1 wide, as the built-in meshes are.
objects! {
    Round { radius: f32 = 0.5 }
    Cuboid { size: Numbers<f32, 3> = Numbers([1.0; 3]), corner_radius: f32 = 0.0 }
    Upright { radius: f32 = 0.5, height: f32 = 1.0 }
    Torus { major_radius: f32 = 0.375, minor_radius: f32 = 0.125 }
    Ellipsoid { radii: Numbers<f32, 3> = Numbers([0.5; 3]) }
    Extrusion { profile: Option<ProfileKeys> = None, depth: f32 = 1.0 }
    Revolution { profile: Option<ProfileKeys> = None }
    Cut { normal: Numbers<f32, 3> = Numbers([0.0, 1.0, 0.0]), offset: f32 = 0.0, blend: f32 = 0.0 }
    Repeat { spacing: Numbers<f32, 3> = Numbers([1.0; 3]), count: Numbers<u32, 3> = Numbers([1; 3]) }
    Rectangle { size: Numbers<f32, 2> = Numbers([1.0; 2]) }
    Regular { sides: u32 = 6, radius: f32 = 0.5 }
    Star { tips: u32 = 5, outer_radius: f32 = 0.5, inner_radius: f32 = 0.25 }
    ProfileKeys {
        circle: Option<Round> = None,
        rectangle: Option<Rectangle> = None,
        polygon: Option<Vec<Numbers<f32, 2>>> = None,
        regular: Option<Regular> = None,
        star: Option<Star> = None,
        round: f32 = 0.0,
        translation: Option<Numbers<f32, 2>> = None
    }
}

fn profile(keys: Option<ProfileKeys>) -> Result<Profile> {
    keys.map_or(Ok(Profile::circle(0.5)), ProfileKeys::profile)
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
        Ok(only("a profile", kinds)?.round(self.round).translated(self.translation.map_or([0.0; 2], |offset| offset.0)))
    }
}

/// What a shape is before its modifiers.
enum Body<'a> {
    Whole(Sdf),
    /// The first of a list, and the rest.
    List(Part<'a, SdfKeys<'a>>, Vec<Part<'a, SdfKeys<'a>>>, Join),
}

type Join = fn(Sdf, Sdf, f32) -> Sdf;

/// A list of shapes that is being read.
struct OpenList<'a> {
    text: &'a str,
    keys: SdfKeys<'a>,
    join: Join,
    so_far: Option<Sdf>,
    rest: std::vec::IntoIter<Part<'a, SdfKeys<'a>>>,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn sdf(&mut self, part: &Part<'a, Listed<SdfKeys<'a>>>) -> Result<Sdf> {
        part.among(&self.listed.shapes, "shape", self.source)?.or_else(|own| self.own_sdf(&own))
    }

    /// Nodes that spell a shape alike share it.
    pub(super) fn own_sdf(&mut self, part: &Part<'a, SdfKeys<'a>>) -> Result<Sdf> {
        if let Some(sdf) = self.sdfs.get(part.text()) {
            return Ok(sdf.clone());
        }
        let sdf = self.tree(*part)?;
        self.borrowed.shapes.push((sdf.clone(), part.text().into()));
        self.sdfs.insert(part.text(), sdf.clone());
        Ok(sdf)
    }

    /// Goes down to each primitive in turn, and then up through the lists that it completes.
    fn tree(&mut self, mut part: Part<'a, SdfKeys<'a>>) -> Result<Sdf> {
        let (budget, mut open) = (self.importer.budget, Vec::new());
        loop {
            let (text, depth) = (part.text(), open.len() + 1);
            let mut sdf = match self.with(&part, |_, mut keys| {
                budget.check_nesting("shapes", depth)?;
                Ok((keys.take_body()?, keys))
            })? {
                (Body::Whole(sdf), keys) => self.finish(text, &keys, sdf)?,
                (Body::List(first, rest, join), keys) => {
                    open.push(OpenList { text, keys, join, so_far: None, rest: rest.into_iter() });
                    part = first;
                    continue;
                }
            };
            part = loop {
                let Some(list) = open.last_mut() else { return Ok(sdf) };
                if let Some(so_far) = list.so_far.take() {
                    let nodes = so_far.node_count() + sdf.node_count() + 1;
                    budget.check_sdf_nodes(nodes).map_err(|fault| self.locate(fault, list.text))?;
                    sdf = (list.join)(so_far, sdf, list.keys.blend.unwrap_or(0.0));
                }
                if let Some(next) = list.rest.next() {
                    list.so_far = Some(sdf);
                    break next;
                }
                sdf = self.finish(list.text, &list.keys, sdf)?;
                open.pop();
            };
        }
    }

    fn finish(&self, text: &str, keys: &SdfKeys<'_>, body: Sdf) -> Result<Sdf> {
        // A repeat can make thousands of nodes of one, and every modifier visits them all.
        let (sdf, budget) = (keys.modify(body), self.importer.budget);
        let affordable = budget.check_sdf_nodes(sdf.node_count()).and(budget.spend_on::<[u8; 128]>(sdf.node_count()));
        affordable.map(|()| sdf).map_err(|fault| self.locate(fault, text))
    }
}

impl<'a> SdfKeys<'a> {
    fn take_body(&mut self) -> Result<Body<'a>> {
        let extrusion =
            self.extrude.take().map(|keys| profile(keys.profile).map(|flat| Sdf::extrude(flat, keys.depth)));
        let revolution = self.revolve.take().map(|keys| profile(keys.profile).map(Sdf::revolve));
        let whole = |sdf: Option<Sdf>| sdf.map(Body::Whole);
        let list = |operands: Operands<'a>, join: Join| -> Result<_> {
            let Some(mut operands) = operands else { return Ok(None) };
            ensure!(!operands.is_empty(), "a list of shapes cannot be empty");
            Ok(Some(Body::List(operands.remove(0), operands, join)))
        };
        let kinds = [
            ("sphere", whole(self.sphere.take().map(|keys| Sdf::sphere(keys.radius)))),
            ("box", whole(self.cuboid.take().map(|keys| Sdf::rounded_cuboid(keys.size.0, keys.corner_radius)))),
            ("capsule", whole(self.capsule.take().map(|keys| Sdf::capsule(keys.radius, keys.height)))),
            ("cylinder", whole(self.cylinder.take().map(|keys| Sdf::cylinder(keys.radius, keys.height)))),
            ("cone", whole(self.cone.take().map(|keys| Sdf::cone(keys.radius, keys.height)))),
            ("torus", whole(self.torus.take().map(|keys| Sdf::torus(keys.major_radius, keys.minor_radius)))),
            ("ellipsoid", whole(self.ellipsoid.take().map(|keys| Sdf::ellipsoid(keys.radii.0)))),
            ("extrude", whole(extrusion.transpose()?)),
            ("revolve", whole(revolution.transpose()?)),
            ("program", whole(self.program.take().map(ProgramKeys::shape).transpose()?)),
            ("union", list(self.union.take(), Sdf::smooth_union)?),
            ("subtract", list(self.subtract.take(), Sdf::smooth_subtract)?),
            ("intersect", list(self.intersect.take(), Sdf::smooth_intersect)?),
        ];
        let body = only("a shape", kinds)?;
        let joins = matches!(body, Body::List(..));
        ensure!(joins || self.blend.is_none(), r#""blend" goes with "union", "subtract" or "intersect""#);
        Ok(body)
    }

    fn modify(&self, sdf: Sdf) -> Sdf {
        let sdf = self.color.into_iter().fold(sdf, Sdf::color);
        let sdf = self.round.into_iter().fold(sdf, Sdf::round);
        let sdf = self.shell.into_iter().fold(sdf, Sdf::shell);
        let sdf = self.cut.iter().fold(sdf, |sdf, cut| sdf.smooth_cut(cut.normal.0, cut.offset, cut.blend));
        let sdf = self.scale.into_iter().fold(sdf, Sdf::scaled);
        let sdf = self.rotation.iter().fold(sdf, |sdf, rotation| sdf.rotated(Quat::from_array(rotation.0)));
        let sdf = self.translation.iter().fold(sdf, |sdf, offset| sdf.translated(offset.0));
        let mirrored = |axis| self.mirror.iter().flatten().any(|&own| own == axis);
        let sdf = sdf.mirror([AxisValue::X, AxisValue::Y, AxisValue::Z].map(mirrored));
        self.repeat.iter().fold(sdf, |sdf, repeat| sdf.repeat(repeat.spacing.0, repeat.count.0))
    }
}

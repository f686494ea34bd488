//! The flags that show a model as a technical drawing does: cut open, taken apart, with its edges and with dimensions.

use clap::{ArgGroup, Args, ValueEnum};
use scumble::glam::DVec3;
use scumble::import::Imported;
use scumble::{Aabb, Color, Dimension, Drawing, DrawingStyle, Explosion, HiddenEdges, Scene, Section, Unit, View};

use crate::visibility::named;
use crate::{BadUsage, Result, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "Sections and drawings")]
#[command(group = ArgGroup::new("lines").multiple(true))]
pub struct DraftingFlags {
    /// Cut away the side that x, -x, y, -y, z, -z or NX,NY,NZ points to: from the middle, or as in y=1.5 or 1,1,0@0,2,0
    #[arg(long, value_name = "PLANE", allow_hyphen_values = true, value_parser = plane)]
    section: Vec<Plane>,
    /// Cut away all outside the box between two corners
    #[arg(long, value_name = "X,Y,Z:X,Y,Z", allow_hyphen_values = true, value_parser = corners)]
    section_box: Option<Aabb>,
    /// Cut away the corner that a direction points into: from the middle, as in 1,1,1, or from a point, as in 1,1,1@0,2,0
    #[arg(long, value_name = "CORNER", allow_hyphen_values = true, value_parser = plane)]
    cutaway: Option<Plane>,
    /// Leave the nodes with this name whole, and all below them; may be repeated
    #[arg(long, value_name = "NAME")]
    uncut: Vec<String>,
    /// Move each part away from the middle by this share of its distance
    #[arg(long, value_name = "F", value_parser = values::not_negative)]
    explode: Option<f32>,
    /// Make a drawing, with edges, silhouettes and hatched cuts
    #[arg(long, group = "lines")]
    style: Option<Style>,
    /// Draw the borders, creases and silhouettes of meshes
    #[arg(long, group = "lines", conflicts_with = "wireframe")]
    edges: bool,
    /// Draw every edge of every triangle
    #[arg(long, group = "lines")]
    wireframe: bool,
    /// What becomes of the edges that are hidden [default: gone; in an x-ray, dashed]
    #[arg(long, value_name = "HOW", requires = "lines")]
    hidden_edges: Option<Hidden>,
    /// Leave silhouettes out
    #[arg(long, requires = "lines")]
    no_silhouettes: bool,
    /// The least bend of a crease [default: 30]
    #[arg(long, value_name = "DEG", requires = "lines", conflicts_with = "wireframe", value_parser = values::bend)]
    edge_angle: Option<f32>,
    /// The colour of edges [default: black]
    #[arg(long, value_name = "COLOR", requires = "lines", value_parser = values::color)]
    edge_color: Option<Color>,
    /// Draw the distance between two points, or the angle at the second of three; may be repeated
    #[arg(long, value_name = "X,Y,Z:X,Y,Z", allow_hyphen_values = true, value_parser = dimension)]
    dimension: Vec<Dimension>,
    /// Write lengths in km, m, cm, mm, um, nm, in or ft; if the input states no unit, this names its own [default: the input's]
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    Shaded,
    HiddenLine,
    XRay,
}

#[derive(Clone, Copy, ValueEnum)]
enum Hidden {
    Gone,
    Dashed,
}

fn points(text: &str) -> Result<Vec<DVec3>, String> {
    text.split(':').map(values::point).collect()
}

fn corners(text: &str) -> Result<Aabb, String> {
    let corners = Some(points(text)?).filter(|points| points.len() == 2);
    corners.map(Aabb::from_points).ok_or_else(|| "expected two corners, such as 0,0,0:1,2,1".into())
}

fn dimension(text: &str) -> Result<Dimension, String> {
    match points(text)?[..] {
        [from, to] => Ok(Dimension::Distance([from, to])),
        [from, vertex, to] => Ok(Dimension::Angle([from, vertex, to])),
        _ => Err("expected two or three points, such as 0,0,0:1,2,1".into()),
    }
}

#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    /// `None` is the middle of the scene.
    point: Option<DVec3>,
}

fn plane(text: &str) -> Result<Plane, String> {
    const FORMS: &str = "expected an axis such as x, -y or z=1.5, or a normal such as 1,1,0 or 1,1,0@0,2,0";
    let (direction, place) = text.split_once(['=', '@']).map_or((text, None), |(start, end)| (start, Some(end)));
    let axis =
        ["x", "y", "z"].iter().position(|axis| direction.trim_start_matches(['+', '-']).eq_ignore_ascii_case(axis));
    let Some(axis) = axis.map(|axis| DVec3::AXES[axis]) else {
        let normal = values::point(direction).ok().and_then(DVec3::try_normalize).ok_or(FORMS)?;
        return Ok(Plane { normal, point: place.map(values::point).transpose()? });
    };
    let point = place.map(values::number).transpose()?.map(|offset| axis * offset);
    Ok(Plane { normal: if direction.starts_with('-') { -axis } else { axis }, point })
}

impl DraftingFlags {
    /// Drops those that suit only one model.
    #[cfg(feature = "viewer")]
    pub fn forget_model(&mut self) {
        (self.section_box, self.uncut, self.dimension, self.unit) = Default::default();
    }

    pub fn change_scene(&self, scene: &mut Scene, files: &[Imported]) -> Result {
        for node in named(scene, "--uncut", &self.uncut)?.unwrap_or_default() {
            scene.update_properties(node, |own| own.sectioned = false)?;
        }
        if let Some(amount) = self.explode {
            Explosion::new(scene, files.iter().map(|file| file.root))?.set(scene, amount.into())?;
        }
        Ok(())
    }

    /// The flags' sections replace the view's own.
    pub fn apply(&self, scene: &Scene, view: &mut View) -> Result {
        let middle = || Some(view.visibility.bounds(scene).center()).filter(|it| it.is_finite()).unwrap_or_default();
        let planes = self.section.iter().map(|plane| Section::new(plane.point.unwrap_or_else(middle), plane.normal));
        let corner = self.cutaway.map(|corner| Section::of_corner(corner.point.unwrap_or_else(middle), corner.normal));
        // A direction with a zero in it cuts a notch that runs right through.
        let walls = corner
            .into_iter()
            .flatten()
            .filter(|wall| self.cutaway.is_some_and(|it| it.normal.dot(wall.normal) != 0.0));
        let sections =
            Vec::from_iter(planes.chain(walls).chain(self.section_box.into_iter().flat_map(Section::of_box)));
        if sections.len() > View::MAX_SECTIONS {
            let most = View::MAX_SECTIONS;
            return Err(BadUsage(format!(
                "--section can be given at most {most} times; --cutaway counts as 3, and --section-box as 6"
            ))
            .into());
        }
        if !sections.is_empty() {
            view.sections = sections;
        }
        view.drawing = self.drawing(view.drawing);
        view.guides.dimensions.extend(&self.dimension);
        if let Some(name) = &self.unit {
            view.guides.unit = Some(Unit::in_place_of(view.guides.unit.as_ref(), name));
        }
        Ok(())
    }

    fn drawing(&self, own: Option<Drawing>) -> Option<Drawing> {
        let styled = self.style.map(|style| match style {
            Style::Shaded => DrawingStyle::Shaded,
            Style::HiddenLine => DrawingStyle::HiddenLine,
            Style::XRay => DrawingStyle::XRay,
        });
        let plain = (self.edges || self.wireframe).then(|| Drawing::default().hatching(false));
        let drawing = styled.map(Drawing::new).or(own).or(plain)?;
        let hidden = self.hidden_edges.map_or(drawing.hidden_edges, |hidden| match hidden {
            Hidden::Gone => HiddenEdges::Gone,
            Hidden::Dashed => HiddenEdges::Dashed,
        });
        let angle = if self.wireframe { 0.0 } else { self.edge_angle.unwrap_or(drawing.angle) };
        let drawing = drawing.silhouettes(drawing.silhouettes && !self.no_silhouettes);
        Some(drawing.hidden_edges(hidden).angle(angle).color(self.edge_color.unwrap_or(drawing.color)))
    }
}

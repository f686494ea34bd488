//! The flags that show a model as a technical drawing does: cut open, and with its edges.

use clap::{ArgGroup, Args};
use scumble::glam::DVec3;
use scumble::import::Imported;
use scumble::{Color, Edges, Scene, Section, View};

use crate::{BadUsage, Result, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "Sections and edges")]
#[command(group = ArgGroup::new("lines"))]
pub struct DraftingFlags {
    /// Cut away the side that x, -x, y, -y, z, -z or NX,NY,NZ points to: from the middle, or as in y=1.5 or 1,1,0@0,2,0
    #[arg(long, value_name = "PLANE", allow_hyphen_values = true, value_parser = plane)]
    section: Vec<Plane>,
    /// Draw the borders and creases of meshes
    #[arg(long, group = "lines")]
    edges: bool,
    /// Draw every edge of every triangle
    #[arg(long, group = "lines")]
    wireframe: bool,
    /// The least bend that --edges draws [default: 30]
    #[arg(long, value_name = "DEG", requires = "edges", conflicts_with = "wireframe", value_parser = values::bend)]
    edge_angle: Option<f32>,
    /// The colour of --edges or --wireframe [default: black]
    #[arg(long, value_name = "COLOR", requires = "lines", value_parser = values::color)]
    edge_color: Option<Color>,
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
    /// The flags' sections replace the view's own.
    pub fn apply(&self, scene: &mut Scene, files: &[Imported], view: &mut View) -> Result {
        if self.section.len() > View::MAX_SECTIONS {
            return Err(BadUsage(format!("--section can be given at most {} times", View::MAX_SECTIONS)).into());
        }
        if !self.section.is_empty() {
            let middle = Some(scene.bounds().center()).filter(|middle| middle.is_finite()).unwrap_or_default();
            let section = |plane: &Plane| Section::new(plane.point.unwrap_or(middle), plane.normal);
            view.sections = self.section.iter().map(section).collect();
        }
        if self.edges || self.wireframe {
            let edges = if self.wireframe { Edges::wireframe() } else { Edges::features() };
            let edges = self.edge_angle.into_iter().fold(edges, Edges::angle);
            let edges = self.edge_color.into_iter().fold(edges, Edges::color);
            files.iter().try_for_each(|file| scene.add_edges(file.root, edges))?;
        }
        Ok(())
    }
}

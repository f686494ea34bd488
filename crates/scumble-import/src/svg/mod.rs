//! SVG as a painter group that blends in sRGB: upright in XY, centred and 1 tall.
//!
//! [`css`] makes the document plain, [`expansion`] measures what that will grow into, usvg turns it into paths, and
//! [`nodes`] turns those into a model.

mod bitmaps;
mod clips;
mod css;
mod document;
mod expansion;
mod links;
mod nodes;
mod runs;
mod style;

use std::path::Path;

use glam::{DAffine2, DVec2, DVec3};
use scumble_scene::{BlendSpace, Camera, Node, Painter, Projection, ToneMapping, View};

use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;
use crate::viewpoint::{Aim, Mount, Shot};

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let drawing = document::parse(importer, path, file)?;
    let size = nodes::size_of(drawing.tree.size());
    let mut model = Model::new(path);

    let sheet = model.add(None, Node::empty().painter(Painter::new().blend_space(BlendSpace::Srgb)));
    let upright = DAffine2::from_scale(DVec2::new(1.0, -1.0) / size.y) * DAffine2::from_translation(-size / 2.0);
    nodes::add(importer, path, &mut model, sheet, drawing, upright)?;

    (model.up, model.upright) = (Some(scumble_scene::UpAxis::Y), true);
    let aim = Aim::look_at(DVec3::new(0.0, 0.0, 2.0), DVec3::ZERO, DVec3::Y, Projection::orthographic(1.0))?;
    model.cameras.push(Shot { name: None, mount: Mount::Fixed(aim.at_least_wide((size.x / size.y) as f32)) });
    model.settings = Some(View::new(Camera::default(), [0, 0]).tone_mapping(ToneMapping::None));
    Ok(model)
}

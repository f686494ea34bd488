//! Writes a scene file.
//!
//! What came from a file is named, and only its differences from what reading gives are written. Nothing depends on handles or on
//! the order of a hash map, so a scene that was opened is saved as the same bytes.

mod assets;
mod binary;
mod edges;
mod folder;
mod guides;
mod json;
mod marks;
mod media;
mod motion;
mod node;
mod plan;
mod review;
mod sdf;
mod settings;
mod tree;
mod vector;
mod writer;

use std::path::Path;

use folder::Folder;
use json::{Keys, Spell};
pub use media::color_map_keys;
use motion::Motion;
use plan::Plan;
use scumble_scene::{Skin, UpAxis};
use tree::Tree;
use writer::Writer;

use super::subject::{Saved, Subject};
use crate::error::Result;
use crate::viewpoint::Viewpoint;

pub(super) fn save(subject: &Subject<'_>, path: &Path) -> Result<Saved> {
    let scene = subject.scene;
    let opened = subject.imports.first().filter(|file| file.origins.borrowed.is_some());
    let folder = Folder::new(path, opened.map(|file| &*file.file))?;
    let mut plan = Plan::new(subject, &folder);
    let (motion, cameras, view) = (Motion::new(subject, &plan), subject.cameras(), subject.settings());
    let skins = plan.order.iter().filter_map(|&node| tree::own_skin(scene, &plan, node)?);
    let joints = skins.flat_map(Skin::joints).map(|(joint, _)| *joint);
    let named = joints.chain(motion.nodes()).chain(cameras.iter().filter_map(Viewpoint::node));
    let saved_views = subject.saved_views();
    let named = named.chain(saved_views.iter().flat_map(|saved| review::nodes_of(&saved.visibility)));
    plan.arrange(subject, named.chain(settings::nodes_of(&view)).collect())?;

    let mut writer = Writer::new(subject, &plan, folder);
    let mut body = Keys::default();
    body.put_list("fallback_fonts", writer.fonts(scene.fallback_fonts())?);
    body.put_list("cameras", cameras.iter().map(|camera| settings::camera(camera, &plan)));
    body.append(writer.settings(&view, &plan)?);
    body.put_list("saved_views", saved_views.iter().map(|saved| settings::saved_view(saved, &plan)));
    body.append(writer.tree(&Tree {
        plan: &plan,
        edges: edges::switches(scene, &plan)?,
        keeps_clips: &motion.keeps_clips,
    })?);
    body.append(writer.motion(&motion, &plan)?);
    body.put_list("materials", &writer.materials.entries);
    body.put_list("textures", &writer.textures.entries);
    body.put_list("meshes", &writer.meshes.entries);
    body.put_list("shapes", &writer.shapes.entries);

    let mut keys = Keys::default().with("version", 1).with("binary", writer.binary.name());
    keys.put_unless("up", scene.up(), UpAxis::Y);
    keys.put_unless("time", scene.time(), 0.0);
    keys.put("metadata", plan.unwrapped.map(|root| scene.metadata(root)).transpose()?.filter(|it| !it.is_empty()));
    keys.append(body);
    Ok((writer.folder.write(path, keys.spell().as_str(), &writer.binary)?, Vec::new()))
}

/// A lens as the JSON of a camera's keys.
pub fn lens_keys(projection: &scumble_scene::Projection) -> String {
    settings::lens(projection).spell().as_str().into()
}

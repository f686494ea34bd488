//! Writes binary glTF 2.0, with the Khronos extensions that the reader knows. What it cannot hold is named in warnings.

mod animations;
mod curves;
mod document;
mod factors;
mod geometry;
mod materials;
mod meshes;
mod nodes;
mod optics;
mod transforms;

use std::path::Path;

use document::{Document, named};
use materials::Materials;
use meshes::Meshes;
use nodes::Nodes;
use scumble_scene::{Animated, Camera, Transform, UpAxis, View};
use serde_json::json;

use super::subject::{Saved, Subject};
use crate::error::Result;

pub(super) fn save(subject: &Subject<'_>, path: &Path) -> Result<Saved> {
    let (scene, clips, mut document) = (subject.scene, subject.clips(), Document::default());
    // glTF has +Y up. One node above all others also gives every skin's joints a common root.
    let upright = Transform::IDENTITY.with_rotation(scene.up().rotation_to(UpAxis::Y).as_quat());
    let top = document.add("nodes", transforms::node(&upright));

    let is_motion = |animated| matches!(animated, Animated::Translation | Animated::Rotation | Animated::Scale);
    let moving = clips.iter().flat_map(|clip| &clip.tracks).filter(|(_, track)| is_motion(track.animated()));
    let (moving, meshes) = (moving.map(|(node, _)| *node).collect(), Meshes::new(scene, Materials::new(&clips)));
    let mut nodes = Nodes { scene, document: &mut document, meshes, placed: Default::default(), moving };
    // A reader takes the first camera, so those that stand in the world come before those of nodes.
    for viewpoint in subject.cameras().iter().filter(|viewpoint| viewpoint.node().is_none()) {
        let Camera { position, rotation, projection, .. } = viewpoint.camera(scene)?;
        if let Some(camera) = nodes.camera(&projection, position, viewpoint.name()) {
            let mut node = transforms::node(&Transform::from_translation(position).with_rotation(rotation.as_quat()));
            node["camera"] = camera.into();
            nodes.document.add_node(top, named(node, viewpoint.name()));
        }
    }
    nodes.add_all(top)?;
    clips.iter().for_each(|clip| animations::add(&mut nodes, clip));
    nodes.meshes.materials.finish(nodes.document, scene)?;

    for robot in subject.robots().filter(|robot| !robot.joints().is_empty()) {
        document.lose("a robot's joints, which keep their present pose", Some(robot.name()));
    }
    for saved in subject.saved_views() {
        document.lose("a saved view, which is left out", Some(&saved.name));
    }
    note_settings(&mut document, subject.settings().unmetered());
    let mut root =
        json!({ "asset": { "version": "2.0", "generator": "Scumble" }, "scene": 0, "scenes": [{ "nodes": [top] }] });
    let of_roots = scene.roots().filter_map(|node| scene.metadata(node).ok()?.get("copyright")?.as_str());
    if let Some(copyright) = Some(Vec::from_iter(of_roots).join("; ")).filter(|text| !text.is_empty()) {
        root["asset"]["copyright"] = copyright.into();
    }
    Ok((Vec::new(), document.write(root, path)?))
}

fn note_settings(document: &mut Document, mut view: View) {
    let default = View::new(view.camera, view.size);
    document.lose_if(view.environment.take().is_some(), "an environment, which is left out", None);
    document.lose_if(!std::mem::take(&mut view.sections).is_empty(), "sections, so nothing is cut", None);
    document.lose_if(
        !std::mem::take(&mut view.visibility).shows_all(),
        "what a view hides or ghosts, so it all shows",
        None,
    );
    document.lose_if(!std::mem::take(&mut view.guides.dimensions).is_empty(), "dimensions, which are left out", None);
    view.guides.unit = None;
    (view.highlights, view.origin, view.scale_factor) = (Vec::new(), default.origin, default.scale_factor);
    document.lose_if(view != default, "the background and a view's other settings, which are left out", None);
}

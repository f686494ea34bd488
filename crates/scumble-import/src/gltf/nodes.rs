//! Nodes, and what hangs on them: meshes, instances, skins, lights and cameras.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_4, PI};

use glam::{DAffine3, DMat4, Mat4, Quat, Vec3};
use scumble_scene::{Content, Instance, Light, Node, Projection, Transform};

use super::document::Document;
use super::hierarchy::Visit;
use super::meshes::Parts;
use super::schema::{self, Attributes, Int, label};
use crate::error::{Fault, Result, Within, ensure};
use crate::importer::Importer;
use crate::model::{Model, ModelSkin};
use crate::viewpoint::{Mount, Shot};

/// Adds the visited nodes to the model. Returns where each of the file's nodes is in it.
pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    visits: &[Visit],
    meshes: &BTreeMap<Int, Parts>,
    model: &mut Model,
) -> Result<Vec<Option<usize>>> {
    let json = &document.json;
    let mut placed = vec![None; json.nodes.len()];
    let (mut cameras, mut wearers) = (Vec::new(), BTreeMap::<Int, Vec<usize>>::new());
    for visit in visits {
        let source = &json.nodes[visit.node];
        let contents = if visit.shown { contents(importer, document, source, meshes) } else { Ok(Vec::new()) };
        let mut contents = contents.within(|| label("node", visit.node, &source.name))?;
        if contents.is_empty() {
            contents.push(Node::empty());
        }
        contents[0].transform = transform(source);

        // A glTF node may be a mesh, a light and a camera at once. The first takes its place, and holds the others.
        let mut parent = visit.parent.and_then(|parent| placed[parent]);
        for mut node in contents {
            node.name = source.name.clone().or(node.name);
            let camera = source.camera.filter(|_| matches!(node.content, Content::Camera(_)));
            let skin = source.skin.filter(|_| !node.content.parts().is_empty());
            let name = camera.and_then(|_| node.name.clone());
            let index = model.add(parent, node, None);
            parent = Some(*placed[visit.node].get_or_insert(index));
            cameras.extend(camera.map(|camera| (camera, Shot { name, mount: Mount::Node(index) })));
            skin.into_iter().for_each(|skin| wearers.entry(skin).or_default().push(index));
        }
    }
    cameras.sort_by_key(|(camera, _)| *camera);
    model.cameras = cameras.into_iter().map(|(_, shot)| shot).collect();
    for (index, users) in wearers {
        let skin = &json.skins[index.0];
        let joints = joints(document, skin, &placed).within(|| label("skin", index.0, &skin.name))?;
        model.skins.push(ModelSkin { joints, users });
    }
    Ok(placed)
}

fn transform(source: &schema::Node) -> Transform {
    match &source.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)).into(),
        None => Transform::from_translation(source.translation.unwrap_or_default())
            .with_rotation(source.rotation.map_or(Quat::IDENTITY, Quat::from_array))
            .with_scale(source.scale.unwrap_or([1.0; 3])),
    }
}

fn contents(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    source: &schema::Node,
    meshes: &BTreeMap<Int, Parts>,
) -> Result<Vec<Node>> {
    let json = &document.json;
    let mut contents = Vec::new();
    if let Some(index) = source.mesh.filter(|index| !meshes[index].parts.is_empty()) {
        let Parts { parts, joints } = &meshes[&index];
        if let Some(skin) = source.skin {
            let found = json.skins[skin.0].joints.len();
            ensure!(*joints <= found, "its mesh uses joint {}, but skin {} has {found} joints", joints - 1, skin.0);
        }
        let weights = source.weights.as_ref().or(json.meshes[index.0].weights.as_ref());
        // Many nodes may name one mesh with many parts.
        document.budget.spend_on::<[u32; 4]>(parts.len() + weights.map_or(0, Vec::len))?;
        let mut node = match parts[..] {
            [part] => Node::mesh(part.mesh, part.material),
            _ => Node::parts(parts.iter().copied()),
        };
        node.morph_weights = weights.cloned().unwrap_or_default();
        if let Some(instancing) = &source.extensions.instancing {
            node.instances = instances(document, &instancing.attributes).within(|| "its instances")?;
        }
        contents.push(node);
    }
    if let Some(schema::NodeLight { light: index }) = source.extensions.punctual {
        let source = index.of(&json.extensions.punctual.lights, "light")?;
        contents.push_mut(Node::light(light(source)?)).name.clone_from(&source.name);
    }
    if let Some(index) = source.camera {
        let source = index.of(&json.cameras, "camera")?;
        match projection(source) {
            Some(projection) => contents.push_mut(Node::camera(projection)).name.clone_from(&source.name),
            None => {
                let name = label("camera", index.0, &source.name);
                importer.warn(document.path, format_args!("{name} has no usable field of view; it is left out"));
            }
        }
    }
    Ok(contents)
}

/// `EXT_mesh_gpu_instancing`.
fn instances(document: &Document<'_>, attributes: &Attributes) -> Result<Option<Vec<Instance>>> {
    let Some(&any) = attributes.values().next() else { return Ok(None) };
    let count = document.count(any)?;
    document.budget.check_nodes(count as u64)?;
    let read = |name: &str, width: usize| -> Result<Vec<f32>> {
        let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
        let found = document.count(accessor)?;
        ensure!(found == count, "{name} has {found} elements, but another attribute has {count}");
        document.read_flat(accessor, width, None).within(|| name)
    };
    let (translations, rotations, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    document.budget.spend_on::<Instance>(count)?;
    let instance = |n: usize| {
        let vector = |values: &[f32]| values.as_chunks().0.get(n).copied().map(Vec3::from_array);
        let rotation = rotations.as_chunks().0.get(n).copied().map_or(Quat::IDENTITY, Quat::from_array);
        let transform = Transform::from_translation(vector(&translations).unwrap_or_default());
        Instance::new(transform.with_rotation(rotation).with_scale(vector(&scales).unwrap_or(Vec3::ONE)))
    };
    Ok(Some((0..count).map(instance).collect()))
}

fn joints(document: &Document<'_>, skin: &schema::Skin, placed: &[Option<usize>]) -> Result<Vec<(usize, Mat4)>> {
    let count = skin.joints.len();
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.read::<16>(accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; count],
    };
    ensure!(matrices.len() >= count, "it has {count} joints but {} inverse bind matrices", matrices.len());
    // The walk over the hierarchy has placed every joint.
    Ok(skin.joints.iter().filter_map(|joint| placed[joint.0]).zip(matrices).collect())
}

/// `KHR_lights_punctual`.
fn light(source: &schema::Light) -> Result<Light> {
    let (intensity, spot) = (source.intensity.unwrap_or(1.0), &source.spot);
    let mut light = match source.kind.as_str() {
        "directional" => Light::directional(intensity),
        "point" => Light::point(intensity),
        "spot" => Light::spot(intensity, spot.inner_cone_angle, spot.outer_cone_angle.unwrap_or(FRAC_PI_4)),
        other => return Err(Fault::invalid(format_args!("unknown type of light {other:?}"))),
    };
    light.range = source.range.filter(|&range| range > 0.0);
    Ok(light.color(source.color.unwrap_or([1.0; 3])))
}

/// The image decides the aspect ratio. A clipping distance that makes no sense counts as unset.
fn projection(source: &schema::Camera) -> Option<Projection> {
    let positive = |value: f32| value > 0.0 && value.is_normal();
    let (mut projection, near, far) = match (&source.perspective, &source.orthographic) {
        (Some(lens), _) if positive(lens.yfov) && lens.yfov < PI => {
            (Projection::perspective(lens.yfov), lens.znear, lens.zfar.unwrap_or(0.0))
        }
        (_, Some(lens)) if positive(2.0 * lens.ymag.abs()) => {
            (Projection::orthographic(2.0 * lens.ymag.abs()), lens.znear, lens.zfar)
        }
        _ => return None,
    };
    projection.near = Some(near).filter(|&near| positive(near));
    projection.far = Some(far).filter(|&far| positive(far) && far > near);
    Some(projection)
}

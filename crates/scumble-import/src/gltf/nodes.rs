//! Nodes, and what hangs on them: meshes, instances, lights and cameras.

use std::collections::{BTreeMap, HashMap};
use std::f32::consts::{FRAC_PI_4, PI};

use glam::{DAffine3, DMat4, Quat, Vec3};
use scumble_scene::{Content, Instance, Light, Node, Projection, Transform};

use super::document::Document;
use super::extras;
use super::hierarchy::Visit;
use super::meshes::Parts;
use super::pointers::Object;
use super::schema::{self, Attributes, Int, label};
use crate::error::{Fault, Result, Within, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::viewpoint::{Mount, Shot};

/// The attribute that three.js writes the colours of instances in.
const INSTANCE_COLOR: &str = "_COLOR_0";

/// Where the file's objects are in the model.
pub(super) struct Placed {
    pub visits: Vec<PlacedVisit>,
    /// For each of the file's nodes, the positions of its visits.
    pub copies: Vec<Vec<usize>>,
    /// The model's nodes that an animation of each object changes. No list is empty.
    pub bearers: HashMap<Object, Vec<usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedVisit {
    /// Its index in the model.
    pub node: usize,
    pub has_mesh: bool,
}

/// Adds the visited nodes to the model.
pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    visits: &[Visit],
    meshes: &BTreeMap<Int, Parts>,
    model: &mut Model,
) -> Result<Placed> {
    let json = &document.json;
    let mut placed = Placed { visits: Vec::new(), copies: vec![Vec::new(); json.nodes.len()], bearers: HashMap::new() };
    let mut cameras = Vec::new();
    for (position, visit) in visits.iter().enumerate() {
        let (source, name) = (&json.nodes[visit.node], || label("node", visit.node, &json.nodes[visit.node].name));
        let contents = if visit.shown { contents(importer, document, source, meshes) } else { Ok(Vec::new()) };
        let mut contents = contents.within(name)?;
        if contents.is_empty() {
            contents.push(Node::empty());
        }
        let (own, of_mesh) = (extras::metadata([&source.extras]), source.mesh.and_then(|index| meshes.get(&index)));
        contents[0].metadata = match of_mesh {
            Some(mesh) if own.is_empty() => mesh.metadata.clone(),
            // A node with extras of its own cannot share its mesh's.
            Some(mesh) => document.budget.spend(mesh.metadata_bytes).map(|()| mesh.metadata.clone().with_all(&own))?,
            None => own,
        };
        contents[0].transform = transform(source);
        contents[0].properties.visible = source.extensions.visibility.visible.unwrap_or(true);
        if source.matrix.is_some() && ![Transform::IDENTITY, contents[0].transform].contains(&from_parts(source)) {
            let cause = "has a matrix, so its translation, rotation and scale are ignored";
            importer.warn(document.path, format_args!("{} {cause}", name()));
        }

        // A glTF node may be a mesh, a light and a camera at once. The first takes its place, and holds the others.
        let has_mesh = !contents[0].content.parts().is_empty();
        let mut first = None;
        for mut node in contents {
            node.name = source.name.clone().or(node.name);
            let object = match node.content {
                Content::Camera(_) => source.camera.map(|camera| Object::Camera(camera.0)),
                Content::Light(_) => source.extensions.punctual.as_ref().map(|used| Object::Light(used.light.0)),
                // A node's own weights take the place of its mesh's.
                _ => source.mesh.filter(|_| has_mesh && source.weights.is_none()).map(|mesh| Object::Mesh(mesh.0)),
            };
            let name = matches!(object, Some(Object::Camera(_))).then(|| node.name.clone());
            let index = model.add(first.or(visit.parent.map(|parent| placed.visits[parent].node)), node);
            cameras.extend(name.map(|name| (source.camera, Shot { name, mount: Mount::Node(index) })));
            for object in object.into_iter().chain(first.is_none().then_some(Object::Node(visit.node))) {
                placed.bearers.entry(object).or_default().push(index);
            }
            if first.is_none() {
                first = Some(index);
                placed.visits.push(PlacedVisit { node: index, has_mesh });
            }
        }
        placed.copies[visit.node].push(position);
    }
    cameras.sort_by_key(|(camera, _)| *camera);
    model.cameras = cameras.into_iter().map(|(_, shot)| shot).collect();
    Ok(placed)
}

fn transform(source: &schema::Node) -> Transform {
    match &source.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)).into(),
        None => from_parts(source),
    }
}

fn from_parts(source: &schema::Node) -> Transform {
    Transform::from_translation(source.translation.unwrap_or_default())
        .with_rotation(source.rotation.map_or(Quat::IDENTITY, Quat::from_array))
        .with_scale(source.scale.unwrap_or([1.0; 3]))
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
        let Parts { parts, joints, .. } = &meshes[&index];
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
        contents.push(node);
    }
    for splats in source.mesh.iter().flat_map(|index| &meshes[index].splats) {
        document.budget.spend_on::<Node>(1)?;
        contents.push(Node::splats(splats.clone()));
    }
    for node in &mut contents {
        if let Some(instancing) = &source.extensions.instancing {
            node.instances = instances(document, &instancing.attributes).within(|| "its instances")?;
            let is_read = |name: &str| matches!(name, "TRANSLATION" | "ROTATION" | "SCALE" | INSTANCE_COLOR);
            for name in instancing.attributes.keys().filter(|name| !is_read(name)) {
                importer.warn(document.path, format_args!("the attribute {name:?} of instances is ignored"));
            }
        }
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
    let channels = attributes.get(INSTANCE_COLOR).map_or(Ok(3), |&accessor| document.width(accessor))?.clamp(3, 4);
    let colors = read(INSTANCE_COLOR, channels)?;
    let tint = |n: usize| -> [f32; 4] {
        let color = colors.get(n * channels..(n + 1) * channels).unwrap_or_default();
        std::array::from_fn(|channel| color.get(channel).copied().filter(|value| value.is_finite()).unwrap_or(1.0))
    };
    document.budget.spend_on::<Instance>(count)?;
    let instance = |n: usize| {
        let vector = |values: &[f32]| values.as_chunks().0.get(n).copied().map(Vec3::from_array);
        let rotation = rotations.as_chunks().0.get(n).copied().map_or(Quat::IDENTITY, Quat::from_array);
        let transform = Transform::from_translation(vector(&translations).unwrap_or_default());
        Instance::new(transform.with_rotation(rotation).with_scale(vector(&scales).unwrap_or(Vec3::ONE))).tint(tint(n))
    };
    Ok(Some((0..count).map(instance).collect()))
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

/// An aspect ratio or a clipping distance that makes no sense counts as unset.
fn projection(source: &schema::Camera) -> Option<Projection> {
    let positive = |value: f32| value > 0.0 && value.is_normal();
    let (mut projection, aspect, near, far) = match (&source.perspective, &source.orthographic) {
        (Some(lens), _) if positive(lens.yfov) && lens.yfov < PI => {
            (Projection::perspective(lens.yfov), lens.aspect_ratio, lens.znear, lens.zfar.unwrap_or(0.0))
        }
        (_, Some(lens)) if positive(2.0 * lens.ymag.abs()) => {
            (Projection::orthographic(2.0 * lens.ymag.abs()), (lens.xmag / lens.ymag).abs(), lens.znear, lens.zfar)
        }
        _ => return None,
    };
    projection.aspect = Some(aspect).filter(|&aspect| positive(aspect));
    projection.near = Some(near).filter(|&near| positive(near));
    projection.far = Some(far).filter(|&far| positive(far) && far > near);
    Some(projection)
}

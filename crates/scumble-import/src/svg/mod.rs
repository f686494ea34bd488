//! SVG, through usvg, as a painter group that blends in sRGB: upright in XY, centred and 1 tall.

mod clips;
mod document;
mod expansion;
mod links;
mod style;

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine2, DAffine3, DMat3, DVec2, DVec3};
use scumble_scene::{
    AlphaMode, BlendSpace, Camera, Filter, Material, Mesh, Node, Painter, Projection, Sampler, TextureRef, TextureSlot,
    ToneMapping, Transform, View, Wrap,
};

use crate::error::{Result, Within};
use crate::images;
use crate::importer::Importer;
use crate::model::Model;
use crate::viewpoint::{Aim, Mount, Shot};

struct Reader<'a, 'i> {
    importer: &'a mut Importer<'i>,
    path: &'a Path,
    model: Model,
}

/// Where an element goes.
#[derive(Clone, Copy)]
struct Parent<'a> {
    node: usize,
    /// The id of the nearest ancestor that has one, or an empty string.
    id: &'a str,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let tree = document::parse(importer, path, file)?;
    let size = size_of(tree.size());
    let mut reader = Reader { importer, path, model: Model::new(path) };

    let sheet = reader.model.add(None, Node::empty().painter(Painter::new().blend_space(BlendSpace::Srgb)), None);
    let upright = DAffine2::from_scale(DVec2::new(1.0, -1.0) / size.y) * DAffine2::from_translation(-size / 2.0);
    reader.add_tree(&tree, Parent { node: sheet, id: "" }, upright)?;

    let mut model = reader.model;
    model.upright = true;
    let aim = Aim::look_at(DVec3::new(0.0, 0.0, 2.0), DVec3::ZERO, DVec3::Y, Projection::orthographic(1.0))?;
    model.cameras.push(Shot { name: None, mount: Mount::Fixed(aim.at_least_wide((size.x / size.y) as f32)) });
    model.settings = Some(View::new(Camera::default(), [0, 0]).tone_mapping(ToneMapping::None));
    Ok(model)
}

fn size_of(size: usvg::Size) -> DVec2 {
    DVec2::new(size.width().into(), size.height().into())
}

fn in_space(transform: DAffine2) -> Transform {
    let linear = DMat3::from_mat2(transform.matrix2);
    DAffine3::from_mat3_translation(linear, transform.translation.extend(0.0)).into()
}

impl Reader<'_, '_> {
    fn unsupported(&mut self, feature: &str, outcome: &str) {
        self.importer.warn(self.path, format_args!("{feature} are not supported; {outcome}"));
    }

    fn add(&mut self, parent: usize, id: &str, mut node: Node) -> usize {
        node.name = (!id.is_empty()).then(|| id.to_owned());
        self.model.add(Some(parent), node, None)
    }

    /// Adds a document, cut off at the edges of its view box.
    fn add_tree(&mut self, tree: &usvg::Tree, parent: Parent<'_>, transform: DAffine2) -> Result<()> {
        let size = size_of(tree.size());
        let mut node = Node::empty().transform(in_space(transform));
        // A clip that cuts nothing would still soften edges that lie on its own a second time.
        let overflows = |drawn: usvg::Rect| {
            let [min, max] =
                [[drawn.left(), drawn.top()], [drawn.right(), drawn.bottom()]].map(|at| DVec2::from(at.map(f64::from)));
            ((-min).max(max - size) / size).max_element() > 1e-6
        };
        if tree.root().abs_stroke_bounding_box().is_some_and(overflows) {
            node = node.clip(scumble_scene::Path::rect(size).transformed(DAffine2::from_translation(size / 2.0)));
        }
        let node = self.add(parent.node, "", node);
        self.add_children(tree.root(), Parent { node, ..parent })
    }

    fn add_children(&mut self, group: &usvg::Group, parent: Parent<'_>) -> Result<()> {
        // Each open group's children, with where they go.
        let mut open = vec![(group.children().iter(), parent)];
        while let Some((siblings, parent)) = open.last_mut() {
            let (parent, Some(element)) = (*parent, siblings.next()) else {
                open.pop();
                continue;
            };
            let id = if element.id().is_empty() { parent.id } else { element.id() };
            let group = match element {
                usvg::Node::Group(group) => group,
                usvg::Node::Text(text) => text.flattened(),
                usvg::Node::Path(path) => {
                    let shape = path.is_visible().then(|| self.shape(path));
                    shape.into_iter().for_each(|shape| _ = self.add(parent.node, id, Node::path(Arc::new(shape))));
                    continue;
                }
                usvg::Node::Image(image) => {
                    self.add_image(image, Parent { id, ..parent })?;
                    continue;
                }
            };
            open.push((group.children().iter(), Parent { node: self.add_group(group, parent.node), id }));
        }
        Ok(())
    }

    /// Returns the node that the group's children go under.
    fn add_group(&mut self, group: &usvg::Group, parent: usize) -> usize {
        if !group.filters().is_empty() {
            self.unsupported("filters", "what has one is drawn without it");
        }
        if group.mask().is_some() {
            self.unsupported("masks", "what has one is drawn whole");
        }
        if group.blend_mode() != usvg::BlendMode::Normal {
            self.unsupported("blend modes", "what has one blends normally");
        }
        let mut node = Node::empty().transform(in_space(style::affine(group.transform())));
        let opacity = group.opacity().get();
        node.painter = (opacity < 1.0).then(|| Painter::new().opacity(opacity));
        let mut clips = group.clip_path().map(|clip| self.clips(clip)).unwrap_or_default();
        node.clip = clips.pop();
        let outermost = self.add(parent, group.id(), node);
        clips.into_iter().fold(outermost, |parent, clip| self.add(parent, "", Node::empty().clip(clip)))
    }

    fn add_image(&mut self, image: &usvg::Image, parent: Parent<'_>) -> Result<()> {
        use usvg::ImageKind::{GIF, JPEG, PNG, SVG, WEBP};
        let file = match image.kind() {
            _ if !image.is_visible() => return Ok(()),
            SVG(tree) => return self.add_tree(tree, parent, DAffine2::IDENTITY),
            JPEG(file) | PNG(file) | GIF(file) | WEBP(file) => file,
        };
        let decoded = images::decode(file, None, self.importer.budget).within(|| "an image");
        let Some(texture) = self.importer.add_texture(self.path, decoded)? else { return Ok(()) };
        let mut texture = TextureRef::from(texture);
        texture.sampler = Sampler::LINEAR.with_wrap(Wrap::Clamp);
        use usvg::ImageRendering::{CrispEdges, OptimizeSpeed, Pixelated};
        if matches!(image.rendering_mode(), OptimizeSpeed | CrispEdges | Pixelated) {
            texture.sampler.magnify = Filter::Nearest;
        }
        let material = Material::unlit([1.0; 3]).double_sided(true).alpha_mode(AlphaMode::Blend);
        let material = self.importer.add_material(material.texture(TextureSlot::Color, texture))?;
        let quad = self.importer.add_mesh(Mesh::quad())?;
        let size = size_of(image.size());
        let transform = DAffine2::from_scale_angle_translation(size.with_y(-size.y), 0.0, size / 2.0);
        self.add(parent.node, parent.id, Node::mesh(quad, material).transform(in_space(transform)));
        Ok(())
    }
}

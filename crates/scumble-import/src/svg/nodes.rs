//! usvg's tree as nodes.
//!
//! A mask or a pattern is a painter group with that role, added as the last child of what it applies to. The tree is
//! walked with a stack of tasks, so a group's masks are put on the stack before its children.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine2, DAffine3, DMat3, DVec2};
use scumble_scene::{
    AlphaMode, Clip, Filter, Material, MaterialId, Mesh, Node, Painter, PainterRole, Sampler, TextureId, TextureRef,
    TextureSlot, Transform, Wrap,
};

use super::bitmaps::{self, Bitmap};
use super::{clips, style};
use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;

pub(super) fn size_of(size: usvg::Size) -> DVec2 {
    DVec2::new(size.width().into(), size.height().into())
}

fn in_space(transform: DAffine2) -> Transform {
    let linear = DMat3::from_mat2(transform.matrix2);
    DAffine3::from_mat3_translation(linear, transform.translation.extend(0.0)).into()
}

fn corner_and_size(rect: usvg::NonZeroRect) -> [DVec2; 2] {
    [DVec2::new(rect.x().into(), rect.y().into()), size_of(rect.size())]
}

fn rectangle(corner: DVec2, size: DVec2) -> Clip {
    scumble_scene::Path::rect(size).transformed(DAffine2::from_translation(corner + size / 2.0)).into()
}

/// Where an element goes.
#[derive(Clone, Copy, Default)]
struct Parent<'t> {
    node: usize,
    /// The id of the nearest ancestor that has one, or an empty string.
    id: &'t str,
    /// How many masks and patterns it is under or in, and how many of those are patterns.
    masks: usize,
    patterns: usize,
}

enum Task<'t> {
    Element(&'t usvg::Node),
    Mask(&'t usvg::Mask),
    /// A clip path that takes a mask.
    Clip(&'t usvg::ClipPath),
}

/// A raster image in the scene.
struct Picture {
    texture: Option<TextureId>,
    orientation: DAffine2,
    /// Smooth, and with square pixels.
    materials: [Option<MaterialId>; 2],
}

struct Builder<'a, 'i, 't> {
    importer: &'a mut Importer<'i>,
    path: &'a Path,
    model: &'a mut Model,
    pictures: Vec<Picture>,
    tasks: Vec<(Task<'t>, Parent<'t>)>,
}

/// A parsed document.
pub(super) struct Drawing {
    pub tree: usvg::Tree,
    pub bitmaps: Vec<Bitmap>,
}

/// Adds a drawing below a node of a model.
pub(super) fn add(
    importer: &mut Importer<'_>,
    path: &Path,
    model: &mut Model,
    node: usize,
    drawing: Drawing,
    transform: DAffine2,
) -> Result<()> {
    let mut pictures = Vec::new();
    for Bitmap { texture, orientation } in drawing.bitmaps {
        pictures.push(Picture { texture: importer.add_texture(path, Ok(texture))?, orientation, materials: [None; 2] });
    }
    let mut builder = Builder { importer, path, model, pictures, tasks: Vec::new() };
    builder.add_tree(&drawing.tree, Parent { node, ..Parent::default() }, transform);
    while let Some((task, parent)) = builder.tasks.pop() {
        match task {
            Task::Element(element) => builder.add_element(element, parent)?,
            Task::Mask(mask) => builder.add_mask(mask, parent),
            Task::Clip(clip) => builder.add_clip_as_mask(clip, parent),
        }
    }
    Ok(())
}

impl<'t> Builder<'_, '_, 't> {
    /// Adds a node, and returns the place for its children.
    fn add(&mut self, parent: Parent<'t>, id: &str, mut node: Node) -> Parent<'t> {
        node.name = (!id.is_empty()).then(|| id.to_owned());
        Parent { node: self.model.add(Some(parent.node), node), ..parent }
    }

    fn add_children(&mut self, group: &'t usvg::Group, parent: Parent<'t>) {
        self.tasks.extend(group.children().iter().rev().map(|child| (Task::Element(child), parent)));
    }

    /// Adds a document, cut off at the edges of its view box.
    fn add_tree(&mut self, tree: &'t usvg::Tree, parent: Parent<'t>, transform: DAffine2) {
        let size = size_of(tree.size());
        let mut node = Node::empty().transform(in_space(transform));
        // A clip that cuts nothing would still soften edges that lie on its own a second time.
        let overflows = |drawn: usvg::Rect| {
            let [min, max] =
                [[drawn.left(), drawn.top()], [drawn.right(), drawn.bottom()]].map(|at| DVec2::from(at.map(f64::from)));
            ((-min).max(max - size) / size).max_element() > 1e-6
        };
        if tree.root().abs_stroke_bounding_box().is_some_and(overflows) {
            node = node.clip(rectangle(DVec2::ZERO, size));
        }
        let inside = self.add(parent, "", node);
        self.add_children(tree.root(), inside);
    }

    fn add_element(&mut self, element: &'t usvg::Node, mut parent: Parent<'t>) -> Result<()> {
        if !element.id().is_empty() {
            parent.id = element.id();
        }
        match element {
            usvg::Node::Group(group) => self.add_group(group, parent),
            usvg::Node::Text(text) => self.add_group(text.flattened(), parent),
            usvg::Node::Path(path) if path.is_visible() => self.add_path(path, parent),
            usvg::Node::Image(image) if image.is_visible() => self.add_image(image, parent)?,
            _ => {}
        }
        Ok(())
    }

    fn add_group(&mut self, group: &'t usvg::Group, parent: Parent<'t>) {
        let mut node = Node::empty().transform(in_space(style::affine(group.transform())));
        let opacity = group.opacity().get();
        node.painter = (opacity < 1.0).then(|| Painter::new().opacity(opacity));
        let mut masks: Vec<_> = std::iter::successors(group.mask(), |mask| mask.mask()).map(Task::Mask).collect();
        let mut clips = match group.clip_path().map(clips::of) {
            Some(None) => {
                masks.extend(std::iter::successors(group.clip_path(), |clip| clip.clip_path()).map(Task::Clip));
                Vec::new()
            }
            plain => plain.flatten().unwrap_or_default(),
        };
        node.clip = clips.pop();
        let mut inside = self.add(parent, group.id(), node);
        for clip in clips {
            inside = self.add(inside, "", Node::empty().clip(clip));
        }
        for mask in masks {
            if inside.masks == PainterRole::MAX_DEPTH {
                self.warn_of_depth("masks", PainterRole::MAX_DEPTH, "what has one is drawn whole");
                break;
            }
            inside.masks += 1;
            self.tasks.push((mask, inside));
        }
        self.add_children(group, inside);
    }

    fn warn_of_depth(&mut self, things: &str, depth: usize, outcome: &str) {
        self.importer.warn(self.path, format_args!("{things} more than {depth} deep are not supported; {outcome}"));
    }

    /// Adds a group with a role, and has it filled. Its members are not the target's, so they do not take its id.
    fn add_with_role(&mut self, role: PainterRole, node: Node, members: &'t usvg::Group, target: Parent<'t>) {
        let inside = self.add(target, "", node.painter(Painter::new().role(role)));
        self.add_children(members, Parent { id: "", ..inside });
    }

    fn add_mask(&mut self, mask: &'t usvg::Mask, target: Parent<'t>) {
        let role = match mask.kind() {
            usvg::MaskType::Luminance => PainterRole::LuminanceMask,
            usvg::MaskType::Alpha => PainterRole::AlphaMask,
        };
        let [corner, size] = corner_and_size(mask.rect());
        self.add_with_role(role, Node::empty().clip(rectangle(corner, size)), mask.root(), target);
    }

    /// usvg fills the parts of a clip path with opaque black.
    fn add_clip_as_mask(&mut self, clip: &'t usvg::ClipPath, target: Parent<'t>) {
        let node = Node::empty().transform(in_space(style::affine(clip.transform())));
        self.add_with_role(PainterRole::AlphaMask, node, clip.root(), target);
    }

    fn add_path(&mut self, path: &'t usvg::Path, parent: Parent<'t>) {
        for (shape, pattern) in style::shapes(path) {
            if pattern.is_some() && parent.patterns == PainterRole::MAX_PATTERN_DEPTH {
                self.warn_of_depth("patterns", PainterRole::MAX_PATTERN_DEPTH, "they are left out");
                continue;
            } else if pattern.is_some() && parent.masks == PainterRole::MAX_DEPTH {
                self.warn_of_depth("patterns under masks", PainterRole::MAX_DEPTH, "they are left out");
                continue;
            }
            let target = self.add(parent, parent.id, Node::path(Arc::new(shape)));
            if let Some(pattern) = pattern {
                let [corner, size] = corner_and_size(pattern.rect());
                let transform = style::affine(pattern.transform()) * DAffine2::from_translation(corner);
                let target = Parent { masks: target.masks + 1, patterns: target.patterns + 1, ..target };
                let node = Node::empty().transform(in_space(transform));
                self.add_with_role(PainterRole::Pattern(size.into()), node, pattern.root(), target);
            }
        }
    }

    fn add_image(&mut self, image: &'t usvg::Image, parent: Parent<'t>) -> Result<()> {
        use usvg::ImageKind::{GIF, JPEG, PNG, SVG, WEBP};
        use usvg::ImageRendering::{CrispEdges, OptimizeSpeed, Pixelated};
        let stand_in = match image.kind() {
            SVG(tree) => {
                self.add_tree(tree, parent, DAffine2::IDENTITY);
                return Ok(());
            }
            JPEG(file) | PNG(file) | GIF(file) | WEBP(file) => file,
        };
        // A font's coloured glyphs come as images too, and not through a stand-in.
        let picture = bitmaps::number(stand_in).and_then(|number| self.pictures.get_mut(number));
        let Some(Picture { texture: Some(texture), orientation, materials }) = picture else {
            self.importer.warn(self.path, "glyphs that are bitmaps are not supported; they are left out");
            return Ok(());
        };
        let is_pixelated = matches!(image.rendering_mode(), OptimizeSpeed | CrispEdges | Pixelated);
        let material = match &mut materials[usize::from(is_pixelated)] {
            Some(known) => *known,
            unknown => *unknown.insert(self.importer.add_material(image_material(*texture, is_pixelated))?),
        };
        let size = size_of(image.size());
        let y_down = DAffine2::from_scale(DVec2::new(1.0, -1.0));
        let transform = DAffine2::from_scale_angle_translation(size, 0.0, size / 2.0) * *orientation * y_down;
        let quad = self.importer.add_mesh(Mesh::quad())?;
        self.add(parent, parent.id, Node::mesh(quad, material).transform(in_space(transform)));
        Ok(())
    }
}

fn image_material(texture: TextureId, is_pixelated: bool) -> Material {
    let mut texture = TextureRef::from(texture);
    texture.sampler = Sampler::LINEAR.with_wrap(Wrap::Clamp);
    if is_pixelated {
        texture.sampler.magnify = Filter::Nearest;
    }
    Material::unlit([1.0; 3]).double_sided(true).alpha_mode(AlphaMode::Blend).texture(TextureSlot::Color, texture)
}

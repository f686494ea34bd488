//! Where the members of each painter group lie in its plane.
//!
//! A layout multiplies local transforms from the group's node down, so moving that node or its ancestors changes nothing in it.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DAffine3, DMat2, DVec2};

use crate::bounds::Aabb;
use crate::list::{Blend, MaterialState, Step, TextureBinding};
use crate::material::TextureSlot;
use crate::node::{Content, Part};
use crate::scene::{NONE, Revision, Scene};
use crate::vector::{BlendSpace, Clip, Painter, PainterRole, PathShape, Rect, Text};

/// A mesh as a member of a painter group.
#[derive(Debug, Clone, PartialEq)]
pub struct FlatMesh {
    /// The mesh and its material.
    pub part: Part,
    /// Before it is flattened.
    pub group_from_mesh: DAffine3,
    /// What its alpha does.
    pub blend: Blend,
    /// Whether back faces show.
    pub double_sided: bool,
    /// The material's colour texture.
    pub texture: Option<TextureBinding>,
    /// Of the mesh, and of the texture.
    pub stamps: [u64; 2],
}

/// What a [`Mark`] does.
#[derive(Debug, Clone, PartialEq)]
pub enum MarkKind {
    /// Paints a path.
    Path(Arc<PathShape>),
    /// Paints a text.
    Text(Arc<Text>),
    /// Paints a mesh.
    Mesh(Box<FlatMesh>),
    /// Makes the marks before it a layer, which is painted on its own and then clipped and faded.
    Layer {
        /// The number of its marks.
        marks: usize,
        /// From 0 to 1.
        opacity: f32,
        /// `None` for that of the layer around it.
        blend_space: Option<BlendSpace>,
        /// In the mark's coordinates.
        clip: Option<Clip>,
    },
    /// Multiplies a run of marks by the run after it, which ends here.
    Masked {
        /// The number of marks that are masked.
        content: usize,
        /// The number of the mask's.
        mask: usize,
        /// What of the mask counts.
        kind: MaskKind,
    },
    /// Repeats what the marks before it paint in the unit square of its coordinates.
    Tile {
        /// The number of its marks.
        marks: usize,
    },
}

/// How a mask acts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MaskKind {
    /// By its luminance times its alpha.
    Luminance,
    /// By its alpha.
    Alpha,
    /// By its alpha, as the target of a pattern. A pick finds it, and not the pattern.
    Stencil,
}

/// One thing that a sheet paints.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// What it does.
    pub kind: MarkKind,
    /// Where it lies.
    pub plane_from_local: DAffine2,
    /// Around what the clips leave of it, in the plane. Never empty.
    pub bounds: Rect,
    /// The node or instance that it is, if it paints.
    pub slot: u32,
    /// The views that see it.
    pub layers: u32,
}

/// What a sheet paints.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// From the back to the front.
    pub marks: Vec<Mark>,
    /// Around all of them.
    pub bounds: Rect,
}

/// A step whose subtree is being laid out.
struct Open {
    step: u32,
    group_from_local: DAffine3,
    /// Around what its clips and those of its ancestors let through.
    window: Rect,
    first_mark: usize,
    bounds: Rect,
}

fn set_end(spans: &mut [Range<u32>], index: u32, end: usize) {
    spans[index as usize].end = end as u32;
}

impl Open {
    fn new(
        scene: &Scene,
        revision: Revision,
        steps: &[Step],
        step: u32,
        parent: Option<&Self>,
        first_mark: usize,
    ) -> Self {
        let slot = steps[step as usize].slot;
        let (group_from_local, window) = parent.map_or((DAffine3::IDENTITY, Rect::EVERYTHING), |parent| {
            (parent.group_from_local * scene.local(slot, revision.step), parent.window)
        });
        let mut node = Self { step, group_from_local, window, first_mark, bounds: Rect::EMPTY };
        node.take_role(painter_at(scene, slot).role, parent.map_or(Rect::EMPTY, |parent| parent.bounds));
        if let Some(clip) = scene.clip_at(slot) {
            node.window = node.window.intersection(clip.bounds().transformed(&flattened(&node.group_from_local)));
        }
        node
    }

    /// Narrows a mask to its target, which lies within `target`, and a pattern to one tile.
    fn take_role(&mut self, role: PainterRole, target: Rect) {
        match role {
            PainterRole::Picture => {}
            PainterRole::LuminanceMask | PainterRole::AlphaMask => self.window = target,
            PainterRole::Pattern(size) => {
                let size = DVec2::from(size);
                // Any tile would do. The one at the target's middle keeps the most precision.
                let middle = flattened(&self.group_from_local).inverse().transform_point2(target.center());
                let corner = (middle / size).floor() * size;
                self.group_from_local *= DAffine3::from_translation(corner.extend(0.0));
                self.window = Rect { min: DVec2::ZERO, max: size }.transformed(&flattened(&self.group_from_local));
            }
        }
    }
}

pub(super) fn painter_at(scene: &Scene, slot: u32) -> Painter {
    scene.slots.groupings.get(slot).as_ref().and_then(|grouping| grouping.painter).unwrap_or_default()
}

fn flattened(transform: &DAffine3) -> DAffine2 {
    let linear = DMat2::from_cols(transform.matrix3.x_axis.truncate(), transform.matrix3.y_axis.truncate());
    DAffine2::from_mat2_translation(linear, transform.translation.truncate())
}

/// The mark of a path or text.
fn mark_of(content: &Content) -> Option<MarkKind> {
    match content {
        Content::Path(shape) => Some(MarkKind::Path(shape.clone())),
        Content::Text(text) => Some(MarkKind::Text(text.clone())),
        _ => None,
    }
}

pub(super) fn bounds_of(content: &Content) -> Rect {
    match content {
        Content::Path(shape) => shape.bounds(),
        Content::Text(text) => text.bounds(),
        _ => Rect::EMPTY,
    }
}

impl Layout {
    /// The layout of a path or text outside any group. Its slot and layer mask are left to its sheet.
    pub fn of_one(content: &Content) -> Self {
        let bounds = bounds_of(content);
        let mark = |kind| Mark { kind, plane_from_local: DAffine2::IDENTITY, bounds, slot: NONE, layers: u32::MAX };
        Self { marks: mark_of(content).filter(|_| !bounds.is_empty()).map(mark).into_iter().collect(), bounds }
    }

    /// A box around it that seldom changes as members move. Renderers measure from its middle.
    pub fn frame(&self) -> Rect {
        /// With fewer marks than this, starting afresh costs nothing.
        const MANY: usize = 64;
        let Rect { min, max } = self.bounds;
        let unit = (max - min).max_element().log2().ceil().exp2() / 16.0;
        if self.marks.len() < MANY || !unit.is_normal() {
            return self.bounds;
        }
        // Drawings often end at round numbers, so the lines that it snaps to lie between those.
        let snap = |at: DVec2, round: fn(DVec2) -> DVec2| (round(at / unit - 0.5) + 0.5) * unit;
        Rect { min: snap(min, DVec2::floor), max: snap(max, DVec2::ceil) }
    }

    /// Lays out the subtree of one of a group's steps. Also gives the marks of each step in it with those below that, unless
    /// there are masks or patterns.
    pub(super) fn of_steps(scene: &Scene, revision: Revision, steps: &[Step], top: u32) -> (Self, Vec<Range<u32>>) {
        let above = std::iter::successors(Some(top), |&step| Some(steps.get(step as usize)?.parent));
        let above: Vec<u32> = above.skip(1).take_while(|&step| step != NONE).collect();
        let enter =
            |parent: Option<&Open>, step, first_mark| Open::new(scene, revision, steps, step, parent, first_mark);
        let parent = above.into_iter().rev().fold(None, |parent, step| Some(enter(parent.as_ref(), step, 0)));

        let (mut layout, mut spans) = (Self { marks: Vec::new(), bounds: Rect::EMPTY }, Vec::new());
        let mut open = Vec::from_iter(parent);
        let is_below = |(number, step): &(u32, &Step)| *number == top || step.parent >= top;
        for (number, step) in (top..).zip(&steps[top as usize..]).take_while(is_below) {
            layout.close(scene, steps, &mut open, step.parent, &mut |step, end| set_end(&mut spans, step - top, end));
            spans.push(layout.marks.len() as u32..0);
            let node = enter(open.last(), number, layout.marks.len());
            let node = open.push_mut(node);
            if step.layers != 0 {
                layout.add_member(scene, step, node);
            }
        }
        let parent = steps[top as usize].parent;
        layout.close(scene, steps, &mut open, parent, &mut |step, end| set_end(&mut spans, step - top, end));
        layout.bounds = open.last().map_or(layout.bounds, |parent| parent.bounds);
        (layout, spans)
    }

    fn add_member(&mut self, scene: &Scene, &Step { slot, layers, .. }: &Step, node: &mut Open) {
        let (content, plane_from_local) = (scene.content_at(slot), flattened(&node.group_from_local));
        let flat = mark_of(content).map(|kind| (kind, bounds_of(content).transformed(&plane_from_local)));
        let meshes = scene.parts_at(slot).filter_map(|part| mesh_mark(scene, slot, part, node.group_from_local));
        for (kind, bounds) in flat.into_iter().chain(meshes) {
            let bounds = bounds.intersection(node.window);
            if !bounds.is_empty() {
                node.bounds = node.bounds.union(bounds);
                self.marks.push(Mark { kind, plane_from_local, bounds, slot, layers });
            }
        }
    }

    /// Ends the open steps below `parent`, and tells `ended` of each with the number of marks so far.
    fn close(
        &mut self,
        scene: &Scene,
        steps: &[Step],
        open: &mut Vec<Open>,
        parent: u32,
        ended: &mut impl FnMut(u32, usize),
    ) {
        while let Some(node) = open.pop_if(|node| node.step != parent) {
            let slot = steps[node.step as usize].slot;
            let Painter { opacity, blend_space, role, .. } = painter_at(scene, slot);
            if let Some(grouping) = scene.slots.groupings.get(slot).as_deref().filter(|_| !node.bounds.is_empty()) {
                let marks = self.marks.len() - node.first_mark;
                let kind = MarkKind::Layer { marks, opacity, blend_space, clip: grouping.clip.clone() };
                self.add_layer(kind, flattened(&node.group_from_local), node.bounds);
            }
            match (role, open.last_mut()) {
                (PainterRole::Picture, Some(outer)) => outer.bounds = outer.bounds.union(node.bounds),
                (PainterRole::Picture, None) => self.bounds = node.bounds,
                (_, Some(target)) => self.apply(role, &node, target),
                (_, None) => self.marks.clear(),
            }
            ended(node.step, self.marks.len());
        }
    }

    /// Applies a finished mask or pattern to what its parent has painted so far.
    fn apply(&mut self, role: PainterRole, node: &Open, target: &mut Open) {
        if node.bounds.is_empty() || target.bounds.is_empty() {
            self.marks.truncate(target.first_mark);
            target.bounds = Rect::EMPTY;
            return;
        }
        let (targeted, own) = (node.first_mark - target.first_mark, self.marks.len() - node.first_mark);
        if let PainterRole::Pattern(size) = role {
            let plane_from_tile = flattened(&node.group_from_local) * DAffine2::from_scale(size.into());
            self.add_layer(MarkKind::Tile { marks: own }, plane_from_tile, target.bounds);
            // The target masks the tiles, so it goes after them.
            self.marks[target.first_mark..].rotate_left(targeted);
            let kind = MarkKind::Masked { content: own + 1, mask: targeted, kind: MaskKind::Stencil };
            self.add_layer(kind, DAffine2::IDENTITY, target.bounds);
        } else {
            let kind = if role == PainterRole::AlphaMask { MaskKind::Alpha } else { MaskKind::Luminance };
            self.add_layer(MarkKind::Masked { content: targeted, mask: own, kind }, DAffine2::IDENTITY, target.bounds);
            target.bounds = node.bounds;
        }
    }

    fn add_layer(&mut self, kind: MarkKind, plane_from_local: DAffine2, bounds: Rect) {
        self.marks.push(Mark { kind, plane_from_local, bounds, slot: NONE, layers: u32::MAX });
    }
}

fn mesh_mark(scene: &Scene, slot: u32, part: Part, group_from_mesh: DAffine3) -> Option<(MarkKind, Rect)> {
    let mesh = scene.meshes.at(part.mesh.index())?;
    let state = MaterialState::of(&scene.materials.at(part.material.index())?.value);
    let texture = state.bindings.iter().find(|used| used.slot == TextureSlot::Color).copied();
    let texture_stamp = texture.and_then(|used| scene.textures.at(used.texture.index())).map_or(0, |held| held.stamp);
    let blend = state.blend[usize::from(scene.look(slot).tint.a < 1.0)];
    let stamps = [mesh.stamp, texture_stamp];
    let flat = FlatMesh { part, group_from_mesh, blend, double_sided: state.double_sided, texture, stamps };
    let Aabb { min, max } = mesh.value.bounds.transformed(&group_from_mesh);
    Some((MarkKind::Mesh(Box::new(flat)), Rect { min: min.truncate(), max: max.truncate() }))
}

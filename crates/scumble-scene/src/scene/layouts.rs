//! Where the members of each painter group lie in its plane.
//!
//! A layout multiplies local transforms from the group's node down, so moving that node or its ancestors changes
//! nothing in it. One that comes out as before keeps its `Arc`, which tells a renderer that its copy still holds.

use std::sync::Arc;

use glam::{DAffine2, DAffine3, DMat2, DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::derived::worth_threads;
use super::{NONE, Posed, Revision, Scene};
use crate::bounds::Aabb;
use crate::list::{Blend, MaterialState, Sheet, Step, TextureBinding};
use crate::material::TextureSlot;
use crate::node::{Content, Part};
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
#[derive(Debug, PartialEq)]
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

impl Open {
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

fn painter_at(scene: &Scene, slot: u32) -> Painter {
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

fn bounds_of(content: &Content) -> Rect {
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

    fn of_group(scene: &Scene, revision: Revision, steps: &[Step]) -> Self {
        let mut layout = Self { marks: Vec::with_capacity(steps.len()), bounds: Rect::EMPTY };
        let mut open: Vec<Open> = Vec::new();
        for (number, step) in (0..).zip(steps) {
            layout.close(scene, steps, &mut open, step.parent);
            let (group_from_local, window) = open.last().map_or((DAffine3::IDENTITY, Rect::EVERYTHING), |parent| {
                (parent.group_from_local * scene.local(step.slot, revision.step), parent.window)
            });
            let target = open.last().map_or(Rect::EMPTY, |parent| parent.bounds);
            let first_mark = layout.marks.len();
            let node = open.push_mut(Open { step: number, group_from_local, window, first_mark, bounds: Rect::EMPTY });
            node.take_role(painter_at(scene, step.slot).role, target);
            if let Some(clip) = scene.clip_at(step.slot) {
                node.window = node.window.intersection(clip.bounds().transformed(&flattened(&node.group_from_local)));
            }
            if step.layers != 0 {
                layout.add_member(scene, step, node);
            }
        }
        layout.close(scene, steps, &mut open, NONE);
        layout
    }

    fn add_member(&mut self, scene: &Scene, &Step { slot, layers, .. }: &Step, node: &mut Open) {
        let (content, plane_from_local) = (scene.content_at(slot), flattened(&node.group_from_local));
        let flat = mark_of(content).map(|kind| (kind, bounds_of(content).transformed(&plane_from_local)));
        let meshes = content.parts().iter().filter_map(|part| mesh_mark(scene, slot, *part, node.group_from_local));
        for (kind, bounds) in flat.into_iter().chain(meshes) {
            let bounds = bounds.intersection(node.window);
            if !bounds.is_empty() {
                node.bounds = node.bounds.union(bounds);
                self.marks.push(Mark { kind, plane_from_local, bounds, slot, layers });
            }
        }
    }

    /// Ends the open steps below `parent`.
    fn close(&mut self, scene: &Scene, steps: &[Step], open: &mut Vec<Open>, parent: u32) {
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
    let texture = state.textures.bindings.iter().find(|used| used.slot == TextureSlot::Color).copied();
    let texture_stamp = texture.and_then(|used| scene.textures.at(used.texture.index())).map_or(0, |held| held.stamp);
    let blend = state.blend[usize::from(scene.look(slot).tint.a < 1.0)];
    let stamps = [mesh.stamp, texture_stamp];
    let flat = FlatMesh { part, group_from_mesh, blend, double_sided: state.double_sided, texture, stamps };
    let Aabb { min, max } = mesh.value.bounds.transformed(&group_from_mesh);
    Some((MarkKind::Mesh(Box::new(flat)), Rect { min: min.truncate(), max: max.truncate() }))
}

/// The layouts of all painter groups, in one pose.
#[derive(Default)]
pub(super) struct Layouts {
    revision: Revision,
    /// The stamps of the scene's flat content, meshes and textures.
    stamps: [u64; 3],
    /// Each with the slot of its node.
    groups: Vec<(u32, Arc<Layout>)>,
    /// Around each sheet, in its plane.
    bounds: Vec<Rect>,
}

impl Layouts {
    fn update(scene: &Scene, revision: Revision, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("lay_out_flat_content").entered();
        let (list, old) = (&scene.render_list().flat, stale.unwrap_or_default());
        let stamps = [scene.art_stamp(), scene.meshes.stamp(), scene.textures.stamp()];
        let (same, settled) = (stamps == old.stamps, revision.settled_since(&old.revision));
        let members = list.groups.iter().flatten().filter(|step| step.layers != 0).map(|step| step.slot);
        if !same && worth_threads(list.sheets.len() + list.groups.iter().map(Vec::len).sum::<usize>(), 256) {
            // Asking for bounds expands strokes and shapes text, which is most of the work.
            let slots: Vec<u32> = members.chain(list.sheets.iter().map(|sheet| sheet.slot)).collect();
            slots.par_iter().with_min_len(64).for_each(|&slot| _ = bounds_of(scene.content_at(slot)));
        }

        let mut before: FxHashMap<u32, Arc<Layout>> = old.groups.into_iter().collect();
        let lay_out = |steps: &Vec<Step>| {
            let still = same && steps[1..].iter().all(|step| scene.slots.moved[step.slot as usize] <= settled);
            let layout = match before.remove(&steps[0].slot) {
                Some(before) if still => before,
                before => {
                    let layout = Layout::of_group(scene, revision, steps);
                    before.filter(|before| **before == layout).unwrap_or_else(|| Arc::new(layout))
                }
            };
            (steps[0].slot, layout)
        };
        let groups: Vec<_> = list.groups.iter().map(lay_out).collect();
        let of_sheet = |(number, sheet): (usize, &Sheet)| match sheet.group {
            Some(group) => groups[group as usize].1.bounds,
            None if same => old.bounds[number],
            None => bounds_of(scene.content_at(sheet.slot)),
        };
        let bounds = list.sheets.iter().enumerate().map(of_sheet).collect();
        Self { revision, stamps, groups, bounds }
    }
}

impl<'a> Posed<'a> {
    /// The layout of a sheet that is a painter group.
    pub fn group_layout(&self, sheet: &Sheet) -> Option<&'a Arc<Layout>> {
        Some(&self.layouts().groups[sheet.group? as usize].1)
    }

    /// The rectangle around each of the render list's sheets, in its plane.
    pub fn sheet_bounds(&self) -> &'a [Rect] {
        &self.layouts().bounds
    }

    /// The box around a sheet in its slot's coordinates, from whichever side it is seen.
    pub(crate) fn sheet_box(&self, number: u32) -> Aabb {
        let stance = self.scene.render_list().flat.sheets[number as usize].stance;
        let bounds = self.sheet_bounds()[number as usize];
        if bounds.is_empty() {
            Aabb::EMPTY
        } else if stance.follows_view() {
            let reach = if stance.in_pixels { DVec2::ZERO } else { bounds.min.abs().max(bounds.max.abs()) };
            let reach = DVec3::new(reach.x, reach.y, reach.x);
            Aabb { min: -reach, max: reach }
        } else {
            Aabb { min: bounds.min.extend(0.0), max: bounds.max.extend(0.0) }
        }
    }

    fn layouts(&self) -> &'a Layouts {
        let (scene, revision) = (self.scene, self.revision());
        scene.layouts[usize::from(revision.step != scene.step)].get(|stale| Layouts::update(scene, revision, stale))
    }
}

//! A sheet's *program*: its commands from the front to the back, which each pixel runs until it is opaque.
//!
//! Its first row holds the number of commands, the address of their [`index`], and half the side of the index's square.
//! Positions are relative to the middle of the layout's frame. A command has five rows:
//!
//! ```text
//!                          fill                    layer
//! its box
//! local from plane
//! origin, ...              outline, flags          mask or 0, flags
//! slot, layer mask, ...    brush or 0              the number of the first command after its own
//! ...                      colour, or a mesh's     opacity
//! ```
//!
//! A masked layer's commands begin with those of its mask, and its last row also holds the number of the first after
//! them. A tile is a layer whose last row is the matrix to the plane from its own coordinates, in which it is the unit
//! square.

use glam::{DAffine2, DVec2, Vec4};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{FlatMesh, Layout, Mark, MarkKind, MaskKind, Rect};
use scumble_scene::{BlendSpace, Paint, PainterRole, Scene};

use super::brush;
use super::index::Index;
use super::meshes::{self, FlatMeshes};
use crate::gpu_scene::art::{Heap, add_mask, outline};
use crate::gpu_scene::{Row, floats};

// The flags, as in `paint.wesl`.
const LAYER: u32 = 1;
const SRGB: u32 = 2;
const GRADIENT: u32 = 4;
const MESH: u32 = 8;
const SUMS: u32 = 16;
const FRONT_ONLY: u32 = 32;
const BACK_ONLY: u32 = 64;
const LUMINANCE_MASK: u32 = 128;
const ALPHA_MASK: u32 = 256;
const TILE: u32 = 512;

/// What the shaders must be able to do. Each costs time to compile and to run, so they do no more.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Features {
    pub(super) layers: bool,
    pub(super) masks: bool,
    pub(super) tiles: bool,
    pub(super) meshes: bool,
}

/// What a pick makes of a fill. Each is a flag in `paint.wesl`.
#[derive(Clone, Copy, Default, PartialEq)]
enum Picked {
    #[default]
    Itself = 0,
    /// It is in a mask.
    Never = 1024,
    /// It is the target of a pattern, and is found where that leaves a mark.
    ThroughPattern = 2048,
    /// It is in a pattern.
    AsTarget = 4096,
}

/// The deepest nesting of layers that fade or change the blend space. Deeper ones fade each of their members instead.
const MAX_LAYERS: usize = 8;

/// Where a command applies, and to whom.
#[derive(Clone, Copy)]
struct Place {
    /// From the coordinates of its outline or mask.
    plane_from_local: DAffine2,
    bounds: Rect,
    slot: u32,
    layers: u32,
}

impl Place {
    fn of(mark: &Mark) -> Self {
        let Mark { plane_from_local, bounds, slot, layers, .. } = *mark;
        Self { plane_from_local, bounds, slot, layers }
    }

    fn then(self, local_from_inner: DAffine2) -> Self {
        Self { plane_from_local: self.plane_from_local * local_from_inner, ..self }
    }
}

/// A layer whose marks are being turned into commands.
#[derive(Clone, Copy, Default)]
struct Open {
    first_mark: usize,
    command: Option<usize>,
    /// Whether it is the mask of its command, and not the whole layer.
    is_mask: bool,
    picked: Picked,
    /// How many masked layers it is in, and how many tiles.
    masks: usize,
    tiles: usize,
    /// The box of the outermost of those tiles. The index lists its commands there, as they may show anywhere in it.
    tiled: Option<Row>,
    /// `SRGB` or 0.
    space: u32,
    /// How many layers, up to this one, fade or change the blend space.
    depth: usize,
    /// How much its members must fade themselves, from 0 to 1.
    fade: f32,
}

impl Open {
    /// A layer within this one that begins at a mark.
    fn inner(self, first_mark: usize, command: Option<usize>) -> Self {
        Self { first_mark, command, is_mask: false, ..self }
    }

    fn fill_flags(self) -> u32 {
        self.space | self.picked as u32
    }
}

struct Compiler<'a> {
    heap: &'a mut Heap,
    meshes: &'a mut FlatMeshes,
    features: &'a mut Features,
    origin: DVec2,
    commands: Vec<[Row; 5]>,
}

/// Where a mark's commands begin, and what it needs of the layer around it.
#[derive(Clone, Copy, Default)]
struct Start {
    command: u32,
    is_srgb: bool,
    depth: u8,
    fade: f32,
}

/// A program in the heap, with what it takes to patch it.
pub(super) struct Program {
    pub(super) address: u32,
    frame: Rect,
    /// For each mark.
    starts: Vec<Start>,
    command_count: u32,
    index: Index,
}

impl Program {
    fn header(&self) -> Row {
        [self.command_count, self.index.address, half_side(self.frame).to_bits(), 0]
    }

    /// The number of the first command after those of a mark and all later ones.
    fn end_of(&self, mark: usize) -> u32 {
        mark.checked_sub(1).map_or(self.command_count, |earlier| self.starts[earlier].command)
    }

    /// Rewrites the commands of some marks, in a layout with no masks or patterns. Returns false if that is not enough.
    pub(super) fn patch(&mut self, mut context: Context<'_>, layout: &Layout, marks: &[u32]) -> bool {
        if layout.frame() != self.frame {
            return false;
        }
        let mut moved = Vec::new();
        for &number in marks {
            let (number, Context { heap, meshes, features, scene }) = (number as usize, &mut context);
            let (mark, Start { command: first, is_srgb, depth, fade }) = (&layout.marks[number], self.starts[number]);
            let around = Open { space: if is_srgb { SRGB } else { 0 }, depth: depth.into(), fade, ..Open::default() };
            let mut compiler = Compiler { heap, meshes, features, origin: self.frame.center(), commands: Vec::new() };
            let end = match mark.kind {
                MarkKind::Layer { marks, .. } => compiler.open_layer(mark, around).map(|_| self.end_of(number - marks)),
                _ => {
                    compiler.paint(scene, mark, around);
                    None
                }
            };
            let Compiler { heap, mut commands, .. } = compiler;
            if commands.len() as u32 != self.end_of(number) - first {
                return false;
            }
            for command in commands.iter_mut().filter(|command| command[2][3] & LAYER != 0) {
                command[3][2] = end.unwrap_or(first + command[3][2]);
            }
            heap.set(self.address + 1 + 5 * first, commands.as_flattened().iter().copied());
            moved.extend(
                (first..).zip(&commands).map(|(number, command)| (number, Vec4::from(command[0].map(f32::from_bits)))),
            );
        }
        self.index.update(context.heap, &moved);
        context.heap.set(self.address, [self.header()]);
        true
    }
}

/// What a program is compiled into, and from.
pub(super) struct Context<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) meshes: &'a mut FlatMeshes,
    pub(super) features: &'a mut Features,
    pub(super) scene: &'a Scene,
}

fn half_side(frame: Rect) -> f32 {
    ((frame.max - frame.min).max_element() / 2.0) as f32
}

/// Adds the program of a layout.
pub(super) fn add(Context { heap, meshes, features, scene }: Context<'_>, layout: &Layout) -> Program {
    let frame = layout.frame();
    let mut compiler = Compiler { heap, meshes, features, origin: frame.center(), commands: Vec::new() };
    let mut open: Vec<Open> = Vec::new();
    let (mut boxes, mut starts) = (Vec::new(), vec![Start::default(); layout.marks.len()]);
    let mut number = layout.marks.len();
    while number > 0 {
        number -= 1;
        let (mark, around) = (&layout.marks[number], open.last().copied().unwrap_or_default());
        let command = compiler.commands.len() as u32;
        starts[number] = Start { command, is_srgb: around.space == SRGB, depth: around.depth as u8, fade: around.fade };
        match &mark.kind {
            MarkKind::Path(_) | MarkKind::Text(_) | MarkKind::Mesh(_) => compiler.paint(scene, mark, around),
            MarkKind::Layer { marks, .. } => open.extend(compiler.open_layer(mark, around.inner(number - marks, None))),
            &MarkKind::Masked { content, mask, kind } => {
                let too_many_tiles = kind == MaskKind::Stencil && around.tiles == PainterRole::MAX_PATTERN_DEPTH;
                if around.masks == PainterRole::MAX_DEPTH || too_many_tiles {
                    number -= content + mask;
                } else {
                    let layer = around.inner(number - mask - content, None);
                    open.extend(compiler.open_masked(mark, layer, number - mask, kind));
                }
            }
            MarkKind::Tile { marks } => open.push(compiler.open_tile(mark, around.inner(number - marks, None))),
        }
        let added = &compiler.commands[boxes.len()..];
        boxes.extend(added.iter().map(|command| Vec4::from(around.tiled.unwrap_or(command[0]).map(f32::from_bits))));
        while let Some(layer) = open.pop_if(|layer| layer.first_mark == number) {
            match layer.command {
                Some(command) if layer.is_mask => compiler.commands[command][4][1] = compiler.commands.len() as u32,
                command => compiler.close_layer(command),
            }
        }
    }

    let Compiler { heap, commands, .. } = compiler;
    let index = Index::add(heap, boxes, half_side(frame));
    let program = Program { address: heap.len() as u32, frame, starts, command_count: commands.len() as u32, index };
    heap.add(&[program.header()]);
    heap.add(commands.as_flattened());
    program
}

impl Compiler<'_> {
    /// Adds the commands of a path, a text or a mesh.
    fn paint(&mut self, scene: &Scene, mark: &Mark, around: Open) {
        match &mark.kind {
            MarkKind::Path(shape) => {
                for (path, rule, paint) in shape.outlines().rev() {
                    let outline = self.heap.outline(path, rule);
                    self.fill(mark, around, outline, DAffine2::from_translation(outline::origin_of(path)), paint);
                }
            }
            MarkKind::Text(text) => {
                let halo = text.lettering().halo.as_ref().zip(text.get_halo().map(|(paint, _)| paint));
                for (lettering, paint) in [(text.lettering(), text.get_fill())].into_iter().chain(halo) {
                    let (outline, middle) = (self.heap.lettering(lettering), lettering.ink.center());
                    self.fill(
                        mark,
                        around,
                        outline,
                        text.local_from_lettering() * DAffine2::from_translation(middle),
                        paint,
                    );
                }
            }
            MarkKind::Mesh(mesh) => self.mesh(scene, mark, around, mesh),
            MarkKind::Layer { .. } | MarkKind::Masked { .. } | MarkKind::Tile { .. } => {}
        }
    }

    /// Adds a command and returns its number. `fade` goes into a spare word, for the brushes that have no colour.
    fn push(&mut self, place: Place, [shape, flags, detail]: [u32; 3], fade: f32, last: Row) -> usize {
        let (min, max) = ((place.bounds.min - self.origin).as_vec2(), (place.bounds.max - self.origin).as_vec2());
        let inverse = place.plane_from_local.matrix2.try_inverse().map(|inverse| inverse.as_mat2());
        let inverse = inverse.filter(|inverse| inverse.is_finite());
        let origin = (place.plane_from_local.translation - self.origin).as_vec2();
        // An outline that is squashed flat covers nothing. No pixel meets a box that is inside out.
        let visible = inverse.is_some() || shape == 0;
        self.commands.push([
            floats(if visible { [min.x, min.y, max.x, max.y] } else { [f32::MAX, f32::MAX, f32::MIN, f32::MIN] }),
            floats(inverse.unwrap_or_default().to_cols_array()),
            [origin.x.to_bits(), origin.y.to_bits(), shape, flags],
            [place.slot, place.layers, detail, (1.0 - fade).to_bits()],
            last,
        ]);
        self.commands.len() - 1
    }

    fn fill(&mut self, mark: &Mark, around: Open, outline: u32, local_from_outline: DAffine2, paint: &Paint) {
        let (color, gradient) = brush::add(self.heap, paint, local_from_outline, around.space == SRGB);
        let flags = around.fill_flags() | if gradient == 0 { 0 } else { GRADIENT };
        self.push(Place::of(mark).then(local_from_outline), [outline, flags, gradient], around.fade, color);
    }

    fn mesh(&mut self, scene: &Scene, mark: &Mark, around: Open, mesh: &FlatMesh) {
        self.features.meshes = true;
        let flattened = meshes::flatten(self.heap, self.meshes, scene, mesh);
        let place = Place { plane_from_local: flattened.plane_from_local, ..Place::of(mark) };
        for (pieces, only) in flattened.front_and_back().into_iter().zip([FRONT_ONLY, BACK_ONLY]) {
            // Triangles that meet must add up to a whole pixel, where one over the other would leave a seam.
            let flags = around.fill_flags() | if pieces.len() > 1 { SUMS } else { 0 };
            let layer = (pieces.len() > 1).then(|| self.push_layer(place, 0, flags, 1.0));
            for piece in pieces {
                let bounds = piece.bounds.transformed(&place.plane_from_local).intersection(place.bounds);
                let words = [piece.outline, flags | MESH | if mesh.double_sided { 0 } else { only }, piece.attributes];
                self.push(Place { bounds, ..place }, words, around.fade, flattened.brush);
            }
            self.close_layer(layer);
        }
    }

    fn open_layer(&mut self, mark: &Mark, around: Open) -> Option<Open> {
        let MarkKind::Layer { mut opacity, blend_space, ref clip, .. } = mark.kind else { return None };
        let mut layer = around;
        if around.depth < MAX_LAYERS {
            layer.space = blend_space.map_or(around.space, |space| if space == BlendSpace::Srgb { SRGB } else { 0 });
            layer.depth += usize::from(opacity < 1.0 || layer.space != around.space);
        } else {
            (layer.fade, opacity) = (1.0 - (1.0 - around.fade) * opacity, 1.0);
        }
        if layer.depth > around.depth || clip.is_some() {
            let (mask, origin) = clip.as_ref().map_or((0, DVec2::ZERO), |clip| add_mask(self.heap, clip));
            let place = Place::of(mark).then(DAffine2::from_translation(origin));
            layer.command = Some(self.push_layer(place, mask, layer.space, opacity));
        }
        Some(layer)
    }

    /// The masked layer, and the mask within it, which begins at `first_mask_mark`.
    fn open_masked(&mut self, mark: &Mark, layer: Open, first_mask_mark: usize, kind: MaskKind) -> [Open; 2] {
        self.features.masks = true;
        let flag = if kind == MaskKind::Luminance { LUMINANCE_MASK } else { ALPHA_MASK };
        let command = Some(self.push_layer(Place::of(mark), 0, layer.space | flag, 1.0));
        let [in_content, in_mask] = match (kind, layer.picked) {
            (MaskKind::Stencil, Picked::Itself) => [Picked::AsTarget, Picked::ThroughPattern],
            (MaskKind::Stencil, Picked::ThroughPattern) => [Picked::Never, Picked::ThroughPattern],
            (_, picked) => [picked, Picked::Never],
        };
        let layer = Open { command, picked: in_content, masks: layer.masks + 1, ..layer };
        [layer, Open { first_mark: first_mask_mark, is_mask: true, picked: in_mask, fade: 0.0, ..layer }]
    }

    fn open_tile(&mut self, mark: &Mark, layer: Open) -> Open {
        self.features.tiles = true;
        let plane_from_tile = floats(mark.plane_from_local.matrix2.as_mat2().to_cols_array());
        let command = self.push(Place::of(mark), [0, layer.space | LAYER | TILE, 0], 0.0, plane_from_tile);
        let tiled = layer.tiled.or(Some(self.commands[command][0]));
        Open { command: Some(command), tiles: layer.tiles + 1, tiled, ..layer }
    }

    fn push_layer(&mut self, place: Place, mask: u32, flags: u32, opacity: f32) -> usize {
        self.features.layers = true;
        self.push(place, [mask, flags | LAYER, 0], 0.0, floats([opacity; 4]))
    }

    fn close_layer(&mut self, command: Option<usize>) {
        if let Some(command) = command {
            self.commands[command][3][2] = self.commands.len() as u32;
        }
    }
}

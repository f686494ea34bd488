//! Everything about a node's marks but their vertices, as `Style` in `source.wesl` reads it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    AlphaMode, Color, Content, Emitter, Lines, Particles, PointShape, Scene, Size, StrokeCap, StrokeJoin, Trail,
};

use crate::gpu_scene::{ROW, Row, color_maps, floats};

/// The rows of one style.
pub(super) const ROWS: usize = size_of::<Style>() / ROW as usize;

// The flags that `shape.wesl` names.
const CAP_SHIFT: u32 = 2;
const JOIN_SHIFT: u32 = 4;
const DASHES_IN_PIXELS: u32 = 1 << 6;
const CLOSED: u32 = 1 << 7;
const MAPPED: u32 = 1 << 11;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Style {
    color: [f32; 4],
    size: f32,
    aspect: f32,
    rotation: f32,
    lift: f32,
    streams: Row,
    flags: u32,
    miter_limit: f32,
    cutoff: f32,
    trail_width: f32,
    pattern: [f32; 4],
    origin: [f32; 4],
    trail_duration: f32,
    trail_segments: u32,
    key_counts: [u32; 2],
    /// An emitter's numbers; or the streams of earlier positions; or those of scalars and a palette, and then their map.
    own: [Row; Trail::MAX_SEGMENTS as usize / 4],
}

/// A size as shaders take it: pixels are negative.
pub(super) fn signed(size: Size) -> f32 {
    if matches!(size, Size::Pixels(_)) { -size.value() } else { size.value() }
}

/// The segments that each particle's trail has.
pub(super) fn trail_segments(particles: &Particles) -> u32 {
    match particles.emitter {
        Some(_) => particles.trail.map_or(0, |trail| trail.segments),
        None => particles.earlier().len() as u32,
    }
}

/// The style of some content whose streams start at these words.
pub(super) fn pack(scene: &Scene, slot: u32, streams: Row, earlier: impl Iterator<Item = u32>) -> Style {
    let (content, overrides) = (scene.content_at(slot), scene.overrides_at(slot));
    let mut style = match content {
        Content::Lines(lines) => of_lines(lines, overrides.line_width.unwrap_or(lines.width)),
        Content::Points(points) => Style {
            lift: points.lift,
            ..Style::new(
                points.color,
                overrides.point_size.unwrap_or(points.size),
                overrides.point_shape.unwrap_or(points.shape),
                points.alpha_mode,
            )
        },
        Content::Sprite(sprite) => Style {
            aspect: scene.aspect_of(sprite),
            rotation: sprite.rotation.rem_euclid(std::f32::consts::TAU),
            origin: [0.0, 0.0, sprite.anchor.x, 1.0 - sprite.anchor.y],
            ..Style::new(sprite.color, sprite.height, PointShape::Square, sprite.alpha_mode)
        },
        Content::Particles(particles) => of_particles(particles),
        _ => Style::zeroed(),
    };
    style.streams = streams;
    style.own.as_flattened_mut().iter_mut().zip(earlier).for_each(|(own, word)| *own = word);
    if let Some((map, scalars)) = content.mapped_scalars() {
        let rows = color_maps::rows_for(map, scalars, &map.table(), style.own[0][1]);
        style.own[1..].copy_from_slice(&rows);
        style.flags |= MAPPED;
    }
    if let Some(texture) = content.mark_texture() {
        style.pattern = texture.uv_transform.matrix2.to_cols_array();
        style.origin[..2].copy_from_slice(&texture.uv_transform.translation.to_array());
    }
    style
}

impl Style {
    fn new(color: Color, size: Size, shape: PointShape, alpha_mode: AlphaMode) -> Self {
        Self {
            color: color.to_array(),
            size: signed(size),
            aspect: 1.0,
            flags: shape as u32,
            cutoff: if let AlphaMode::Mask(cutoff) = alpha_mode { cutoff } else { 0.0 },
            ..Self::zeroed()
        }
    }

    fn stroked(self, cap: StrokeCap, join: StrokeJoin) -> Self {
        Self { flags: self.flags | (cap as u32) << CAP_SHIFT | (join as u32) << JOIN_SHIFT, ..self }
    }
}

fn of_lines(lines: &Lines, width: Size) -> Style {
    let mut style = Style::new(lines.color, width, PointShape::Disc, lines.alpha_mode).stroked(lines.cap, lines.join);
    style.lift = lines.lift;
    style.miter_limit = if lines.join == StrokeJoin::Miter { lines.miter_limit.min(1000.0) } else { 1.0 };
    style.flags |= if lines.is_closed() { CLOSED } else { 0 };
    if let Some(dashes) = &lines.dashes {
        let mut end = 0.0;
        style.pattern = std::array::from_fn(|i| {
            end += dashes.lengths[i % dashes.lengths.len()];
            end
        });
        style.origin = lines.vertices().bounds().center().as_vec3().extend(dashes.offset.rem_euclid(end)).into();
        style.flags |= if dashes.in_pixels { DASHES_IN_PIXELS } else { 0 };
    }
    style
}

fn of_particles(particles: &Particles) -> Style {
    let style = Style::new(particles.color, particles.size, particles.shape, particles.alpha_mode);
    let mut style = style.stroked(StrokeCap::Butt, StrokeJoin::Round);
    if let Some(trail) = particles.trail {
        (style.trail_width, style.trail_duration) = (signed(trail.width), trail.duration);
        style.trail_segments = trail_segments(particles);
    }
    if let Some(Emitter {
        velocity,
        spread,
        gravity,
        extent,
        lifetime,
        seed,
        colors_over_life: colors,
        sizes_over_life: sizes,
        ..
    }) = &particles.emitter
    {
        let row = |vector: &Vec3, last: f32| floats(vector.extend(last));
        let lives = [lifetime[0].to_bits(), lifetime[1].to_bits(), *seed, 0];
        style.own = [row(velocity, *spread), row(gravity, 0.0), row(extent, 0.0), lives];
        style.key_counts = [colors.len() as u32, sizes.len() as u32];
    }
    style
}

//! Lines, points, sprites, particles and grids.

use scumble_scene::internal::methods::*;
use scumble_scene::{Emitter, Grid, Lines, Particles, Points, Size, Sprite, Trail, Vertices};

use super::assets::{angle, put_alpha_mode};
use super::json::{Json, Keys, Spell, put_differing};
use super::writer::Writer;
use crate::error::Result;

impl<'a> Writer<'a> {
    /// `sizes` is the key of those.
    fn put_vertices(&mut self, keys: &mut Keys, vertices: &'a Vertices, sizes: &str) {
        keys.put("positions", self.binary.array(vertices.positions()).unwrap_or_else(|| Json::list([0; 0])));
        keys.put("colors", self.binary.array(vertices.colors()));
        keys.put(sizes, self.binary.array(vertices.sizes()));
        if !vertices.is_empty() {
            keys.put_list("scalars", self.scalars(vertices.scalars()));
        }
    }

    pub fn lines(&mut self, lines: &'a Lines) -> Keys {
        let mut keys = Keys::default();
        self.put_vertices(&mut keys, lines.vertices(), "widths");
        keys.put("mode", lines.counts().map_or(Some("pairs"), |_| lines.is_closed().then_some("ring")));
        if let Some(counts) = lines.counts().filter(|counts| *counts != [lines.vertices().len()]) {
            let counts = Vec::from_iter(counts.iter().map(|&count| count as u32));
            keys.put("counts", self.binary.made_array(&counts).unwrap_or_else(|| counts.spell()));
        }
        put_differing!(keys, lines, Lines::strip(Vertices::default()); width, color, color_map, cap, join, miter_limit, lift);
        if let Some(dashes) = lines.dashes.as_ref().filter(|dashes| !dashes.lengths.is_empty()) {
            let unit = if dashes.in_pixels { Size::Pixels } else { Size::World };
            keys.put_list("dashes", dashes.lengths.iter().copied().map(unit));
            keys.put_unless("dash_offset", dashes.offset, 0.0);
        }
        put_alpha_mode(&mut keys, lines.alpha_mode);
        keys
    }

    pub fn points(&mut self, points: &'a Points, with_vertices: bool) -> Keys {
        let mut keys = Keys::default();
        if with_vertices {
            self.put_vertices(&mut keys, &points.vertices, "sizes");
        }
        put_differing!(keys, points, Points::new(Vertices::default()); size, color, color_map, shape, lift);
        put_alpha_mode(&mut keys, points.alpha_mode);
        keys
    }

    pub fn sprite(&mut self, sprite: &Sprite) -> Result<Keys> {
        let mut keys = Keys::default().with("texture", self.texture(sprite.texture.as_ref())?);
        put_differing!(keys, sprite, Sprite::default(); height, aspect, anchor, color);
        put_alpha_mode(&mut keys, sprite.alpha_mode);
        Ok(keys.with("rotation", angle(sprite.rotation)))
    }

    pub fn particles(&mut self, particles: &'a Particles) -> Result<Keys> {
        let mut keys = Keys::default().with("emitter", particles.emitter.as_ref().map(emitter));
        if particles.emitter.is_none() {
            self.put_vertices(&mut keys, particles.vertices(), "sizes");
            let earlier = particles.earlier().iter().filter_map(|earlier| self.binary.array(earlier.positions()));
            keys.put_list("earlier_positions", earlier);
        }
        keys.put("texture", self.texture(particles.texture.as_ref())?);
        put_differing!(keys, particles, Particles::new(Vertices::default()); size, color, shape);
        put_alpha_mode(&mut keys, particles.alpha_mode);
        Ok(keys.with("trail", particles.trail.map(trail)))
    }
}

fn emitter(emitter: &Emitter) -> Keys {
    let mut keys = Keys::default();
    put_differing!(keys, emitter, Emitter::new(0.0); seed, rate, start, duration, lifetime, extent, velocity, spread, gravity);
    let bursts = emitter.bursts.iter().map(|burst| Keys::default().with("time", burst.time).with("count", burst.count));
    keys.put_list("bursts", bursts);
    keys.put_list("colors_over_life", &*emitter.colors_over_life);
    keys.put_list("sizes_over_life", &*emitter.sizes_over_life);
    keys
}

fn trail(trail: Trail) -> Keys {
    let mut keys = Keys::default();
    put_differing!(keys, trail, Trail::new(Size::Pixels(1.0)); width, duration, segments);
    keys
}

pub(super) fn grid(grid: &Grid) -> Keys {
    let (mut keys, default) = (Keys::default(), Grid::default());
    put_differing!(keys, grid, default; spacing, divisions, color);
    keys.put_unless("width", Size::Pixels(grid.width), Size::Pixels(default.width));
    keys.put(
        "axis_colors",
        (grid.axis_colors != default.axis_colors).then(|| Json::list(grid.axis_colors.iter().flatten())),
    );
    keys
}

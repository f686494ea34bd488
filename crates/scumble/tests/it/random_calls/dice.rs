//! Seeded values, of which a chosen share are ones that break programs.

use scumble::glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use scumble::*;

const WILD: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, -1.0, 1e-40, 1e-20, 1e9, 1e20, f32::MAX, f32::MIN];

pub struct Dice {
    pub rng: fastrand::Rng,
    /// The chance that a number is wild.
    pub wildness: f32,
}

impl Dice {
    pub fn chance(&mut self, chance: f32) -> bool {
        self.rng.f32() < chance
    }

    pub fn wild(&mut self) -> bool {
        self.chance(self.wildness)
    }

    pub fn choose<T: Clone>(&mut self, values: &[T]) -> T {
        values[self.rng.usize(..values.len())].clone()
    }

    pub fn maybe<T>(&mut self, chance: f32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(chance).then(|| make(self))
    }

    /// `count` values, or now and then another number of them.
    pub fn list<T>(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = if self.wild() { self.rng.usize(..=count + 1) } else { count };
        (0..count).map(|_| make(self)).collect()
    }

    pub fn up_to<T>(&mut self, most: usize, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.rng.usize(..=most);
        self.list(count, make)
    }

    pub fn number(&mut self, least: f32, most: f32) -> f32 {
        if self.wild() { self.choose(&WILD) } else { least + (most - least) * self.rng.f32() }
    }

    pub fn share(&mut self) -> f32 {
        self.number(0.0, 1.0)
    }

    pub fn double(&mut self, least: f32, most: f32) -> f64 {
        if self.chance(self.wildness / 4.0) {
            self.choose(&[1e300, -1e300, 1e-300])
        } else {
            self.number(least, most).into()
        }
    }

    /// Less than `end`, unless it is wild.
    pub fn index(&mut self, end: u32) -> u32 {
        if self.wild() { self.choose(&[0, end, 1 << 31, u32::MAX]) } else { self.rng.u32(..end.max(1)) }
    }

    pub fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.number(-1.0, 1.0), self.number(-1.0, 1.0))
    }

    pub fn dvec2(&mut self) -> DVec2 {
        DVec2::new(self.double(-1.0, 1.0), self.double(-1.0, 1.0))
    }

    pub fn vec3(&mut self) -> Vec3 {
        self.vec2().extend(self.number(-1.0, 1.0))
    }

    pub fn dvec3(&mut self) -> DVec3 {
        self.dvec2().extend(self.double(-1.0, 1.0))
    }

    pub fn rotation(&mut self) -> Quat {
        match self.wild() {
            true => Quat::from_array([(); 4].map(|()| self.choose(&WILD))),
            false => Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| self.rng.f32() * 3.0))),
        }
    }

    pub fn color(&mut self) -> Color {
        let alpha = if self.chance(0.7) { 1.0 } else { self.share() };
        Color::rgba(self.share(), self.share(), self.share(), alpha)
    }

    pub fn size(&mut self) -> Size {
        if self.chance(0.5) { Size::World(self.number(0.02, 0.4)) } else { Size::Pixels(self.number(1.0, 8.0)) }
    }

    pub fn transform(&mut self) -> Transform {
        let scale = [self.choose(&[1.0, 1.0, 1.0, -1.0]), self.number(0.5, 1.5), self.number(0.5, 1.5)];
        let mut transform = Transform::from_translation(self.dvec3()).with_rotation(self.rotation()).with_scale(scale);
        transform.shear = self.maybe(0.1, Self::vec3).unwrap_or_default();
        transform
    }

    pub fn alpha_mode(&mut self) -> AlphaMode {
        let cutoff = self.share();
        let other = self.choose(&[AlphaMode::Opaque, AlphaMode::Mask(cutoff), AlphaMode::Blend, AlphaMode::Add]);
        if self.chance(0.3) { other } else { AlphaMode::Auto }
    }
}

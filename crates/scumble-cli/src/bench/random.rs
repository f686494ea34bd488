//! SplitMix64, drawn from exactly as `benches/bevy-peer` draws from it, so that one seed gives both the same scene.

use scumble::glam::Vec3;

pub struct Random(pub u64);

impl Random {
    /// One of many sequences, for work that threads share.
    pub fn of(seed: u64, index: usize) -> Self {
        Self(Self(seed << 48 | index as u64).next())
    }

    /// Three numbers with a standard normal distribution.
    pub fn normal(&mut self) -> Vec3 {
        let radii = self.vector(0.0, 1.0).map(|unit| (-2.0 * (1.0 - unit).ln()).sqrt());
        radii * self.vector(0.0, std::f32::consts::TAU).map(f32::cos)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn vector(&mut self, least: f32, most: f32) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit()) * (most - least) + least
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }
}
